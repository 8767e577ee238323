"""`fit` and `fit_table`: learn a cut-off or a range, and answer the further questions about it."""
