"""A project as a whole: what it holds, what that says now, and when it changes."""
