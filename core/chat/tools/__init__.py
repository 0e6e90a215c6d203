"""The five tools. Each takes typed arguments, writes nothing, and words its own result."""
