"""From the paths and globs in a registry to the files that they name."""
