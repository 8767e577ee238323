"""Results as text, plots, a report or a file of predictions."""
