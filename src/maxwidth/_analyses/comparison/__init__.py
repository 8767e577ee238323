"""`compare`: test whether the AUCs of columns differ."""
