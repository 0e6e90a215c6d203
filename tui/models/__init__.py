"""The dialog that downloads, measures and switches models."""
