"""`certify`: the guarantee for a rule that is given."""
