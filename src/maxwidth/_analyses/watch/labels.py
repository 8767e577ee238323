"""What the labels say about which checks may speak. Holding an alarm back never adds a false one."""

import math
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.watch.promises import Promise
from maxwidth._analyses.watch.shares import Part
from maxwidth._base.compiled import Array
from maxwidth._bounds.sequential import log_collapse

# For each check that is biased if labels follow the call, whether labelling more of the flagged rows (1), or of the
# cleared ones (-1), can break it.
BIASED_BY = {"sensitivity": (-1,), "specificity": (1,), "error": (-1, 1), "cost": (-1, 1)}
# Calls are compared within batches, and small batches are joined into runs of about this many rows.
_STRATUM = 50
# One call's rows must have labels so many times as often as the other's, and by so many standard errors.
_RATIO = 1.1
_ERRORS = 3.5


class Collapse(NamedTuple):
    """After each batch, whether the rule is shown to have all but stopped giving one of its calls, and since when."""

    shown: Array
    began: Array


def collapse(promise: Promise, part: Part, rises: bool, level: float) -> Collapse:
    """Test whether a call has all but stopped: "negative" if the share flagged `rises`, and else "positive".

    Each class is set against its own old rate, so a change of prevalence does not look like this.
    """
    classes = [part.share("specificity").others, part.share("sensitivity")]
    rates = [low for low, _ in promise.by_class]
    if rises:
        classes = [one.others for one in classes]
        rates = [1 - high for _, high in promise.by_class]
    evidence, began = log_collapse(classes, rates, part.places)
    return Collapse(evidence >= math.log(level), began)


def favoured_call(part: Part) -> Array:
    """After each batch: 1 if the flagged rows are shown to get labels more often than the others, -1 if less, else 0.

    It is the test of Mantel and Haenszel. A batch whose labels have all arrived, or none, shows nothing.
    Where a cost is watched, the costs are the labels.
    """
    judged = part.sums["priced"] / part.rows if "priced" in part.sums else part.judged
    if (judged == part.called).all() or not judged.any():
        return np.zeros(len(part.places), dtype=np.int64)
    kinds = [call * known for call in (part.flagged, ~part.flagged) for known in (part.called, judged)]
    cells = np.array([part.counted(kind, part.called).hits for kind in kinds])
    sizes = cells[0] + cells[2]
    opens = (np.diff((sizes.cumsum() - sizes) // _STRATUM, prepend=-1) > 0) | (sizes >= _STRATUM)
    first = np.flatnonzero(opens)[opens.cumsum() - 1]
    running = cells.cumsum(axis=1)
    flagged, flagged_known, cleared, cleared_known = running - (running - cells)[:, first]
    rows = np.maximum(flagged + cleared, 1)
    known = flagged_known + cleared_known
    terms = np.array(
        [
            flagged_known * cleared / rows,
            cleared_known * flagged / rows,
            flagged * cleared * known * (rows - known) / rows**3,
        ]
    )
    closed = terms * np.append(opens[1:], True)
    ahead, behind, variance = closed.cumsum(axis=1) - closed + terms
    large = np.maximum(ahead, behind) > _RATIO * np.minimum(ahead, behind)
    clear = np.abs(ahead - behind) - 0.5 > _ERRORS * np.sqrt(variance.clip(0))
    return np.where(large & clear, np.sign(ahead - behind), 0).astype(np.int64)
