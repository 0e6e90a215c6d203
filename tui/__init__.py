"""The workbench: a thin Textual view of `truthdeck.core`."""
