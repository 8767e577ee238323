"""The kinds of rule: how they predict, print, save and export."""
