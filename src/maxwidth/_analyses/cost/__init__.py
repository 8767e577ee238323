"""`least_cost`: the cut that costs least, where each row has a cost for either action."""
