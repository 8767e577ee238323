"""`Fit`, a cut-off or a range with its evidence, on which the other analyses of one measurement build."""
