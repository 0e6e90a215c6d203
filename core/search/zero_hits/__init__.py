"""Explaining a search that found nothing."""
