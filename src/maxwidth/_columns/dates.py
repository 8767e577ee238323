"""The ways in which a date is written, as patterns for the start of a cell in lower case.

Both Polars and Python's `re` can read them.
"""

from maxwidth._columns.ordering import MONTH_NAMES

_SHORT_MONTH = "|".join(name[:3] for name in MONTH_NAMES.split())

YEAR_FIRST = r"^[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]"
YEAR_LAST = r"^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})\b"
DAY_AND_NAME = r"^([0-9]{1,2})[ /-]([a-z]{3,9})[.,]?[ /-]([0-9]{4})\b"
NAME_AND_DAY = r"^([a-z]{3,9})\.? ([0-9]{1,2}),? ([0-9]{4})\b"
# As Stata and SAS write: 01jan2024. SAS puts a colon before the time.
UNSPACED = rf"^([0-9]{{1,2}})({_SHORT_MONTH})([0-9]{{4}})\b"
SHORT_YEAR = (
    r"^[0-9]{1,2}[-/. ](?:[0-9]{1,2}|[a-z]{3})[-/. ][0-9]{2}(?: |$)"
    rf"|^[0-9]{{1,2}}(?:{_SHORT_MONTH})[0-9]{{2}}(?:[ :]|$)"
)
ANY_DATE = "|".join([YEAR_FIRST, YEAR_LAST, DAY_AND_NAME, UNSPACED, NAME_AND_DAY, SHORT_YEAR])
