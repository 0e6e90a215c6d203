"""Which files a search reads, and why it skips the others."""
