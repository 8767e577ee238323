"""`Result` and `Page`: how every result is printed, drawn, reported and saved."""
