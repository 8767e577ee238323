"""`stability`: how much a rule owes to chance."""
