"""The record of what the hooks saw and said in agents' sessions."""
