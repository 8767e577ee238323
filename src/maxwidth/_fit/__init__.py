"""The steps from options and a source of rows to a rule with its evidence."""
