"""Open each format as a table."""
