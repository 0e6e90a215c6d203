"""The words that the chat knows, as data: one file a language, and the concepts of columns."""
