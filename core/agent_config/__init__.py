"""Where each agent keeps its settings, and which hooks are installed there."""
