"""`fit_survival`: a cut for a censored time to an event, with a p-value that allows for the search."""
