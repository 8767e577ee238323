"""`predict`: apply a rule to every row of a table."""
