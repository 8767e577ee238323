"""What deserves a second look in a result, and what to do about it."""
