"""The steps of fitting a score: set columns aside, split the rows, learn, choose the passing total, and count."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count as numbers
from typing import Any

import numpy as np

from maxwidth._analyses.score.cross_validation import cross_validated
from maxwidth._analyses.score.evidence import (
    auc_of_totals,
    bands_of_totals,
    no_total_notices,
    refuse_prevalence,
)
from maxwidth._analyses.score.learner import ScoreLearner
from maxwidth._analyses.score.passing import passing_at, with_passing_total, worst_totals
from maxwidth._analyses.score.result import ScoreFit
from maxwidth._analyses.score.single import best_single
from maxwidth._analyses.score.size import rarer_class_text, small_score_notices, too_few_for_a_column
from maxwidth._analyses.wide.dealing import Dealt, deal
from maxwidth._analyses.wide.evidence import count_given, wide_certificate, wide_notices
from maxwidth._analyses.wide.request import (
    SCORE,
    Request,
    Shape,
    common_margin_notices,
    margins_for,
    read_request,
)
from maxwidth._analyses.wide.strictness import cut_on_held_out
from maxwidth._analyses.wide.suspects import (
    code_notices_of,
    identifiers_in,
    leak_notices,
    left_out_of,
    separating_columns,
    with_flat_columns,
)
from maxwidth._base.errors import InputError, whole
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted, shown
from maxwidth._columns.declarations import Declarations
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._fit.notices.alternatives import IF_BOTH_MATTER
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import targets_text
from maxwidth._rules.score import Score
from maxwidth._sources.wide import Margins, WideRows, WideSource

_MOST_POINTS = 100


def read_score_request(
    max_columns: Any, max_points: Any, direction: Any, require: Any, holdout: Any, given: Mapping[str, Any]
) -> tuple[Request, int]:
    request = read_request(SCORE, max_columns, direction, require, holdout, given)
    most_points = whole("max_points", max_points, 1, _MOST_POINTS)
    refuse_prevalence(request.options)
    if (required := len(request.shape.required)) > most_points:
        raise InputError(
            f"{required} columns are required, each with a point, but max_points is {most_points}."
        )
    if request.options.guarantees_targets and not request.holdout:
        raise InputError("A score meets a target only on held-out rows, so it needs a holdout.")
    return request, most_points


def fit_score_on(
    source: WideSource,
    request: Request,
    most_points: int,
    named: bool,
    progress: Progress | None = None,
    declared: Declarations | None = None,
) -> ScoreFit:
    """The last three are as in `fit_panel_on`. The held-out rows play no part in the points or the bands."""
    dealt = deal(source, request.holdout, request.options.seed, request.options.guarantees_targets)
    every, seen = dealt.every, dealt.seen
    options = replace(request.options, clustered=every.clusters is not None)
    shape = replace(request.shape, margins=margins_for(every, request.shape.margins, options.margin))
    identifiers = identifiers_in(every, named, shape, declared)
    on_codes = code_notices_of(every, identifiers, declared is not None)
    left_out = left_out_of(seen, shape, named, identifiers)
    if not named:
        left_out = separating_columns(seen.without([*left_out, *shape.required])) | left_out
    seen = seen.without(left_out)
    learner = ScoreLearner(seen, shape, options.seed)
    left_out = with_flat_columns(left_out, seen, [one.name for one in learner.columns], shape)
    steps = numbers(1)

    def learn(rows: WideRows) -> Score:
        own = learner if rows is seen else ScoreLearner(rows, shape, options.seed)
        score = own.learn(most_points, lambda: progress and progress(next(steps), None))
        if options.guarantees_targets:
            return score
        return with_passing_total(score, rows, shape.margins, options)

    score = learn(seen)
    if options.targets and not score.items and too_few_for_a_column(seen):
        raise InputError(
            f"The rows that would choose the score include {rarer_class_text(seen)}, which is too few for one that has "
            f"{targets_text(options.targets)}. Get more rows."
        )
    if options.targets and not score.items:
        raise InputError(
            f"No column is clearly related to the label{_as_asked(shape)}, so no score has "
            f"{targets_text(options.targets)}. Get more rows or other columns."
        )
    basis: Basis = HeldOut()
    targets: dict[str, float] = {}
    if options.guarantees_targets:
        score, basis, targets = _on_held_out(score, dealt, shape.margins, options)
    terms = replace(options.terms, void=not dealt.holdout)
    if dealt.holdout:
        count, levels = count_given(score, dealt.counted, shape.margins), dealt.counted.count_levels(score)
    else:
        count, levels = cross_validated(score, seen, learn, shape.margins, options.seed)
    certificate = wide_certificate(score, count, every, basis, terms, shape.margins, targets)
    bands = bands_of_totals(score, levels, every, terms, seen.mass_of_levels(score))
    single, single_auc = best_single(
        learner.columns, _with_totals(score, dealt.unseen or seen), options.confidence
    )
    notices = (
        *leak_notices(left_out),
        *(small_score_notices(seen, shape, most_points) if score.items else []),
        *_choice_notices(score, seen, shape, options),
        *on_codes,
        *(no_total_notices(score, count) if dealt.holdout else []),
        *wide_notices(score, certificate, count, every, options, every.has_both_classes),
        *common_margin_notices(request, shape.margins),
        *_size_notices(dealt, request),
    )
    return ScoreFit(
        rule=score,
        certificate=certificate,
        bands=replace(bands, learned_on=seen.rows),
        auc=auc_of_totals(levels, every, options.confidence),
        notices=tuple(one for one in notices if score.items or one.code != "weak_guarantee"),
        single=single,
        single_auc=single_auc,
        skipped=left_out,
        learned_on=seen.rows,
        cross_validated=not dealt.holdout,
        _levels=levels.rows,
        _options=options,
    )


def _on_held_out(
    score: Score, dealt: Dealt, margins: Margins, options: Options
) -> tuple[Score, Basis, dict[str, float]]:
    """The score with the passing total that meets the targets, the basis of its other bounds, and the targets' own."""
    if dealt.unseen is None:
        raise InputError(
            "A score meets a target only on held-out rows, and a large table with counts has none."
        )
    count_given(score, dealt.unseen, margins)  # which stops if no row has a total
    cut, basis, targets = cut_on_held_out(worst_totals(score, dealt.unseen, margins, options), options)
    # A large table is counted on rows that chose neither the points nor the passing total.
    return passing_at(score, cut), HeldOut() if dealt.sampled else basis, targets


def _with_totals(score: Score, rows: WideRows) -> WideRows:
    uncalled = score._has_no_call(rows.columns, np.int64, rows.zeros)
    return rows.with_counts(rows.sizes * ~uncalled) if uncalled.any() else rows


def _choice_notices(score: Score, seen: WideRows, shape: Shape, options: Options) -> Iterator[Notice]:
    for name in shape.required:
        if name not in score.features and seen.has_both_classes:
            yield Notice(
                "required_unused",
                f"Column {shown(name)} is required, but has no points: none of its categories has enough of the rows "
                "that chose the score. Get more rows, or join some categories.",
            )
    if not score.items and too_few_for_a_column(seen):
        yield Notice(
            "no_item",
            f"The score is empty: the rows that chose it include {rarer_class_text(seen)}, which is too few to tell "
            "which columns matter. Get more rows.",
        )
    elif not score.items:
        positives = round(seen.sizes[seen.positive].sum())
        yield Notice(
            "no_item",
            f"The score is empty: in the {counted(seen.rows, 'row')} that chose it, of which {positives:,} are "
            f"positive, no column is related to the label by clearly more than chance{_as_asked(shape)}. Get more "
            "rows or other columns.",
        )
    elif score.at_least in (score.totals.start, score.totals.stop):
        balanced = f" Or, {IF_BOTH_MATTER}." if options.objective == "error" and not options.targets else ""
        yield Notice(
            "one_call",
            f"At these costs and margins every total gets the same call, so go by the risks.{balanced}",
        )


def _as_asked(shape: Shape) -> str:
    """A column may be related to the label and still get no points, because of what was asked."""
    asked = [name for name, given in (("directions", shape.directions), ("margins", shape.margins)) if given]
    return f", given the {' and '.join(asked)}" if asked else ""


def _size_notices(dealt: Dealt, request: Request) -> Iterator[Notice]:
    if dealt.holdout:
        yield from dealt.notices("score")
    elif dealt.sampled:
        why = " Lines with counts cannot be held out from it. For a guarantee, give each row a line."
        yield Notice(
            "sampled",
            f"The table is large, so the score was learned and cross-validated on a sample of {dealt.seen.rows:,} "
            f"rows.{why if request.holdout else ''}",
        )
