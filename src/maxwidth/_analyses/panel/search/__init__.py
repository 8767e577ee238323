"""Learn a panel: bin each column, keep those that tell the classes apart, and search their conditions."""
