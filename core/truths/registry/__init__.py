"""The registry format, and reading registries."""
