"""What the model does for the chat: link words, translate, draft SQL and word an answer."""
