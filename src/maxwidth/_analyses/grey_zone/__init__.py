"""`grey_zone`: a cut that rules out and a cut that rules in."""
