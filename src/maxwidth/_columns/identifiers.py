"""Columns that name a patient, a lot or another unit, and whether the rows that share a unit are alike.

Such rows are not independent, so bounds that count each of them would be too tight. `benchmarks/refusals.py` counts
how often real tables are stopped.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.wording import counted, shown
from maxwidth._columns.dates import ANY_DATE
from maxwidth._columns.series import is_missing
from maxwidth._columns.spellings import MISSING_WORDS

# So many rows are enough to show that some are alike.
SAMPLED_ROWS = 50_000
# In a longer table the visits of one patient may lie far apart, so those of so many rows are followed through it.
FOLLOWED_ROWS = 1000
# Where no feature is named, so many columns are looked at.
SAMPLED_COLUMNS = 20
# A column's first value is looked for in so many rows.
OPENING_ROWS = 100
_UNIT = (
    "patient|pat|pt|subject|subj|participant|respondent|person|individual|animal|mouse|rat|litter|donor|customer|"
    "client|user|household|family|lot|batch|wafer|cluster|dog|cow|pig|chick|tree|plant"
)
_NUMBERED = (
    f"{_UNIT}|record|study|case|hospital|nhs|chart|account|serial|sample|specimen|child|student|hh|cust|id"
)
_NUMBER = "id|no|nr|nbr|num|number|code|name|key|#"
_ID = re.compile(
    rf"(.* )?(id|uu?id|guid|eid|mrn|identifier|usubjid|({_NUMBERED}) ?({_NUMBER}))|id .*|idx|index|seqn"
    r"|row( ?(names?|num|number|no))?|unnamed: 0"
)
_UNIT_NAME = re.compile(f"{_UNIT}|name|pid|nr")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.-]")
# A prefix and a serial number, a UUID, or an email address.
_CODE = re.compile(
    r"([^\W\d_]+[ _/-]?)(?:0\d+|\d{3,})|(?i:[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})|\S+@\S+"
)
_FEWEST_UNITS, _MANY_UNITS = 3, 10
# Rows are alike if the variance of a mean over them is so many times that over independent rows, beyond chance.
_DESIGN_EFFECT = 1.2
_SHUFFLES = 199


def is_named_as_id(name: Any) -> bool:
    """Such as patient_id, RecordNo or mrn."""
    return bool(_ID.fullmatch(name_in_words(name)))


def first_value(cells: Iterable[Any]) -> Any:
    """The first cell that is not missing, or None."""
    filled = (cell for cell in cells if not is_missing(cell))
    return next((cell for cell in filled if str(cell).strip().lower() not in MISSING_WORDS), None)


def may_identify(name: Any, first: Any) -> bool:
    """Whether a column's name, or a `first` cell such as P007, makes it worth the costlier test of `identifies`."""
    words = name_in_words(name)
    return bool(_ID.fullmatch(words) or _UNIT_NAME.fullmatch(words) or _CODE.fullmatch(str(first)))


def identifies(name: Any, distinct: Sequence[Any], rows: float) -> bool:
    """Whether a column with these values names units. A "family" may be a count, and a "lot" an area."""
    if len(distinct) < _FEWEST_UNITS or any(
        re.fullmatch(r"-?\d*\.\d*[1-9]\d*", str(one)) for one in distinct
    ):
        return False
    if is_named_as_id(name):
        return True
    if _UNIT_NAME.fullmatch(name_in_words(name)):
        is_lot = name_in_words(name) in ("lot", "batch", "wafer")
        return rows >= 1.5 * len(distinct) and (is_lot or len(distinct) >= _MANY_UNITS)
    codes = [_CODE.fullmatch(str(one)) for one in distinct]
    prefixes = {(code[1] or "").lower() if code else None for code in codes}
    return len(distinct) >= _MANY_UNITS and len(prefixes) == 1 and None not in prefixes


def is_a_word(first: Any) -> bool:
    """Whether a column that begins with this cell holds names of some kind, and so is worth `fixes_the_class`."""
    has_letters = isinstance(first, str) and any(map(str.isalpha, first))
    return has_letters and not re.match(ANY_DATE, first.strip().lower())


def fixes_the_class(units: Array, classes: Array) -> bool:
    """Whether many names, each of about as many rows, all have one class. That is so of patients, under any header."""
    known = (units >= 0) & (classes >= 0)
    sizes = np.bincount(units[known], minlength=1)
    pairs = np.unique(units[known] + len(sizes) * classes[known].astype(np.int64))
    kinds = np.bincount(pairs % len(sizes), minlength=len(sizes))
    repeated = sizes > 1
    if repeated.sum() < 2 * _MANY_UNITS or len(np.unique(classes[known])) < 2:
        return False
    return bool((kinds[repeated] == 1).all() and sizes.max() <= 5 * np.median(sizes[sizes > 0]))


def refuse_alike_rows(
    name: Any, units: Array, classes: Array, groups: Array, readings: Sequence[Array], counts: Array | None
) -> None:
    """Stop if rows of one unit resemble each other, in their class or in any of the `readings`.

    `units`, `classes` and `groups` number each line's from 0, with -1 for none. A missing reading is NaN. Rows are
    compared within their groups, or a watch's batches, which are expected to differ.
    """
    rng = np.random.default_rng(0)
    lines = np.flatnonzero(units >= 0)
    if counts is not None:
        times = np.nan_to_num(counts[lines], posinf=0).clip(0, 2**53).astype(np.int64)
        lines = np.repeat(lines, rng.binomial(times, min(1, SAMPLED_ROWS / max(times.sum(), 1))))
    _, firsts, which = np.unique(units[lines], return_index=True, return_inverse=True)
    # In the order of their first rows, so that how the units are numbered plays no part.
    lines = lines[np.argsort(firsts[which], kind="stable")]
    units, classes, groups = units[lines], classes[lines], groups[lines] + 1
    starts = np.flatnonzero(np.diff(units, prepend=-1))
    if len(starts) == len(units):
        return
    each = [np.where(classes < 0, np.nan, classes == kind) for kind in np.unique(classes[classes >= 0])[1:6]]
    if 4 * len(np.unique(groups)) > len(groups):  # as when each row has a time of its own
        groups = np.zeros_like(groups)
    scores = [_centred_ranks(one, groups) for one in each]
    scores += [_centred_ranks(one[lines], groups * (classes.max() + 2) + classes + 1) for one in readings]
    if not (scores := [one / np.linalg.norm(one) for one in scores if one.any()]):
        return
    table = np.column_stack(scores)

    def design_effect(rows: Array) -> float:
        return float((np.add.reduceat(rows, starts) ** 2).sum(axis=0).max())

    effect = design_effect(table)
    if effect >= _DESIGN_EFFECT and all(
        design_effect(rng.permutation(table)) < effect for _ in range(_SHUFFLES)
    ):
        raise ChoiceError(
            f"Column {shown(name)} looks like an identifier, with {counted(len(starts), 'value')} in "
            f"{counted(len(units), 'row')}, and the rows that share one are alike. Limits that took them for "
            "independent would be too tight.",
            Way("To count each once", "cluster", name),
            Way("If the rows are independent all the same", "independent", True),
        )


def _centred_ranks(values: Array, strata: Array) -> Array:
    """Each value's rank less the mean rank in its stratum, and 0 where there is no value."""
    scores = np.zeros(len(values))
    there = ~np.isnan(values)
    _, which, times = np.unique(values[there], return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(times) - times)[which]
    strata = np.unique(strata[there], return_inverse=True)[1]
    scores[there] = ranks - (np.bincount(strata, ranks) / np.bincount(strata))[strata]
    return scores


def name_in_words(name: Any) -> str:
    """PatientID, patient.id and "Patient ID" are all "patient id"."""
    return " ".join(_BETWEEN_WORDS.sub(" ", str(name)).lower().split())
