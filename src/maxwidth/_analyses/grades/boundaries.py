"""Ordered classes, such as mild, moderate and severe, called from one measurement.

With a loss of one for each step between the true class and the call, the loss is a sum over the *boundaries*. Each is
the two-class question "this class or a later one", so each is fitted and certified as any single cut is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from maxwidth._analyses.grades.result import Grades
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed
from maxwidth._evidence.counts import count_on_tally
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.learning import learn
from maxwidth._fit.notices.evidence import weight_notices
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally, tally_for_fit
from maxwidth._fit.targeting import in_units
from maxwidth._fit.units import for_learning
from maxwidth._rules.bands import UNDECIDED, Bands, bands_of
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._sources.source import Source, exact_totals
from maxwidth._tally.profiles import common_cells, rows_in
from maxwidth._tally.tally import Tally

# Gives the rows in which the classes from this place in the order on are positive.
OpenBoundary: TypeAlias = Callable[[int], Source]


def grade_rows(open_boundary: OpenBoundary, order: Sequence[Any], options: Options) -> Grades:
    if len(order) == 3 and order[1] == UNDECIDED:
        raise InputError(
            f"A middle class named {UNDECIDED!r} marks a saved rule as a grey zone. Give it another name."
        )
    if options.learner.default_cuts is None or options.direction not in (None, "higher", "lower"):
        raise InputError(
            "grade takes the method 'auto' or 'min-error', and the direction 'higher' or 'lower'."
        )
    options = replace(options, max_cuts=1, fixed_cuts=None if options.direction else 1)
    fits = _fit_each(open_boundary, len(order), options)
    if len({one.rule.starts_positive for one in fits if len(one.rule.cuts)}) > 1:
        both = (
            _fit_each(open_boundary, len(order), replace(options, direction=way))
            for way in ("higher", "lower")
        )
        fits = min(both, key=lambda each: sum(one.loss for one in each))
    rule = bands_of(_in_order([one.rule for one in fits]), order)
    tallies = [None if one.weighed else one.tally for one in fits]
    found = certify_bands(rule, open_boundary, options.terms, False, tallies)
    uncalled = [
        label
        for label, rows in zip(order, found.table, strict=True)
        if rows.any() and label not in rule.labels
    ]
    notices = [*found.notices, *dict.fromkeys(notice for one in fits for notice in one.notices)]
    if uncalled:
        notices.append(_never_called(uncalled, options))
    return replace(found, notices=tuple(notices), _options=options)


def _never_called(classes: Sequence[Any], options: Options) -> Notice:
    advice = f"Join {'it' if len(classes) == 1 else 'each'} to a neighbour"
    if options.objective != "youden":
        advice += ", or use the objective youden, in which a small class weighs as much as a large one"
    return Notice(
        "class_never_called",
        f"The rule never calls {listed(classes)}: nowhere along the measurement is that the best call. {advice}.",
    )


def certify_saved_bands(
    rule: Bands, evidence: Evidence, open_boundary: OpenBoundary, terms: GuaranteeTerms, held_out: bool
) -> Grades:
    found = certify_bands(rule, open_boundary, terms, held_out)
    each = enumerate(found.boundaries.items(), 1)
    return replace(found, boundaries={label: evidence.judged(one, place) for place, (label, one) in each})


def certify_bands(
    rule: Bands,
    open_boundary: OpenBoundary,
    terms: GuaranteeTerms,
    held_out: bool,
    tallies: Sequence[Tally | None] = (),
) -> Grades:
    """`tallies` are those of the boundaries, where they have been made."""
    if len(rule.order) < 2:
        raise InputError("The rule has one label, so it has no boundary to certify.")
    boundaries, later, profiles, cells = {}, [], [], None
    for (place, label), known in zip_longest(enumerate(rule.order[1:], 1), tallies):
        source, own = open_boundary(place), rule.boundary(label)
        info, tally = source.info, known or even_tally(source)
        info.settled(own)  # refuses a rule that censored readings cannot answer
        edges = rule._segments.edges(info.scale, terms.margin)
        totals = exact_totals(edges.points, source, tally)
        boundaries[label] = certify_source(
            segments_of(own), source, terms, held_out=held_out, tally=tally, totals=totals
        )
        cells = cells or common_cells(tally)
        in_segments = np.diff(totals.rows_up_to(edges.cut), axis=0, prepend=0)
        later.append(np.pad(in_segments, ((len(rule.labels) - len(in_segments), 0), (0, 0))))
        profiles.append(rows_in(cells, tally))
    assert cells is not None
    calls = np.array([[label == call for call in rule.order] for label in rule.labels])
    table = (_by_class(later) @ calls).round().astype(np.int64)
    notices = [*row_notices(info, tally), *weight_notices(info)]
    if absent := [
        label for label, rows in zip(rule.order, table, strict=True) if not rows.any() and label != UNDECIDED
    ]:
        notices.append(
            Notice(
                "class_absent",
                f"No row is {listed(absent)}, so nothing is known of how such rows are called.",
            )
        )
    return Grades(
        rule=rule,
        boundaries=boundaries,
        table=table,
        notices=tuple(notices),
        _tally=cells,
        _scale=info.scale,
        _profiles=_by_class(profiles).clip(0),
        _options=None,
        _roles=info.roles,
        _censored=info.is_censored,
    )


class _Boundary(NamedTuple):
    rule: Rule
    loss: float
    tally: Tally
    weighed: bool  # whether the tally is of clusters, and so not the source's own
    notices: tuple[Notice, ...]


def _fit_each(open_boundary: OpenBoundary, classes: int, options: Options) -> list[_Boundary]:
    fits = []
    for place in range(1, classes):
        source, own = for_learning(open_boundary(place), options)
        tally, notices, learned = tally_for_fit(source, own)
        scale = source.info.scale
        segments = learned or learn(tally, scale, own)
        counts = count_on_tally(segments, scale, own.margin, in_units(tally, own))
        prices = own.problem(tally, scale).prices
        loss = prices.negative * counts.width_fp + prices.positive * counts.width_fn
        fits.append(_Boundary(source.info.rule(segments), loss, tally, own.clustered, notices))
    return fits


def _in_order(rules: list[Rule]) -> list[Rule]:
    """Where a later boundary would flag rows that an earlier one does not, the two take one cut: the middle one."""

    def strictness(rule: Rule) -> Any:
        if not len(rule.cuts):
            return -math.inf if rule.starts_positive else math.inf
        return segments_of(rule).amounts()[0] * (-1 if rule.starts_positive else 1)

    def middle(block: list[Rule]) -> Rule:
        ranked = sorted([rule for rule in block if len(rule.cuts)] or block, key=strictness)
        return ranked[(len(ranked) - 1) // 2]

    blocks: list[list[Rule]] = []
    for rule in rules:
        blocks.append([rule])
        while len(blocks) > 1 and strictness(middle(blocks[-2])) > strictness(middle(blocks[-1])):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    return [middle(block) for block in blocks for _ in block]


def _by_class(boundaries: list[Array]) -> Array:
    """Each class's rows in some places, from each boundary's (negative, positive) rows in them."""
    from_here_on = [boundaries[0].sum(axis=1), *(rows[:, 1] for rows in boundaries)]
    return -np.diff(from_here_on, axis=0, append=0)
