"""One reader for each file format. Each gives sheets of text and judges no meaning."""
