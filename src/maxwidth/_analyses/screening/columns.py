"""Fit several columns and rank them, with guarantees that pay for the search over columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.screening.in_bulk import Bulk, suits_bulk
from maxwidth._analyses.screening.ranking import standing
from maxwidth._analyses.screening.result import Ranked
from maxwidth._base.errors import ChoiceError, InputError, Way, notice_of, unknown_name
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._columns.margin import Margin
from maxwidth._fit.leaks import leak, skipped_as_leak
from maxwidth._fit.options import Options
from maxwidth._sources.block import Block
from maxwidth._sources.source import Source


@dataclass(frozen=True)
class Candidates:
    """The columns to screen. `skipped` has the reason for each that was set aside before its labels were looked at.

    Columns that the user `named` are all ranked. Otherwise one that only gives the label away is skipped.
    """

    columns: Sequence[str]
    named: bool
    skipped: Mapping[str, Notice] = field(default_factory=dict)
    margins: Mapping[str, Margin] = field(default_factory=dict)  # for those that do not take the options' own
    labels: int = 2  # how many different ones the rows have


def screen_columns(
    candidates: Candidates, source: Callable[[str], Source], options: Options, block: Block | None = None
) -> tuple[Ranked, tuple[tuple[str, Notice], ...]]:
    """The fits, and each other column with the reason why it was skipped.

    The columns of a `block` are ranked in bulk, and their `source` is opened only if their fit is asked for.
    """
    columns = candidates.columns
    if not columns:
        reasons = [reason for reason in candidates.skipped.values() if reason.code != "no_measurement"]
        raise InputError(" ".join(["There is no numeric column besides the label.", *reasons[:1]]))
    for name in candidates.margins.keys() - set(columns):
        raise unknown_name("screened column", name, columns)
    # Every column is paid for, since whether it is skipped below depends on the rows.
    options = replace(options, searches=len(columns))

    @cache
    def fit(name: str) -> Fit:
        return fit_source(source(name), replace(options, margin=candidates.margins.get(name, options.margin)))

    bulk = Bulk(block) if block and suits_bulk(options) and not any(candidates.margins.values()) else None
    in_bulk = set(bulk.names if bulk else ())
    fits = dict[str, Fit]()
    skipped = {}
    for name in columns:
        try:
            fits |= {} if name in in_bulk else {name: fit(name)}
        except ChoiceError as error:
            if not is_named_as_id(name):
                if any(way.argument == "sampling_weight" for way in error.args[1:]):
                    error.args += (Way("To try only other columns", "features", ...),)
                raise
            skipped[name] = Notice(
                "identifier", "It looks like an identifier. Name it as a feature to try it."
            )
        except InputError as error:
            skipped[name] = notice_of(error)
    for name in bulk.with_codes() if bulk else ():
        fit(name)  # which stops, unless the value was declared real
    if len(skipped) == len(columns):
        raise InputError(f"No column gave a rule. For {shown(columns[0])}: {skipped[columns[0]]}")

    # A column that was recorded for one outcome alone makes no errors, and would win. So would a leak.
    lone = {
        name: Notice("one_class", "It has values for only one class.")
        for name, one in fits.items()
        if 0 in one._tally.class_rows
    }
    skipped |= lone if len(lone) < len(fits) + len(in_bulk) else {}
    found = {name: leak(name, one._tally, one._scale, candidates.labels) for name, one in fits.items()}
    found |= bulk.leaks(candidates.labels) if bulk else {}
    leaks = {name: kind for name in columns if (kind := found.get(name)) and name not in skipped}
    if not candidates.named and len(skipped) + len(leaks) < len(columns):
        skipped |= {name: skipped_as_leak(kind) for name, kind in leaks.items()}

    known = bulk.standings(options) if bulk else {}
    ranked = [name for name in columns if name not in skipped]
    ranked.sort(key=lambda name: known.get(name) or standing(fit(name)))
    best = fit(ranked[0])
    notices = []
    for name, kind in leaks.items():
        outcome = (
            "and was skipped." if name in skipped else "which says nothing about future rows. Leave it out."
        )
        notices.append(kind._within(kind.code, f"Column {shown(name)} looks like ", f", {outcome}"))
    notices += _margin_notices(candidates, options.margin)
    best = replace(best, notices=(*best.notices, *notices))
    each = Ranked(ranked, lambda place: fit(ranked[place]) if place else best)
    if not bulk:
        each = Ranked(ranked, each().__getitem__)  # which lets go of the rows
    return each, (*skipped.items(), *candidates.skipped.items())


def _margin_notices(candidates: Candidates, common: Margin) -> Iterator[Notice]:
    others = [name for name in candidates.columns if name not in candidates.margins]
    if common and len(others) > 1:
        yield (
            Notice(
                "margin_shared",
                f"The margin of {common} was applied to {len(others):,} columns, whose units may differ. Give each its "
                "own, by the column's name.",
            )
        )
    elif others and not common and any(candidates.margins.values()):
        yield (
            Notice(
                "margin_uneven",
                f"No margin was given for {listed(others, 5)}, which favours them over the columns that have one. "
                "Give every column a margin, or none.",
            )
        )
