"""Changing registries."""
