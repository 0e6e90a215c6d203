"""Questions to answers: link the words, plan a call, run the tool and word the result."""
