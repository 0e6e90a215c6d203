"""The model's sentence for a result, and the check that decides whether it is shown."""
