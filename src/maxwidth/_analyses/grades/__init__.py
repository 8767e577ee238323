"""`grade`: the cuts between ordered classes."""
