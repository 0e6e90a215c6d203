"""Turning the rules and decisions that a repository already states into truths."""
