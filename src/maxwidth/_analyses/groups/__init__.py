"""`fit_by`: a cut for each group."""
