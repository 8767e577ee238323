"""The steps of fitting a panel: set columns aside, split the rows, learn, meet any targets, and count."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count as numbers
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.panel.choosing import PanelChooser, on_scores, scored
from maxwidth._analyses.panel.evidence import code_notices_of, panel_certificate, panel_notices, scales_of
from maxwidth._analyses.panel.ladder import Ladder
from maxwidth._analyses.panel.profiles import profiles_of
from maxwidth._analyses.panel.request import PanelRequest, margins_for
from maxwidth._analyses.panel.result import PanelFit
from maxwidth._analyses.panel.search.learner import PanelShape
from maxwidth._analyses.panel.suspects import identifiers_in, leak_in
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted, shown
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._fit.leaks import skipped_as_leak
from maxwidth._fit.notices.alternatives import IF_BOTH_MATTER
from maxwidth._fit.notices.evidence import all_rows_chose
from maxwidth._fit.options import Options, read_repeats
from maxwidth._fit.sweep import Swept, best_swept
from maxwidth._fit.targeting import HopelessTargetsError, targets_text
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.panel import Panel
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.wide import Margins, WideRows, WideSource
from maxwidth._tally.sorting import sorted_tally


class _Settled(NamedTuple):
    """A panel, the basis of its limits on the rows that did not fix its conditions, and what its targets showed."""

    panel: Panel
    basis: Basis
    targets: dict[str, float]


def fit_panel_on(
    source: WideSource,
    request: PanelRequest,
    named: bool,
    skipped: Mapping[str, Notice],
    progress: Progress | None = None,
    declared: Declarations | None = None,
) -> PanelFit:
    """Columns that the user `named` are all tried. Otherwise those that only give the label away are skipped.

    With nothing `declared`, as for an estimator, the values are taken as they come.
    """
    options, _, holdout = request
    every = source.sample(options.seed)
    identifiers = identifiers_in(every, named, request.shape, declared)
    on_codes = list(code_notices_of(every, identifiers, declared is not None))
    sampled = every.lines < source.lines
    columns = len(every.columns)
    # A line that stands for several rows was not drawn as they were, so the rest would be no fair hold-out.
    holdout = None if sampled and every.counts is not None and every.clusters is None else holdout
    guaranteed = bool(options.targets) and not options.observed_targets
    seen, unseen = every, None
    if holdout and (guaranteed or not sampled):
        seen, unseen = every.split(holdout, every.generator(options.seed))
    has_both = bool(np.ptp(every.positive * 1))
    # Then all the rows choose. The held-out ones are still independent draws, so a search's limits hold on them.
    all_choose = unseen is not None and not np.ptp(seen.positive * 1) and not guaranteed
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
            return _on_held_out(chooser.ladder(holdout / (1 - holdout), single), unseen, options)
        elif guaranteed:
            panel = _by_search(chooser.ladder(1, single), source, seen, columns, shape.margins, options)
        else:
            ladder = chooser.ladder(1, single)
            panel = ladder.panel_at(
                segments_of(fit_source(ArraySource(scored(ladder, seen, options)), on_scores(options)).rule)
            )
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
    counts = (source if sampled or not unseen else unseen).count(panels, shape.margins)
    if counts[0].uncalled:  # the sample had no blank in a column, but the table has
        panels = [
            one._read_as({name: replace(own, complete=False) for name, own in every.codings.items()})
            for one in panels
        ]
        counts = source.count(panels, shape.margins)
    if sampled and holdout:
        counts = [
            whole.less(part, options.clustered)
            for whole, part in zip(counts, every.count(panels, shape.margins), strict=True)
        ]
        settled = [one._replace(basis=HeldOut()) for one in settled]
    certificates = [
        panel_certificate(panel, count, every, basis, options.terms, shape.margins, targets)
        for panel, (_, basis, targets), count in zip(panels, settled, counts, strict=True)
    ]
    notices = [
        *_choice_notices(panels[0], left_out, options),
        *on_codes,
        *panel_notices(certificates[0], counts[0], every, options, has_both),
        *([all_rows_chose(certificates[0].rows)] if all_choose else []),
        *_common_margin_notices(request, shape),
    ]
    if sampled:
        notices.append(
            Notice(
                "sampled",
                f"The table is large, so the panel was learned on a sample of {seen.rows:,} rows, and then "
                f"counted on all the {'others' if holdout else 'rows'}.",
            )
        )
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
    request: PanelRequest,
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
    list(code_notices_of(every, identifiers, True))  # which stops at an unmistakable code
    left_out = _prepared(every, request, named, identifiers, lambda: None)[2]
    every = replace(
        every, columns={name: cells for name, cells in every.columns.items() if name not in left_out}
    )
    shape = replace(
        request.shape, margins=margins_for(scales_of(every), request.shape.margins, options.margin)
    )
    for done in range(read_repeats(repeats)):
        chooser = PanelChooser(every.split(0.5, rng)[1], shape, options)
        panels.append(chooser.ladder(2).panel if options.targets else chooser.panel())
        if progress:
            progress(done + 1, repeats)
    return panels


def _prepared(
    rows: WideRows,
    request: PanelRequest,
    named: bool,
    identifiers: Collection[str],
    step: Callable[[], object],
) -> tuple[PanelChooser, PanelShape, dict[str, Notice]]:
    """Also why each column that it will not try was left out."""
    options, shape, _ = request
    shape = replace(shape, margins=margins_for(scales_of(rows), shape.margins, options.margin))
    for name in shape.directions:
        if isinstance(rows.columns[name], Names):
            raise InputError(f"Column {shown(name)} holds categories, so it has no direction.")
    suspects = (
        {} if named else {name: leak_in(name, rows) for name in rows.columns if name not in shape.required}
    )
    left_out = {name: skipped_as_leak(kind) for name, kind in suspects.items() if kind}
    left_out |= dict.fromkeys(
        identifiers,
        Notice("identifier", "It looks like an identifier, which says nothing about future rows."),
    )
    rows = replace(
        rows, columns={name: cells for name, cells in rows.columns.items() if name not in left_out}
    )
    chooser = PanelChooser(rows, shape, options, step)
    flat = Notice("one_value", "It has only one value, or no category with several rows.")
    left_out |= {name: flat for name in rows.columns if name not in chooser.learner.usable}
    if refused := [name for name in left_out if name in shape.required or not chooser.learner.usable]:
        opening = (
            "A required column cannot be used."
            if chooser.learner.usable
            else "There is no usable column besides the label."
        )
        raise InputError(f"{opening} For {shown(refused[0])}: {left_out[refused[0]]}")
    return chooser, shape, left_out


def _on_held_out(ladder: Ladder, rows: WideRows, options: Options) -> _Settled:
    """The rung is chosen on these rows, so the other figures have the limits of one cut, and not a hold-out's."""
    own = on_scores(options)
    try:
        found = fit_source(ArraySource(scored(ladder, rows, options)), own)
    except InputError as error:
        hope = "" if isinstance(error, HopelessTargetsError) else ", so a greater holdout may help"
        raise InputError(f"{error} These are only the rows that were held out{hope}.") from None
    rung = segments_of(found.rule)
    met = {
        measure.name: figure.bound
        for measure, figure in found.certificate._figures()
        if figure.basis == Target.name and figure.bound is not None
    }
    return _Settled(ladder.panel_at(rung), Search.of_rule(rung, own.terms, Counts(*[0] * 7), None), met)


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
    for name, reason in left_out.items():
        if reason.code == "copy_of_label":
            yield reason._within(reason.code, f"Skipped {shown(name)}. ")
    if not panel.conditions:
        balanced = f" or, {IF_BOTH_MATTER}" if options.objective == "error" and not options.targets else ""
        yield (
            Notice(
                "no_condition",
                "No condition does clearly better than giving every row the same label. Get more rows or other "
                f"columns{balanced}.",
            )
        )


def _common_margin_notices(request: PanelRequest, shape: PanelShape) -> Iterator[Notice]:
    if len(others := shape.margins.keys() - request.shape.margins.keys()) > 1:
        yield (
            Notice(
                "margin_shared",
                f"The margin of {request.options.margin} was applied to {len(others):,} columns, whose units may "
                "differ. Give each its own, by the column's name.",
            )
        )
    elif request.options.margin and not others:
        yield Notice(
            "margin_unused",
            f"The margin of {request.options.margin} was applied to no column: it suits none that lacks its own.",
        )
