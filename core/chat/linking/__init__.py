"""From the words of a question to real columns, values and periods. No model takes part."""
