"""Any kind of rule's call as an expression of a lazy frame, as a place in its order of classes or -1 for none."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import narwhals as nw

from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.panel import Panel
from maxwidth._sources.calls import classes_of
from maxwidth._sources.engines.cells import LazyCells, as_whole
from maxwidth._sources.wide import panel_kind


def lazy_call(rule: AnyRule, cells: Mapping[str, LazyCells]) -> nw.Expr:
    if isinstance(rule, Panel):
        call = panel_kind(rule, cells, {}, nw.lit(0), as_whole) // 2
        return call - as_whole(rule._has_no_call(cells, as_whole, nw.lit(0)))
    values, order = cells[str(rule.feature)], classes_of(rule)
    if not isinstance(rule, GroupRule):
        return (_place(rule._conditions, values, order) + 1) * as_whole(values.present) - 1
    by, pooled = cells[rule.by], _place(rule.pooled._conditions, values, order)
    each = [pooled + 1] + [
        as_whole(by.absent() if name is None else by.is_one_of([name]))
        * (_place(own._conditions, values, order) - pooled)
        for name, own in rule.rules.items()
    ]
    return _total(each) * as_whole(values.present) - 1


def _place(tests: Conditions, values: LazyCells, order: Sequence[Any]) -> nw.Expr:
    edges = tests.cuts.cut_edges(values.scale).tolist()
    places = list(map(order.index, tests.outcomes))[-len(edges) - 1 :]
    steps = [
        as_whole(values.above(edge)) * (b - a) for edge, (a, b) in zip(edges, pairwise(places), strict=True)
    ]
    return (_total(steps) if steps else nw.lit(0)) + places[0]


def _total(terms: Sequence[nw.Expr]) -> nw.Expr:
    """Dask fails on a horizontal sum that is then grouped. Halving keeps the expression shallow for many groups."""
    half = len(terms) // 2
    return _total(terms[:half]) + _total(terms[half:]) if half else terms[0]
