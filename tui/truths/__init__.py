"""The Truths pane: search, detail, curation and the review queue."""
