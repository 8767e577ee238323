"""What the analyses of several columns share: the request, the choice of columns, the hold-out and the counts."""
