"""`screen`: fit several columns, and rank them."""
