"""A *ladder*: a panel with all its cuts moved together, from loosest to strictest, so that a target can be met.

Each rung flags only rows that the one before it flags. A row's score is the number of rungs that flag it, so choosing a
rung is choosing one cut on that score, and the tests for one cut apply. A step moves each cut equally far in the
log-odds of its rank among the rows that the panel was learned on, and those rows fix the whole ladder.
"""

import numpy as np
from scipy.special import expit, logit

from maxwidth._base.compiled import Array
from maxwidth._columns.column import Column
from maxwidth._columns.keys import LARGEST_FLOAT, LARGEST_INT, LEAST_INT
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._learners.placement import round_cut
from maxwidth._rules.panel import Panel
from maxwidth._rules.panel_condition import Condition
from maxwidth._rules.segments import Segments
from maxwidth._sources.wide import Margins, WideRows
from maxwidth._tally.rows import Rows
from maxwidth._tally.sorting import sorted_tally

_SHIFTS = np.linspace(-12, 12, 1201)


class Ladder:
    def __init__(self, panel: Panel, rows: WideRows, margins: Margins) -> None:
        self.panel, self._rows, self._margins = panel, rows, margins
        self._cuts = [_rungs(one, rows) for one in panel.conditions]

    def panel_at(self, score: Segments) -> Panel:
        """The panel that makes the calls of this rule on the scores."""
        panel = self.panel
        if not len(score.keys):
            return self._rows.panel([], int(not score.starts_positive))
        pairs = zip(panel.conditions, self._cuts, strict=True)
        moved = [one if keys is None else one._moved_to(keys[int(score.keys[0])]) for one, keys in pairs]
        return self._rows.panel(moved, panel.at_least)

    def scores(self, rows: WideRows, lenient: bool) -> Rows:
        """After each reading's worst move: towards the wrong call or, if `lenient`, towards being flagged."""
        lowered, each = rows.positive & (not lenient), []
        for one, keys in zip(self.panel.conditions, self._cuts, strict=True):
            cells = rows.columns[one.feature]
            margin = self._margins.get(one.feature, Margin())
            fixed = one._held(cells, margin).met * len(_SHIFTS)
            if keys is None or isinstance(cells, Names):
                each.append(fixed)
                continue
            falls = one.direction == "lower"
            distinct, which = np.unique(keys, return_inverse=True)
            edges = Segments(
                distinct, cells.scale, falls, np.repeat(one._cut.equal_above, len(distinct))
            ).edges(cells.scale, margin)
            below, above = (
                np.searchsorted(
                    np.pad(own, (len(distinct) - len(own), 0), constant_values=LEAST_INT)[np.sort(which)],
                    cells.keys,
                )
                for own in (edges.below, edges.above)
            )
            passed = np.where(lowered != falls, above, below)
            each.append(np.where(cells.absent(), fixed, len(keys) - passed if falls else passed))
        scores = np.sort(each, axis=0)[-self.panel.at_least] if each else np.zeros(rows.lines)
        return rows.of_one_column(Column(scores.astype(np.float64), Scale()))


def _rungs(condition: Condition, rows: WideRows) -> Array | None:
    """The cut on each rung: a round value between two of the rows or, at the very ends, just beyond them all."""
    if not condition.direction or isinstance(column := rows.columns[condition.feature], Names):
        return None
    tally = sorted_tally(rows.of_one_column(column))
    scale = column.scale
    shares = tally.count.sum(axis=1) / tally.rows
    own = tally.rows_up_to(condition._cut.cut_edges(scale))[0].sum() / tally.rows
    wanted = expit(
        logit(np.clip(own, 0.5 / tally.rows, 1 - 0.5 / tally.rows))
        + _SHIFTS * (-1 if condition.direction == "lower" else 1)
    )
    gaps, which = np.unique(np.searchsorted((shares[1:] + shares[:-1]) / 2, wanted), return_inverse=True)
    most = LARGEST_FLOAT / 4 if scale.is_float else LARGEST_INT // 4
    values = tally.low.clip(-most, most).tolist()
    reach = min(max(values[-1] - values[0], 1), most)
    ends = [values[0] - reach, *values, values[-1] + reach]
    cuts = scale.as_keys(
        [round_cut(ends[gap], ends[gap + 1], scale, Margin().key(scale)) for gap in gaps.tolist()]
    )
    return np.maximum.accumulate(cuts)[which]
