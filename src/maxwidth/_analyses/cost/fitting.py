"""The steps of choosing a cut for its cost, and of judging a given one. docs/proofs/units.md has the proofs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.cost.priced import Priced
from maxwidth._analyses.cost.result import LeastCost
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import amount_text, stated_percent
from maxwidth._base.wording import counted
from maxwidth._columns.costs import columns_among
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._data.data import Data
from maxwidth._evidence.bases.target import Target
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.learning import learn
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally, tally_for_fit
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.segments import Segments, no_cut
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.dealing import nothing_apart
from maxwidth._tally.tally import Tally

_STEPS = 100


class Request(NamedTuple):
    """The checked arguments of `least_cost`."""

    costs: Mapping[str, Any]
    cap: float | None
    options: Options
    max_cost: float | None = None


def choose_cut(data: Data, asked: Request) -> LeastCost:
    options, every = asked.options, Priced.of(data, asked.costs, asked.cap)
    seen, unseen = _apart(every, options) if options.holdout else (every, every)
    source, worth = seen.to_learn_from()
    tally, _, cut = tally_for_fit(source, options)
    scale = source.info.scale
    cut = cut or learn(tally, scale, options)
    rises = _rises(cut, tally, options)
    if asked.max_cost is not None:
        cut = _fewest_flagged(_flagging_fewer(cut, tally, scale, rises), unseen, asked)
    found = _result(source.info.rule(cut, (0, 1)), unseen, asked, data, held_out=unseen is not seen)
    notices = [*row_notices(source.info, tally)]
    if not len(cut.keys):
        action = "flag" if cut.starts_positive else "clear"
        reason = (
            "No cut costs less than"
            if asked.max_cost is None
            else "No cut is needed, or none will do, beside"
        )
        notices.append(Notice("no_cut", f"{reason} the policy to {action} every row."))
    if asked.max_cost is not None:
        found = replace(
            found, cost=replace(found.cost, bound=asked.max_cost, basis=Target.name, interval=None)
        )
    return replace(
        found,
        learned_on=len(seen.rows.keys),
        notices=tuple(notices),
        _curve=_curve(seen, tally, worth, rises),
        _seed=options.seed,
    )


def judge_cost(rule: Rule, saved: Mapping[str, Any], data: Data, asked: Request, held_out: bool) -> LeastCost:
    priced = Priced.of(data, asked.costs, asked.cap)
    source, worth = priced.to_learn_from()
    tally, cut = even_tally(source), segments_of(rule)
    found = _result(source.info.rule(cut, rule.labels), priced, asked, data, held_out)
    promised, usual = saved.get("cost", {}).get("bound"), found.cost.unadjusted
    broken = []
    if promised is not None and usual and usual[0] > promised:
        broken.append(
            f"The saved promise fails on these rows: the mean cost was to be at most {amount_text(promised, 'up')}, "
            f"and is {amount_text(usual[0])} to {amount_text(usual[1])}."
        )
    curve = _curve(priced, tally, worth, _rises(cut, tally, asked.options))
    return replace(found, notices=tuple(row_notices(source.info, tally)), broken=tuple(broken), _curve=curve)


def _apart(every: Priced, options: Options) -> tuple[Priced, Priced]:
    assert options.holdout
    deck = every.rows.deck
    assert deck is not None
    drawn = deck.draw(options.holdout, deck.generator(options.seed, every.rows.keys))
    if drawn.all() or not drawn.any():
        raise nothing_apart(options.holdout, deck)
    return every.among(~drawn), every.among(drawn)


def _rises(cut: Segments, tally: Tally, options: Options) -> bool:
    """Whether the higher values are flagged. With no cut, it is whether flagging them saves more for each row."""
    if len(cut.keys) or options.direction:
        return not cut.starts_positive if len(cut.keys) else options.direction == "higher"
    assert tally.weight is not None
    saved = tally.weight[:, 1] - tally.weight[:, 0]
    below = tally.count.sum(axis=1) / tally.rows
    return bool(np.trapezoid(saved - below * saved[-1], below) <= 0)


def _flagging_fewer(cheapest: Segments, tally: Tally, scale: Scale, rises: bool) -> Iterator[Segments]:
    """From the cheapest rule, in even steps of the rows, to the one that flags none."""
    yield cheapest
    below = tally.count[1:-1].sum(axis=1)
    if len(cheapest.keys):
        start = tally.rows_up_to(cheapest.cut_edges(scale))[0].sum()
    elif cheapest.starts_positive:
        start = 0 if rises else tally.rows
    else:
        return
    wanted = np.linspace(start, tally.rows if rises else 0, _STEPS + 1)
    gaps = (
        np.unique(np.searchsorted(below, wanted).clip(max=len(below) - 1)) if len(below) else np.zeros(0, int)
    )
    for gap in gaps[below[gaps] > start] if rises else gaps[below[gaps] < start][::-1]:
        yield place(Cuts(not rises, np.array([gap]), np.array([gap + 1])), tally, scale, Margin().key(scale))
    yield no_cut(scale)


def _fewest_flagged(rules: Iterator[Segments], unseen: Priced, asked: Request) -> Segments:
    """The last rule before the first that fails."""
    assert asked.cap
    assert asked.max_cost
    kept = None
    for rule in rules:
        if (bound := unseen.bound(rule, asked.cap, asked.options.terms.delta)) > asked.max_cost:
            break
        kept = rule
    if kept is None:
        raise InputError(
            f"The {counted(len(unseen.rows.keys), 'held-out row')} cannot guarantee a mean cost of at most "
            f"{asked.max_cost:,g} with {stated_percent(asked.options.confidence)} confidence. The cheapest rule has "
            f"{amount_text(float(unseen.costs(rule).mean()))} on them, and can guarantee "
            f"{amount_text(bound, 'up')}. Raise max_cost, or get more rows."
        )
    return kept


def _result(rule: Rule, priced: Priced, asked: Request, data: Data, held_out: bool) -> LeastCost:
    """With a target, the rows also chose among the cuts of one direction, and the share flagged allows for that."""
    rows, cut = priced.rows, segments_of(rule)
    terms = replace(asked.options.terms, max_cuts=None, direction=None)
    is_fixed = held_out and asked.max_cost is None
    certificate = certify_source(cut, ArraySource(rows), terms, held_out=is_fixed)
    assert certificate.flagged
    columns = columns_among(asked.costs)
    named = {role: data.name(cost) for role, cost in columns.items() if isinstance(cost, str)}
    numbers = {role: float(cost) for role, cost in asked.costs.items() if role not in columns}
    return LeastCost(
        rule=rule,
        cost=priced.figure(cut, asked.cap, terms.delta, held_out),
        flagged=replace(certificate.flagged),
        if_all_flagged=float(priced.of_units(priced.if_flagged).mean()),
        if_all_cleared=float(priced.of_units(priced.if_cleared).mean()),
        cap=asked.cap,
        max_cost=asked.max_cost,
        rows=len(rows.keys),
        learned_on=None,
        confidence=terms.confidence,
        clusters=certificate.clusters,
        missing=rows.info.missing,
        notices=(),
        _curve=np.zeros((2, 0)),
        _roles={**data.kept_roles, **named, **numbers},
    )


def _curve(priced: Priced, tally: Tally, worth: float, rises: bool) -> Array:
    assert tally.weight is not None
    below = tally.count.sum(axis=1)
    ends = [0]
    for end in np.searchsorted(below, np.linspace(0, tally.rows, 2 * _STEPS)).tolist():
        if min(below[end] - below[ends[-1]], tally.rows - below[end]) >= FEWEST_ROWS:
            ends.append(end)
    ends.append(len(tally))
    saved, share = (tally.weight[ends, 1] - tally.weight[ends, 0]) * worth, below[ends] / tally.rows
    if rises:
        saved, share = saved[-1] - saved, 1 - share
    return np.array([share, priced.of_units(priced.if_cleared).mean() - saved])
