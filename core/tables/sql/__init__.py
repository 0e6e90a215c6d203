"""SELECT statements that the user typed or the model drafted: checking and running them."""
