"""`abstain`: answer only where a model's score is high enough, with a guarantee on those answers."""
