"""Split the rows at random into those that choose a rule and those that certify it."""

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import counted
from maxwidth._tally.tally import Tally

# NumPy draws without replacement only from fewer rows than this.
_MOST_DRAWN_FROM = 10**9


def split(tally: Tally, share: float, seed: int) -> tuple[Tally, Tally]:
    """Draw from the counts of an exact tally, so that the order and grouping of the rows play no part.

    The draw ignores the classes: a stratified one would not leave independent rows.
    """
    held = round(share * tally.rows)
    if not 0 < held < tally.rows:
        raise InputError(
            f"holdout={share:g} of {counted(tally.rows, 'row')} leaves none on one side of the split."
        )
    rng, rows = np.random.default_rng(seed), tally.cell_rows().ravel()
    drawn = (
        rng.multivariate_hypergeometric(rows, held)
        if tally.rows < _MOST_DRAWN_FROM
        else rng.binomial(rows, share)
    )
    return with_rows(tally, rows - drawn), with_rows(tally, drawn)


def with_rows(tally: Tally, rows: Array) -> Tally:
    """The same cells with other counts, less those that are now empty. Each class of a cell keeps its mean weight."""
    rows = rows.reshape(-1, 2)
    used = np.flatnonzero(rows[:, 0] + rows[:, 1] > 0)
    amounts = [rows := rows.take(used, axis=0)]
    if tally.weight is not None:
        own, *weights = (total.take(used + 1, axis=0) - total.take(used, axis=0) for total in tally.totals)
        amounts += [weight * rows / np.maximum(own, 1) for weight in weights]
    low = tally.low[used]
    return Tally.of_cells(low, low if tally.exact else tally.high[used], *amounts)
