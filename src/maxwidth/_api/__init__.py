"""The public functions and results. Each checks its arguments and calls downwards."""
