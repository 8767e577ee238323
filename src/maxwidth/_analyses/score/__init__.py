"""`fit_score`: a table of points over a few columns, with the risk for each total."""
