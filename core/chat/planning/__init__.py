"""From linked words to the calls that a question can mean, and the choice among them."""
