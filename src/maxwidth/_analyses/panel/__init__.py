"""Fit a panel, meet targets with it, and certify it."""
