"""The steps of fitting a panel: set columns aside, split the rows, learn, meet any targets, and count."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count as numbers
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.panel.choosing import PanelChooser, scored
from maxwidth._analyses.panel.ladder import Ladder
from maxwidth._analyses.panel.profiles import profiles_of
from maxwidth._analyses.panel.result import PanelFit
from maxwidth._analyses.wide.dealing import deal
from maxwidth._analyses.wide.evidence import wide_certificate, wide_notices
from maxwidth._analyses.wide.request import Request, Shape, common_margin_notices, margins_for
from maxwidth._analyses.wide.strictness import best_cut, cut_on_held_out
from maxwidth._analyses.wide.suspects import (
    code_notices_of,
    identifiers_in,
    leak_notices,
    left_out_of,
    with_flat_columns,
)
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.counts import count_on_tally
from maxwidth._fit.notices.alternatives import IF_BOTH_MATTER
from maxwidth._fit.notices.evidence import all_rows_chose
from maxwidth._fit.options import Options, read_repeats
from maxwidth._fit.sweep import Swept, best_swept
from maxwidth._fit.targeting import targets_text
from maxwidth._rules.panel import Panel
from maxwidth._rules.segments import Segments
from maxwidth._sources.wide import Margins, WideRows, WideSource
from maxwidth._tally.sorting import sorted_tally


class _Settled(NamedTuple):
    """A panel, the basis of its limits on the rows that did not fix its conditions, and what its targets showed."""

    panel: Panel
    basis: Basis
    targets: dict[str, float]


def fit_panel_on(
    source: WideSource,
    request: Request,
    named: bool,
    skipped: Mapping[str, Notice],
    progress: Progress | None = None,
    declared: Declarations | None = None,
) -> PanelFit:
    """Columns that the user `named` are all tried. Otherwise those that only give the label away are skipped.

    With nothing `declared`, as for an estimator, the values are taken as they come.
    """
    options = request.options
    guaranteed = options.guarantees_targets
    dealt = deal(source, request.holdout, options.seed, needs_unseen=guaranteed)
    every, seen, unseen, holdout = dealt.every, dealt.seen, dealt.unseen, dealt.holdout
    identifiers = identifiers_in(every, named, request.shape, declared)
    on_codes = code_notices_of(every, identifiers, declared is not None)
    columns = len(every.columns)
    # Then all the rows choose. The held-out ones are still independent draws, so a search's limits hold on them.
    all_choose = unseen is not None and not seen.has_both_classes and not guaranteed
    if all_choose:
        seen, holdout = every, None
    steps = numbers(1)
    chooser, shape, left_out = _prepared(
        seen, request, named, identifiers, lambda: progress and progress(next(steps), None)
    )
    options = replace(options, clustered=every.clusters is not None)

    def settle(single: bool) -> _Settled:
        if not options.targets:
            panel = chooser.panel(single)
        elif guaranteed and unseen and holdout:
            ladder = chooser.ladder(holdout / (1 - holdout), single)
            rung, basis, targets = cut_on_held_out(scored(ladder, unseen, options), options)
            # A large table is counted on rows that chose neither the panel nor its rung.
            return _Settled(ladder.panel_at(rung), HeldOut() if dealt.sampled else basis, targets)
        elif guaranteed:
            panel = _by_search(chooser.ladder(1, single), source, seen, columns, shape.margins, options)
        else:
            ladder = chooser.ladder(1, single)
            panel = ladder.panel_at(best_cut(scored(ladder, seen, options), options))
        return _Settled(panel, HeldOut() if holdout else PanelSearch.of_panel(panel, columns), {})

    settled = [settle(False)]
    if options.targets and not settled[0].panel.conditions:
        raise InputError(
            f"No panel that has {targets_text(options.targets)} beats giving every row the same label. Lower the "
            "target, or get more rows or other columns."
        )
    with suppress(InputError):  # one column may not meet the targets
        settled.append(settle(True))
    panels = [one.panel for one in settled]
    counts = dealt.counted.count(panels, shape.margins)
    if counts[0].uncalled:  # the sample had no blank in a column, but the table has
        panels = [
            one._read_as({name: replace(own, complete=False) for name, own in every.codings.items()})
            for one in panels
        ]
        counts = dealt.counted.count(panels, shape.margins)
    certificates = [
        wide_certificate(panel, count, every, basis, options.terms, shape.margins, targets)
        for panel, (_, basis, targets), count in zip(panels, settled, counts, strict=True)
    ]
    notices = [
        *_choice_notices(panels[0], left_out, options),
        *on_codes,
        *wide_notices(panels[0], certificates[0], counts[0], every, options, every.has_both_classes),
        *([all_rows_chose(certificates[0].rows)] if all_choose else []),
        *common_margin_notices(request, shape.margins),
        *dealt.notices("panel"),
    ]
    single, beside = (panels[1], certificates[1]) if len(panels) > 1 else (None, None)
    return PanelFit(
        rule=panels[0],
        certificate=certificates[0],
        notices=tuple(notices),
        single=single,
        single_certificate=beside,
        skipped={**left_out, **skipped},
        learned_on=seen.rows,
        _profiles=profiles_of(panels[0], every),
        _options=options,
        _asked={"max_conditions": shape.most, "holdout": holdout},
        _roles={"tried": columns},
    )


def choices_in_halves(
    source: WideSource,
    request: Request,
    named: bool,
    repeats: int,
    progress: Progress | None,
    declared: Declarations,
) -> list[Panel]:
    """The panel that each of some random halves of the rows gives. A half varies as much as a bootstrap resample does.

    In a resample, a row that is drawn twice would pass for evidence.
    """
    options, panels = request.options, []
    every = source.sample(options.seed)
    rng = every.generator(options.seed)
    identifiers = identifiers_in(every, named, request.shape, declared)
    code_notices_of(every, identifiers, asks=True)
    left_out = _prepared(every, request, named, identifiers, lambda: None)[2]
    every = every.without(left_out)
    shape = replace(request.shape, margins=margins_for(every, request.shape.margins, options.margin))
    for done in range(read_repeats(repeats)):
        chooser = PanelChooser(every.split(0.5, rng)[1], shape, options)
        panels.append(chooser.ladder(2).panel if options.targets else chooser.panel())
        if progress:
            progress(done + 1, repeats)
    return panels


def _prepared(
    rows: WideRows,
    request: Request,
    named: bool,
    identifiers: Collection[str],
    step: Callable[[], object],
) -> tuple[PanelChooser, Shape, dict[str, Notice]]:
    """Also why each column that it will not try was left out."""
    options, shape, _ = request
    shape = replace(shape, margins=margins_for(rows, shape.margins, options.margin))
    left_out = left_out_of(rows, shape, named, identifiers)
    chooser = PanelChooser(rows.without(left_out), shape, options, step)
    return chooser, shape, with_flat_columns(left_out, rows, chooser.learner.usable, shape)


def _by_search(
    ladder: Ladder, source: WideSource, rows: WideRows, columns: int, margins: Margins, options: Options
) -> Panel:
    """The best rung whose limits for every panel at once meet the targets."""
    if options.clustered or rows.lines < source.lines:
        raise InputError(
            "With clusters or a large table, a panel meets a target only on held-out rows. That takes a holdout "
            "and, in a large table, no counts."
        )
    tally = sorted_tally(scored(ladder, rows, options))
    basis = PanelSearch.of_panel(ladder.panel, columns)
    rungs = [Segments(np.array([score]), Scale(), False, np.zeros(1, dtype=bool)) for score in tally.low[:-1]]
    tried = [Swept(rung, count_on_tally(rung, Scale(), Margin(), tally), basis) for rung in rungs]
    if (chosen := best_swept(tried, options, options.targets)) is None:
        raise InputError(
            f"These {counted(rows.rows, 'row')} cannot guarantee {targets_text(options.targets)} for a panel that was "
            "chosen on them all. With a holdout it takes far fewer rows."
        )
    return ladder.panel_at(chosen.segments)


def _choice_notices(panel: Panel, left_out: Mapping[str, Notice], options: Options) -> Iterator[Notice]:
    yield from leak_notices(left_out)
    if not panel.conditions:
        balanced = f" or, {IF_BOTH_MATTER}" if options.objective == "error" and not options.targets else ""
        yield (
            Notice(
                "no_condition",
                "No condition does clearly better than giving every row the same label. Get more rows or other "
                f"columns{balanced}.",
            )
        )
