"""The steps of finding a cut for a time to an event, and of judging one that is given."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.survival.cohort import Cohort, notices_on_codes
from maxwidth._analyses.survival.evidence import Test, judged, read_horizon
from maxwidth._analyses.survival.kaplan_meier import log_rank_scores
from maxwidth._analyses.survival.markers import Markers, read_markers
from maxwidth._analyses.survival.result import SurvivalFit
from maxwidth._analyses.survival.search import Cuts, Ranks, Shuffles, best_cuts, every_cut, shuffled
from maxwidth._analyses.survival.searched import SHOWN, Searched
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import stated_percent
from maxwidth._base.progress import Progress
from maxwidth._base.seeds import generator
from maxwidth._base.wording import counted
from maxwidth._columns.keys import LARGEST_FLOAT
from maxwidth._columns.names import Names
from maxwidth._data.data import TableData
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.refining import even_tally
from maxwidth._rules.cuts import Rule
from maxwidth._rules.saved import json_value
from maxwidth._rules.segments import Segments
from maxwidth._tally.dealing import Deck, nothing_apart

LABELS = ("low risk", "high risk")
# With more values than this to search, there are by default 999 shuffles, and not 9,999.
_MANY_VALUES = 200_000


class Request(NamedTuple):
    """The checked arguments of `fit_survival`."""

    times: Sequence[Any]
    horizon: Any
    confidence: float
    adjust: Sequence[Any] = ()
    min_share: float = 0.1
    direction: str | None = None
    holdout: float | None = None
    repeats: int | None = None
    seed: int = 0
    progress: Progress | None = None


class Search(NamedTuple):
    """The best cut of each column that has one, and what the shuffles made of them."""

    columns: Array
    ranks: Ranks
    scores: Array
    cuts: Cuts
    shuffles: Shuffles

    @classmethod
    def of(cls, cohort: Cohort, values: Array, asked: Request) -> "Search":
        ranks = Ranks.of(values, asked.min_share, asked.direction)
        if not len(columns := np.flatnonzero(ranks.have_cuts)):
            raise InputError(
                f"No cut leaves {stated_percent(asked.min_share)} of the rows on each side, since there are too few "
                "different values. Lower min_share, or try another column."
            )
        ranks = ranks if len(columns) == len(values) else ranks.among(columns)
        scores = log_rank_scores(cohort.time, cohort.event)
        cuts = best_cuts(ranks, scores)
        repeats = _repeats(asked, ranks.rows.size)
        rng = generator(asked.seed, np.unique(cohort.time, return_inverse=True)[1], cohort.event)
        return cls(
            columns, ranks, scores, cuts, shuffled(ranks, scores, cuts.sizes, repeats, rng, asked.progress)
        )

    def test(self, statistic: float, asked: Request, lists: int | None, own_row: int | None = None) -> Test:
        """Of a cut whose statistic, in the direction that was asked for, is this."""
        best = self.shuffles.best
        tail = (1 - asked.confidence) / (2 if asked.direction else 1)
        multiplier = None if lists == 1 else float(np.quantile(best, 1 - tail, method="higher"))
        return Test(
            statistic,
            float(self.shuffles.p_values(np.array(statistic))),
            len(best),
            multiplier,
            lists,
            own_row,
        )


def _repeats(asked: Request, values: int) -> int:
    repeats = asked.repeats or (9_999 if values <= _MANY_VALUES else 999)
    if repeats < (needed := math.ceil((1 - 1e-9) / (1 - asked.confidence)) - 1):
        raise InputError(
            f"A confidence of {stated_percent(asked.confidence)} takes at least {needed:,} shuffles, and there would "
            f"be {repeats:,}. Lower it or, to find a cut, pass repeats={needed}."
        )
    return repeats


def fit_on(data: TableData, asked: Request) -> SurvivalFit:
    cohort, markers, on_times = read_markers(data, asked.times, asked.adjust)
    horizon = read_horizon(asked.horizon, cohort.unit)
    if len(markers.names) == 1:
        there = ~np.isnan(markers.values[0])
        cohort, markers = with_a_value(cohort, there), replace(markers, values=markers.values[:, there])
    is_seen = _seen(cohort, asked)
    seen = cohort.among(is_seen)
    values = markers.values[:, is_seen] if asked.holdout else markers.values
    check_events(seen, "chose the cut" if asked.holdout else None)
    search = Search.of(seen, values, asked)
    order = np.argsort(-search.cuts.sizes, kind="stable")
    best, column = order[0], int(search.columns[order[0]])
    size = float(search.cuts.sizes[best])
    if size <= 0:
        ways = (
            f"in which {asked.direction} values have more events"
            if asked.direction
            else "at which the groups differ"
        )
        raise InputError(f"There is no cut {ways}. Check the time, the event and any direction.")
    value, rises = values[column, search.cuts.rows[best]], bool(search.cuts.statistics[best] > 0)
    rule, on_the_rows = _rule(data, markers, column, value, rises)

    own = markers.values[column]
    counted_rows = ~np.isnan(own) & (~is_seen if asked.holdout else True)
    rows = with_a_value(cohort, ~np.isnan(own)).among(counted_rows[~np.isnan(own)])
    high = (own[counted_rows] > value) == rises
    if asked.holdout:
        test = fixed_test(rows, high, asked, "were held out")
    else:
        lists = len(cohort.time) * markers.candidates * (1 if asked.direction else 2)
        test = search.test(size, asked, lists, row_at(rows, own[counted_rows] == value))
    found = judged(rule, rows, high, test, horizon, asked.confidence)
    runners_up = [markers.names[search.columns[place]] for place in order[1:SHOWN]]
    notices = (
        *on_the_rows,
        *on_times,
        *(one for other in runners_up for one in notices_on_codes(data, other)),
        *missing_notices(rows),
        *found.notices,
    )
    flat = Notice(
        "one_value", f"No cut of it leaves {stated_percent(asked.min_share)} of its values on each side."
    )
    uncut = {
        markers.names[place]: flat for place in np.setdiff1d(np.arange(len(markers.names)), search.columns)
    }
    curve = every_cut(search.ranks, best, search.scores)
    return replace(
        found,
        notices=tuple(dict.fromkeys(notices)),
        learned_on=len(seen.time),
        skipped=markers.skipped | uncut,
        _search=Searched.of(markers, column, values[column], curve, search.shuffles.best, asked)._asdict(),
        _ranking=_ranking(markers, values, search, order),
        _seed=asked.seed,
        _roles=kept_roles(data, asked, cohort)
        | ({"tried": len(markers.names)} if len(markers.names) > 1 else {}),
    )


def with_a_value(cohort: Cohort, there: Array) -> Cohort:
    if not there.any():
        raise InputError("No row has a time, an event and a value of the feature.")
    return replace(cohort.among(there), missing=cohort.missing + int((~there).sum()))


def check_events(cohort: Cohort, did: str | None) -> None:
    if not cohort.event.any():
        which = f"that {did}" if did else "that have a time and a value"
        raise InputError(f"There are no events among the {counted(len(cohort.time), 'row')} {which}.")


def fixed_test(cohort: Cohort, high: Array, asked: Request, did: str | None) -> Test:
    """For groups that these rows did not choose. It is two-sided."""
    check_events(cohort, did)
    if high.all() or not high.any():
        raise InputError(
            f"The rule puts all of the {counted(len(high), 'row')} in one group, so there are no two to compare."
        )
    asked = asked._replace(min_share=0.0, direction=None)
    search = Search.of(cohort, high[None] * 1.0, asked)
    return search.test(float(search.cuts.sizes[0]), asked, lists=1)


def row_at(cohort: Cohort, on_the_cut: Array) -> int:
    """Any row that has the cut's value would do. This one does not depend on their order."""
    rows = np.flatnonzero(on_the_cut)
    return int(rows[np.lexsort((cohort.event[rows], cohort.time[rows]))[0]])


def kept_roles(data: TableData, asked: Request, cohort: Cohort) -> dict[str, Any]:
    labels = list(map(json_value, cohort.labels))
    roles = {**data.kept_roles, "time": list(map(data.name, asked.times)), "event_codes": labels}
    categories = [name for name, cells in cohort.covariates.items() if isinstance(cells, Names)]
    return roles | (
        {"adjust": list(cohort.covariates), "categories": categories} if cohort.covariates else {}
    )


def column_notices(data: TableData, name: str) -> list[Notice]:
    """On how a marker was read. The rows that were left out are counted apart, with those that lack a time."""
    source = data.source(name)
    return [
        one
        for one in row_notices(source.info, even_tally(source))
        if one.code not in ("rows_missing", "missing_unevenly")
    ]


def missing_notices(cohort: Cohort) -> Iterator[Notice]:
    if cohort.missing:
        were = "was" if cohort.missing == 1 else "were"
        yield Notice(
            "rows_missing",
            f"{counted(cohort.missing, 'row')} with a missing time, event or value {were} left out. Report that with "
            "the figures.",
        )


def _seen(cohort: Cohort, asked: Request) -> Array:
    """Which rows choose the cut."""
    if not asked.holdout:
        return np.ones(len(cohort.time), dtype=bool)
    deck = Deck(cohort.event, None, None)
    drawn = deck.draw(asked.holdout, generator(asked.seed, cohort.time, cohort.event))
    if drawn.all() or not drawn.any():
        raise nothing_apart(asked.holdout, deck)
    return ~drawn


def _rule(
    data: TableData, markers: Markers, column: int, value: float, rises: bool
) -> tuple[Rule, list[Notice]]:
    name = markers.names[column]
    key, scale = markers.key(column, value)
    is_lowest = key == -np.inf  # then the cut parts that from every finite value
    cut = Segments(
        scale.as_keys([-LARGEST_FLOAT if is_lowest else key]), scale, not rises, np.array([is_lowest])
    )
    return data.source(name).info.rule(cut, LABELS), column_notices(data, name)


def _ranking(markers: Markers, values: Array, search: Search, order: Array) -> dict[str, list[Any]]:
    columns, cuts, shuffles = search.columns[order], search.cuts, search.shuffles
    keys = map(markers.key, columns.tolist(), values[columns, cuts.rows[order]])
    return {
        "column": [markers.names[column] for column in columns],
        "cut": [max(key, -LARGEST_FLOAT) if scale.is_float else scale.text(key) for key, scale in keys],
        "direction": np.where(cuts.statistics[order] > 0, "higher", "lower").tolist(),
        "statistic": cuts.sizes[order].tolist(),
        "p_value": shuffles.p_values(cuts.sizes[order]).tolist(),
        "own_p_value": ((shuffles.reached[order] + 1) / (len(shuffles.best) + 1)).tolist(),
    }
