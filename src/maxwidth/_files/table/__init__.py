"""An opened file, and what the user and the reader know about it."""
