"""Questions to answers: link the words, plan a call, run the tool, word and check the result."""
