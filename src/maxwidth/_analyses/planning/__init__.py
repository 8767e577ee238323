"""`samples`: how large a study must be."""
