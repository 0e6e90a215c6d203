"""The one boundary: where a project ends, what agents may see, and where we may write."""
