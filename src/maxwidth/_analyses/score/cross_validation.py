"""Estimate how a score will do, when all the rows chose it, by learning it again without each fifth of them."""

from collections.abc import Callable

import numpy as np
from scipy.special import logit

from maxwidth._base.errors import InputError
from maxwidth._evidence.counts import Counts
from maxwidth._rules.score import Score
from maxwidth._sources.clusters import ClusterCounts
from maxwidth._sources.wide import CallCount, LevelCount, Margins, WideRows

FOLDS = 5


def cross_validated(
    score: Score, rows: WideRows, learn: Callable[[WideRows], Score], margins: Margins, seed: int
) -> tuple[CallCount, LevelCount]:
    """Each row gets its call from a score that never saw it, and counts under the total that has the nearest risk."""
    assert score.risks
    own = logit(list(score.risks.values()))
    levels = np.zeros((len(own), 2), dtype=np.int64)
    calls: list[CallCount] = []
    for rest, fold in rows.folds(FOLDS, rows.generator(seed)):
        other = learn(rest)
        assert other.risks
        nearest = np.searchsorted((own[1:] + own[:-1]) / 2, logit(list(other.risks.values())))
        np.add.at(levels, nearest, fold.count_levels(other).rows)
        calls += fold.count([other], margins)
    if not levels.any():
        raise InputError("There are too few rows, or clusters, to cross-validate a score.")
    counted = ClusterCounts(
        Counts(*np.hstack([one.counted.counts for one in calls])),
        np.hstack([one.counted.times for one in calls]),
    )
    uncalled = sum(one.uncalled for one in calls)
    return CallCount(counted, {}, uncalled), LevelCount(levels, [], uncalled)
