"""Choose how strict a rule on several columns is, as one cut on a number that each row has."""

from dataclasses import replace
from typing import NamedTuple

from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._base.errors import InputError
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.counts import Counts
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import HopelessTargetsError
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.rows import Rows


class TargetCut(NamedTuple):
    """A cut, the basis of the other figures' bounds on the rows that chose it, and the bounds of its targets."""

    cut: Segments
    basis: Basis
    targets: dict[str, float]


def on_scores(options: Options) -> Options:
    """The options for one cut on such numbers, which have the margins in them already."""
    return replace(options, direction="higher", max_cuts=1, margin=Margin(), holdout=None)


def best_cut(scores: Rows, options: Options) -> Segments:
    return segments_of(fit_source(ArraySource(scores), on_scores(options)).rule)


def cut_on_held_out(scores: Rows, options: Options) -> TargetCut:
    """The cut is chosen on these rows, so the other figures have the bounds of one cut, and not a hold-out's."""
    own = on_scores(options)
    try:
        found = fit_source(ArraySource(scores), own)
    except InputError as error:
        hope = "" if isinstance(error, HopelessTargetsError) else ", so a greater holdout may help"
        raise InputError(f"{error} These are only the rows that were held out{hope}.") from None
    cut = segments_of(found.rule)
    met = {
        measure.name: figure.bound
        for measure, figure in found.certificate._figures()
        if figure.basis == Target.name and figure.bound is not None
    }
    return TargetCut(cut, Search.of_rule(cut, own.terms, Counts(*[0] * 7), None), met)
