"""Read a table's cells as measurements or labels."""
