"""Fit several columns and rank them, with guarantees that pay for the search over columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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
from maxwidth._sources.source import Source
from maxwidth._studies.leaks import leak
from maxwidth._studies.ranking import standing


@dataclass(frozen=True, repr=False)
class Ranking:
    """The fields of `Screening`, which describes them."""

    fits: tuple[Learned, ...]
    skipped: tuple[tuple[str, str], ...]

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


def screen_columns(candidates: Candidates, source: Callable[[str], Source], options: Options) -> Ranking:
    columns = candidates.columns
    if not columns:
        reasons = [reason for reason in candidates.skipped.values() if not reason.startswith("It holds")]
        raise InputError(" ".join(["There is no numeric column besides the label.", *reasons[:1]]))
    for name in candidates.margins.keys() - set(columns):
        raise unknown_name("screened column", name, columns)
    # Every column is paid for, since whether it is skipped below depends on the rows.
    fits, skipped = {}, {}
    for name in columns:
        own = replace(options, searches=len(columns), margin=candidates.margins.get(name, options.margin))
        try:
            fits[name] = fit_source(source(name), own)
        except InputError as error:
            skipped[name] = str(error)
    if not fits:
        raise InputError(f"No column gave a rule. For {shown(columns[0])}: {skipped[columns[0]]}")

    # A column that was recorded for one outcome alone makes no errors, and would win. So would a leak.
    lone = {
        name: "It has values for only one class." for name, one in fits.items() if 0 in one._tally.class_rows
    }
    skipped |= lone if len(lone) < len(fits) else {}
    found = {name: leak(name, one._tally, one._scale, candidates.labels) for name, one in fits.items()}
    leaks = {name: kind for name, kind in found.items() if kind and name not in skipped}
    if not candidates.named and fits.keys() - skipped.keys() - leaks.keys():
        skipped |= {
            name: f"It looks like {kind}. Name it as a feature to try it." for name, kind in leaks.items()
        }
    best, *others = ranked = sorted(
        (one for name, one in fits.items() if name not in skipped),
        key=lambda one: standing(one, one._options),
    )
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
        *_youden_notices(ranked),
    )
    best = replace(best, notices=(*best.notices, *notices))
    return Ranking((best, *others), (*skipped.items(), *candidates.skipped.items()))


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


def _youden_notices(ranked: list[Learned]) -> Iterator[str]:
    """Where the best rule neglects a class, screen again with both classes weighing the same."""
    best, options = ranked[0], ranked[0]._options
    low = low_figure(best.certificate, options)
    if not (low and options.searches > 1 and options.max_cuts) or 0 in best._tally.class_rows:
        return
    offers = []
    for result in ranked:
        balanced = replace(result._options, objective="youden")
        segments = learn(result._tally, result._scale, balanced)
        offers.append((standing(result, balanced, segments), result, segments))
    _, result, segments = min(offers, key=lambda offer: offer[0])
    rule = rule_of(segments, result.rule.labels, result.rule.feature)
    own = count_on_tally(segments_of(best.rule), best._scale, Margin(), best._tally)
    if raises(low, own, count_on_tally(segments, result._scale, Margin(), result._tally)):
        yield (
            f"{low_text(low, best.certificate)} Keep the rule or, {IF_BOTH_MATTER}, with which the best column "
            f"gives: {rule}. That has {observed_text(rule, result._tally, result._scale, options)}."
        )
