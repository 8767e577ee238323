"""The figures of a rule, one kind a file. Each is listed as a field of `Certificate`."""
