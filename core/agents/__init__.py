"""What agents are given: their tools, and the files that connect them."""
