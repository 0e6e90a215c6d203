"""One reader for each file format. Each gives sheets of text; types are inferred later."""
