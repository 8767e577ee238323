"""The reasons for which a limit can hold, one a file. `../text.py` lists them."""
