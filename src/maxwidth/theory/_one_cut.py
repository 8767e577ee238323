"""The bounds for one cut, for a range and for clusters, which certificates use. docs/proofs/bounds.md proves them.

Each holds with probability at least 1 - `delta`, for independent rows from any distribution. Those for one cut hold
for every cut of one direction at once, so a certificate gives them its `level` as their `delta`.
"""

import math
from collections.abc import Sequence

import numpy as np

from maxwidth._base.errors import InputError, real, share, whole
from maxwidth._bounds import class_targets, levels, rays, walk
from maxwidth._bounds.betting import Masses
from maxwidth._bounds.search import Cover, cuts_share
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.error import Error
from maxwidth._evidence.figures.measure import SearchLevel
from maxwidth.theory._checks import errors_among


def ray_bound(errors: int, m: int, delta: float) -> float:
    """An upper bound on the share of a class that a cut gets wrong, if it gets `errors` of its m rows wrong.

    Examples
    --------
    >>> round(ray_bound(errors=30, m=212, delta=0.05), 3)
    0.216
    """
    return rays.ray_bound(*errors_among(errors, m), share("delta", delta))


def range_bound(errors: int, m: int, delta: float) -> float:
    """The same for every rule of two cuts at once, with the class inside them or outside.

    Examples
    --------
    >>> round(range_bound(errors=30, m=212, delta=0.05), 3)
    0.268
    """
    return rays.arc_bound(*errors_among(errors, m), share("delta", delta))


def range_target_bound(errors: int, m: int, delta: float) -> float:
    """An upper bound on the share that any range leaves out, if `errors` was fixed before the m rows were seen.

    Examples
    --------
    >>> range_target_bound(0, 46, 0.05) < 0.1 < range_target_bound(0, 45, 0.05)
    True
    """
    return class_targets.target_bound(*errors_among(errors, m), share("delta", delta), "between")


def one_cut_predictive_bound(right: int, wrong: int, m: int, delta: float) -> float:
    """A lower bound on the ppv of a cut that flags `right` of m rows rightly and `wrong` wrongly, or on its npv.

    Examples
    --------
    >>> round(one_cut_predictive_bound(right=182, wrong=16, m=569, delta=0.05), 3)
    0.854
    """
    right = whole("right", right, 0, m := whole("m", m, 1))
    return 1 / (1 + rays.odds_bound(right, whole("wrong", wrong, 0, m - right), m, share("delta", delta)))


def ratio_bound(tp: int, fp: int, fn: int, tn: int, delta: float) -> float:
    """A lower bound on a cut's positive likelihood ratio, sensitivity / (1 - specificity).

    Examples
    --------
    >>> round(ratio_bound(tp=182, fp=16, fn=30, tn=341, delta=0.05), 1)
    10.4
    """
    tp, fp, fn, tn = _table(tp, fp, fn, tn)
    return rays.ratio_bound(tp, tp + fn, fp, fp + tn, share("delta", delta))


def one_cut_error_bound(
    tp: int, fp: int, fn: int, tn: int, delta: float, prevalence: float | None = None
) -> float:
    """An upper bound on a cut's error, in the rows' own population or at a stated `prevalence`.

    Below 100 rows, with no prevalence stated, it is the search bound, which is tighter there.

    Examples
    --------
    >>> round(one_cut_error_bound(tp=182, fp=16, fn=30, tn=341, delta=0.05), 3)
    0.124
    """
    delta = share("delta", delta)
    prevalence = None if prevalence is None else share("prevalence", prevalence)
    level = SearchLevel(1, delta, delta, shifted=False, prevalence=prevalence, upper=True)
    return Error().most_wrong(TwoByTwo(*_table(tp, fp, fn, tn)), level)


def direction_level(auc: float, positives: int, negatives: int, delta: float) -> float:
    """The `delta` for the bounds of one direction, when the direction is read from rows with this AUC in it.

    Examples
    --------
    >>> [round(direction_level(auc, 200, 300, 0.05), 4) for auc in (0.9, 0.6, 0.4)]
    [0.048, 0.024, 0.001]
    """
    if not 0 <= real("auc", auc) <= 1:
        raise InputError(f"auc must lie from 0 to 1; got {auc}.")
    return levels.direction_level(
        auc, min(whole("positives", positives), whole("negatives", negatives)), share("delta", delta)
    )


def cluster_bound(mean_losses: Sequence[float], delta: float, held_out: bool = False) -> float:
    """An upper bound on a share of wrong calls in one class, given that share in each cluster that has the class.

    It holds for every cut of one direction at once or, if `held_out`, for a rule chosen without these clusters.

    Examples
    --------
    >>> round(cluster_bound([0.0] * 45 + [0.5] * 5, 0.05), 3)
    0.235
    """
    losses = [real("mean_losses", loss) for loss in mean_losses]
    if not losses or not 0 <= min(losses) <= max(losses) <= 1:
        raise InputError("mean_losses must hold a share from 0 to 1 for each cluster.")
    wrong = np.array(losses)
    masses = Masses(wrong, 1 - wrong, np.ones(len(losses)), len(losses))
    level = share("delta", delta)
    if held_out:
        return masses.limit(math.log(level))
    return Cover(1, 2 * level / cuts_share(1)).most_wrong(masses.limit, len(losses))


def passing_ranks(right: Sequence[bool], target: float, delta: float) -> list[int]:
    """Each J for which any cut that flags exactly the first J rows has a ppv above `target`, all at once.

    `right` says, from the highest value down, whether each row is positive. Ties must be in random order.

    Examples
    --------
    >>> passing_ranks([True] * 32 + [False] * 20, target=0.9, delta=0.05)
    [30, 31, 32]
    """
    wrongs = np.append(0, np.cumsum(~np.asarray(right, dtype=bool)))
    runs = walk.passing_ranks(np.arange(len(wrongs)), wrongs, share("target", target), share("delta", delta))
    return [rank for first, last in runs for rank in range(first, last + 1)]


def _table(*cells: int) -> list[int]:
    table = [whole(name, cell) for name, cell in zip(TwoByTwo._fields, cells, strict=True)]
    whole("tp + fp + fn + tn", sum(table), 1)
    return table
