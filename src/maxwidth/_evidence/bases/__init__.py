"""The reasons for which a bound can hold, one a file. `../text.py` lists them."""
