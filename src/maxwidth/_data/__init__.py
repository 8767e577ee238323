"""`Data`: the one way in for arrays, frames and files."""
