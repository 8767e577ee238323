"""`limits`: tolerance limits from one class alone."""
