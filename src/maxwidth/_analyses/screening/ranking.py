"""Rank the fits of several columns by the loss that each guarantees on all the rows."""

from dataclasses import replace

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._fit.options import Options
from maxwidth._fit.sweep import guaranteed_loss, search_basis
from maxwidth._fit.targeting import in_units
from maxwidth._learners.targets import free_class
from maxwidth._rules.cuts import segments_of


def standing(result: Fit) -> tuple[float, ...]:
    """Less is better."""
    segments = segments_of(result.rule)
    tally = result._tally
    options = result._options
    # Weights have no bounds, so they rank by their loss, counted in very many parts.
    weighted = tally.weight is not None and not options.clustered
    units = (
        replace(tally, count=(tally.mass / tally.mass[-1].sum() * 2**30).round())
        if weighted
        else in_units(tally, options)
    )
    if tally.weight is None:
        counts = Counts(*(getattr(result.certificate, name) for name in Counts._fields))
    else:
        counts = count_on_tally(segments, result._scale, options.margin, units)
    basis = (
        HeldOut()
        if result.certificate._is_held_out
        else search_basis(segments, counts, options, lambda: tally)
    )
    unmeasured = [round(rows * counts.rows / tally.rows) for rows in result._unmeasured]
    return standing_on(counts, basis, unmeasured, options)[weighted:]


def standing_on(counts: Counts, basis: Basis, unmeasured: list[int], options: Options) -> tuple[float, ...]:
    return guaranteed_loss(_with_unmeasured(counts, unmeasured, basis, options), basis, options)


def _with_unmeasured(counts: Counts, unmeasured: list[int], basis: Basis, options: Options) -> Counts:
    """Add the (negative, positive) rows that have no value, so that leaving them blank gains a column nothing.

    In each class they are wrong as often as a guess is, or as the rule may be, whichever is worse.
    """
    if not any(unmeasured):
        return counts
    positives = (counts.positives + unmeasured[1]) / (counts.rows + sum(unmeasured))
    share = options.steering_prevalence or positives
    share = share * options.cost_ratio / (1 - share + share * options.cost_ratio)
    guess = (
        (share, 1 - share) if free_class(options.targets) is None else (max(options.targets.values()),) * 2
    )
    fp, fn = (
        round(rows * max(chance, 1 - (basis.bound(FIGURES[name], counts, options.terms) or 0)))
        for name, rows, chance in zip(("specificity", "sensitivity"), unmeasured, guess, strict=True)
    )
    added = Counts(unmeasured[1] - fn, fp, fn, unmeasured[0] - fp, fp, fn, unmeasured[1] - fn)
    return Counts(*(own + more for own, more in zip(counts, added, strict=True)))
