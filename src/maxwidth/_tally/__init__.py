"""Boil rows down to the sorted counts that the learners work on."""
