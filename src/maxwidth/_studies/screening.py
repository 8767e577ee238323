"""Fit several columns and rank them, with guarantees that pay for the search over columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from maxwidth._base.deferred import deferred
from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import listed, shown
from maxwidth._columns.margin import Margin
from maxwidth._evidence.counts import count_on_tally
from maxwidth._fit.evaluation import Learned
from maxwidth._fit.learning import learn
from maxwidth._fit.notices.alternatives import IF_BOTH_MATTER, low_figure, low_text, observed_text, raises
from maxwidth._fit.options import Options
from maxwidth._fit.steps import fit_source
from maxwidth._rules.cuts import rule_of, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.block import Block
from maxwidth._sources.source import Source
from maxwidth._studies.in_bulk import Bulk, suits_bulk
from maxwidth._studies.leaks import leak
from maxwidth._studies.ranking import standing


class Ranked:
    """The columns' names, the best first, and their fits. A fit may be made only when it is first asked for."""

    def __init__(self, names: Sequence[Any], fit: Callable[[int], Any]) -> None:
        self.names, self.fit = names, cache(fit)

    def __call__(self) -> tuple[Any, ...]:
        return tuple(map(self.fit, range(len(self.names))))


@dataclass(frozen=True, repr=False)
class Ranking:
    """The fields of `Screening`, which describes them. `fits` may be given as `Ranked`."""

    fits: tuple[Learned, ...] = deferred()
    skipped: tuple[tuple[str, str], ...] = ()

    @property
    def _ranked(self) -> Ranked:
        fits = vars(self)["fits"]
        return (
            fits if isinstance(fits, Ranked) else Ranked([one.rule.feature for one in fits], fits.__getitem__)
        )

    def to_dict(self) -> dict[str, Any]:
        """The best column's `Fit.to_dict()`, with those of all under "columns", and "skipped"."""
        columns = [fit.to_dict() for fit in self.fits]
        return columns[0] | {"columns": columns, "skipped": dict(self.skipped)}


@dataclass(frozen=True)
class Candidates:
    """The columns to screen. `skipped` has the reason for each that was set aside before its labels were looked at.

    Columns that the user `named` are all ranked. Otherwise one that only gives the label away is skipped.
    """

    columns: Sequence[str]
    named: bool
    skipped: Mapping[str, str] = field(default_factory=dict)
    margins: Mapping[str, Margin] = field(default_factory=dict)  # for those that do not take the options' own
    labels: int = 2  # how many different ones the rows have


def screen_columns(
    candidates: Candidates, source: Callable[[str], Source], options: Options, block: Block | None = None
) -> Ranking:
    """The columns of a `block` are ranked in bulk, and their `source` is opened only if their fit is asked for."""
    columns = candidates.columns
    if not columns:
        reasons = [reason for reason in candidates.skipped.values() if not reason.startswith("It holds")]
        raise InputError(" ".join(["There is no numeric column besides the label.", *reasons[:1]]))
    for name in candidates.margins.keys() - set(columns):
        raise unknown_name("screened column", name, columns)
    # Every column is paid for, since whether it is skipped below depends on the rows.
    options = replace(options, searches=len(columns))

    @cache
    def fit(name: str) -> Learned:
        return fit_source(source(name), replace(options, margin=candidates.margins.get(name, options.margin)))

    bulk = Bulk(block) if block and suits_bulk(options) and not any(candidates.margins.values()) else None
    in_bulk, fits, skipped = set(bulk.names if bulk else ()), dict[str, Learned](), {}
    for name in columns:
        try:
            fits |= {} if name in in_bulk else {name: fit(name)}
        except InputError as error:
            skipped[name] = str(error)
    if len(skipped) == len(columns):
        raise InputError(f"No column gave a rule. For {shown(columns[0])}: {skipped[columns[0]]}")

    # A column that was recorded for one outcome alone makes no errors, and would win. So would a leak.
    lone = {
        name: "It has values for only one class." for name, one in fits.items() if 0 in one._tally.class_rows
    }
    skipped |= lone if len(lone) < len(fits) + len(in_bulk) else {}
    found = {name: leak(name, one._tally, one._scale, candidates.labels) for name, one in fits.items()}
    found |= bulk.leaks(candidates.labels) if bulk else {}
    leaks = {name: kind for name in columns if (kind := found.get(name)) and name not in skipped}
    if not candidates.named and len(skipped) + len(leaks) < len(columns):
        skipped |= {
            name: f"It looks like {kind}. Name it as a feature to try it." for name, kind in leaks.items()
        }

    def rank(names: list[str], balanced: bool) -> list[str]:
        known = bulk.standings(replace(options, objective="youden") if balanced else options) if bulk else {}
        return sorted(names, key=lambda name: known.get(name) or _standing(fit(name), balanced))

    ranked = rank([name for name in columns if name not in skipped], False)
    best = fit(ranked[0])
    notices = (
        *(
            f"Column {shown(name)} looks like {kind}, "
            + (
                "and was skipped."
                if name in skipped
                else "which says nothing about future rows. Leave it out."
            )
            for name, kind in leaks.items()
        ),
        *_margin_notices(candidates, options.margin),
        *_youden_notices(best, lambda: fit(rank(ranked, True)[0])),
    )
    best = replace(best, notices=(*best.notices, *notices))
    each: Any = Ranked(ranked, lambda place: fit(ranked[place]) if place else best)
    return Ranking(each if bulk else each(), (*skipped.items(), *candidates.skipped.items()))


def _standing(result: Learned, balanced: bool) -> tuple[float, ...]:
    """If `balanced`, that of the rule that the column would give with both classes weighing the same."""
    if not balanced:
        return standing(result, result._options)
    return standing(result, replace(result._options, objective="youden"), _balanced_rule(result))


def _balanced_rule(result: Learned) -> Segments:
    return learn(result._tally, result._scale, replace(result._options, objective="youden"))


def _margin_notices(candidates: Candidates, common: Margin) -> Iterator[str]:
    others = [name for name in candidates.columns if name not in candidates.margins]
    if common and len(others) > 1:
        yield (
            f"The margin of {common} was applied to {len(others):,} columns, whose units may differ. Give each its "
            "own, as a mapping from its name; on the command line, with --margin COL=X."
        )
    elif others and not common and any(candidates.margins.values()):
        yield (
            f"No margin was given for {listed(others, 5)}, which favours them over the columns that have one. "
            "Give every column a margin, or none."
        )


def _youden_notices(best: Learned, best_if_balanced: Callable[[], Learned]) -> Iterator[str]:
    """Where the best rule neglects a class, screen again with both classes weighing the same."""
    options = best._options
    low = low_figure(best.certificate, options)
    if not (low and options.searches > 1 and options.max_cuts) or 0 in best._tally.class_rows:
        return
    segments = _balanced_rule(result := best_if_balanced())
    rule = rule_of(segments, result.rule.labels, result.rule.feature)
    own = count_on_tally(segments_of(best.rule), best._scale, Margin(), best._tally)
    if raises(low, own, count_on_tally(segments, result._scale, Margin(), result._tally)):
        yield (
            f"{low_text(low, best.certificate)} Keep the rule or, {IF_BOTH_MATTER}, with which the best column "
            f"gives: {rule}. That has {observed_text(rule, result._tally, result._scale, options)}."
        )
