"""The Truths pane: search, detail, editing and the review queue."""
