"""Read one column of measurements or labels, with every digit."""
