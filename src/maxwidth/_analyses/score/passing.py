"""Choose the passing total: the least that is called positive."""

import math

import numpy as np

from maxwidth._analyses.wide.strictness import best_cut
from maxwidth._columns.column import Column
from maxwidth._columns.scale import Scale
from maxwidth._fit.options import Options
from maxwidth._learners.ratios import RATIOS
from maxwidth._learners.targets import BUDGET
from maxwidth._rules.score import Score
from maxwidth._rules.segments import Segments
from maxwidth._sources.wide import Margins, WideRows
from maxwidth._tally.rows import Rows


def with_passing_total(score: Score, rows: WideRows, margins: Margins, options: Options) -> Score:
    """For a sum of costs it is where the total's risk makes a call pay, which is steadier than a search."""
    assert score.risks
    share = float(np.average(rows.positive, weights=rows.mass()))
    has_margins = any(name in margins for name in score.features)
    if score.items and (options.targets or options.objective in RATIOS or has_margins):
        return passing_at(score, best_cut(worst_totals(score, rows, margins, options), options))
    if not score.items:
        return score._with(at_least=int(share * options.cost_ratio <= 1 - share))
    least = share if options.objective == "youden" else 1 / (1 + options.cost_ratio)
    return score._with(at_least=sum(risk <= least for risk in score.risks.values()))


def worst_totals(score: Score, rows: WideRows, margins: Margins, options: Options) -> Rows:
    """After each reading's worst move: towards the wrong call or, for a budget, towards being flagged."""
    least, most = (score._total(rows.columns, margins, sign, np.int64, rows.zeros) for sign in (-1, 1))
    totals = np.where(rows.positive & (BUDGET not in options.targets), least, most)
    uncalled = score._has_no_call(rows.columns, np.int64, rows.zeros)
    return rows.of_one_column(Column(np.where(uncalled, np.nan, totals), Scale()))


def passing_at(score: Score, cut: Segments) -> Score:
    """The score that makes the calls of a rule on its totals."""
    first, stop = score.totals.start, score.totals.stop
    if not len(cut.keys):
        return score._with(at_least=first if cut.starts_positive else stop)
    return score._with(at_least=min(max(math.floor(cut.cut_edges(Scale())[0]) + 1, first), stop))
