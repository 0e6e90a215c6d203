"""Load a project's registries and stores, summarise their state, and watch for changes."""
