"""Wherever rows can be counted: arrays in memory, a data frame's engine, or files."""
