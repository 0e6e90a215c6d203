"""Ground truths: read, search, check, edit and render the registries that hold them."""
