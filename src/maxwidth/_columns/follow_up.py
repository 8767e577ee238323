"""Columns that hold a follow-up time, or its event. As a predictor, the time gives the outcome away."""

import re
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.identifiers import name_in_words

_UNIT = "time|days?|weeks?|months?|years?|yrs?|\\bmos?"
_ENDPOINT = (
    "os|pfs|pfi|dfs|dfi|rfs|efs|dss|dmfs|fu|fup|surv|survival|follow ?up|cens|censoring|event|death|relapse"
)
_PLAIN_TIME = re.compile(
    rf"(\w+ )*({_ENDPOINT}) ?(in )?({_UNIT})( ({_UNIT}))?|({_UNIT}) ?(of )?(surv\w*|follow ?up|fu)|follow ?up|"
    rf"({_UNIT}) (to|until) (\w+ )?(event|death|follow ?up|relapse|recurrence|progression|failure)|[drs]time|lenfol|tte"
)
_TIME = re.compile(rf"(?!year$)({_UNIT})( ?(\d|{_UNIT}))?|t|duration|survival|os|pfs|dfs|rfs|stop|aval")
_EVENT = re.compile(
    r"((os|pfs|dfs|rfs|vital|survival|death|event|fu) ?)?(status|stat|event)( ?\d)?|fstat|dead|death|died|deceased|"
    r"cens|censor|censored|cnsr|delta|relapse|recur|recurrence|os|pfs|dfs|rfs"
)
# A loan's term, or a visit's week, has fewer different values than a time that was observed.
_FEWEST_TIMES = 15
# Values that are all above this, and far from 0 for their spread, are years or timestamps.
_CALENDAR = 1800


def is_named_as_time(name: Any) -> bool:
    """Such as "futime" or, less plainly, "days"."""
    words = name_in_words(name)
    return bool(_PLAIN_TIME.fullmatch(words) or _TIME.fullmatch(words))


def is_named_as_event(name: Any) -> bool:
    return bool(_EVENT.fullmatch(name_in_words(name)))


def is_follow_up(name: Any, values: Array, beside_an_event: bool) -> bool:
    """Whether a column that `is_named_as_time` plainly is one, given some of its values."""
    if len(distinct := np.unique(values)) < 3 or np.count_nonzero(distinct < 0) > 1:  # one may be a code
        return False
    if distinct[0] > _CALENDAR and distinct[0] > distinct[-1] / 2:
        return False
    return bool(_PLAIN_TIME.fullmatch(name_in_words(name))) or (
        beside_an_event and len(distinct) >= _FEWEST_TIMES
    )
