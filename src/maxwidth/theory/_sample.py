"""Measure a rule on a sample as Anthony and Ratsaby do: its width, width error and regularity, and their bounds."""

import math
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.errors import InputError, real, share
from maxwidth._bounds.width import sharp_bound, theorem_1_epsilon, theorem_3_bound
from maxwidth._columns.domain import Domain, as_typed
from maxwidth._columns.labels import match_classes
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.counts import count_on_tally
from maxwidth._evidence.widths import Widths, best_theorem_2, row_widths
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import Tally


class BestBound(NamedTuple):
    """A bound on the true error, and the width at which it is least. One of 1 or more says nothing."""

    gamma: float
    bound: float


def sample_width(rule: Rule, x: Any, y: Any, *, pos_label: Any = None) -> float:
    """The least y * width over the rows: negative if a row is misclassified, and infinite with no cuts.

    Examples
    --------
    >>> sample_width(Rule([5], False), [1, 3, 8], [0, 0, 1])
    2.0
    """
    return row_widths(*_sample(rule, x, y, pos_label)).least


def width_error(rule: Rule, x: Any, y: Any, gamma: Any, *, pos_label: Any = None) -> Any:
    """The share of rows that are misclassified or nearer than gamma to a cut, for one gamma or for several.

    Examples
    --------
    >>> width_error(Rule([5], False), [1, 3, 8, 9], [0, 0, 1, 1], [0, 2, 3, 5]).tolist()
    [0.0, 0.0, 0.25, 1.0]
    """
    segments, tally, scale = _sample(rule, x, y, pos_label)
    gamma = np.array(gamma, dtype=object)
    margins = (Margin.of(real("gamma", one), "gamma") for one in gamma.flat)
    counts = [count_on_tally(segments, scale, margin, tally) for margin in margins]
    shares = np.reshape([(one.width_fp + one.width_fn) / one.rows for one in counts], np.shape(gamma))
    return shares if shares.ndim else float(shares)


def regularity(rule: Rule, domain: tuple[float, float]) -> float:
    """Half the length of the rule's shortest segment inside the domain: the most gamma-regular that it is.

    Examples
    --------
    >>> regularity(Rule([2, 3], False), (0, 10))
    0.5
    """
    return float(_regularity(number_segments(rule), number_domain(domain)))


def best_bounds(
    rule: Rule, x: Any, y: Any, domain: tuple[float, float], delta: float = 0.05, *, pos_label: Any = None
) -> dict[str, BestBound | None]:
    """Each theorem's bound on the rule's true error, at the gamma that makes it least.

    The theorems hold for every gamma at once, so that choice is free. The keys are "theorem_1" to "theorem_4"
    and "sharp". A theorem whose condition fails gives None: Theorem 1 needs a positive regularity, and
    Theorems 3 and 4, which are one formula, need a positive sample width.

    Examples
    --------
    >>> found = best_bounds(Rule([0.5], False), [0.25, 0.75] * 500, [0, 1] * 500, (0, 1))
    >>> found["theorem_3"].gamma, round(found["theorem_3"].bound, 3)
    (0.25, 0.033)
    """
    segments, tally, scale = _sample(rule, x, y, pos_label)
    ends = number_domain(domain)
    delta = share("delta", delta)
    ends.check(tally.low[0], tally.high[-1], scale)
    widths = row_widths(segments, tally, scale)
    length = float(ends.length)
    rows = tally.rows
    regular = perfect = None
    if gamma := _regularity(segments, ends):
        counts = count_on_tally(segments, scale, Margin(), tally)
        epsilon = theorem_1_epsilon(rows, math.floor((ends.length / gamma + 2) / 4), delta)
        regular = BestBound(float(gamma), (counts.fp + counts.fn) / rows + epsilon)
    if widths.least > 0:
        perfect = BestBound(min(widths.least, length), theorem_3_bound(rows, length / widths.least, delta))
    return {
        "theorem_1": regular,
        "theorem_2": BestBound(*best_theorem_2(widths, length, delta)),
        "theorem_3": perfect,
        "theorem_4": perfect,
        "sharp": _best_sharp(widths, ends.length, delta),
    }


def number_segments(rule: Rule) -> Segments:
    return _of_numbers(segments_of(rule), "The rule")


def number_domain(domain: Any) -> Domain:
    return _of_numbers(Domain.of(domain), "domain")


def _of_numbers(holder: Any, name: str) -> Any:
    if holder.scale.unit:
        raise InputError(
            f"{name} holds {holder.scale.kind}, and theory takes numbers. fit(domain=...) takes both."
        )
    return holder


def _sample(rule: Rule, x: Any, y: Any, pos_label: Any) -> tuple[Segments, Tally, Scale]:
    segments = number_segments(rule)
    rows = read_rows(x, y, partial(match_classes, labels=rule.labels, pos_label=pos_label))
    return segments, sorted_tally(rows), rows.info.scale


def _regularity(segments: Segments, domain: Domain) -> Fraction:
    low, high = domain.exact(domain.low), domain.exact(domain.high)
    cuts = map(as_typed, segments.keys) if segments.scale.is_float else segments.amounts()
    # A cut on an end of the domain leaves a segment of one point there if that point belongs to the far side.
    sides = zip(cuts, segments.equal_above, strict=True)
    inside = [cut for cut, above in sides if low < cut < high or cut == (high if above else low)]
    return min(stop - start for start, stop in pairwise([low, *inside, high])) / 2


def _best_sharp(widths: Widths, length: Fraction, delta: float) -> BestBound:
    """For each number of cells, only the least gamma that gives it is worth trying."""
    gamma, errors = widths.up_to(min(2 * float(length), np.finfo(float).max))
    best = BestBound(float(length), 1.0)
    index = len(gamma) - 1
    while index >= 0:
        cells = math.floor(length / as_typed(gamma[index])) + 1
        if sharp_bound(int(errors[0]), widths.rows, cells, delta) >= best.bound:
            break
        index = min(index, int(np.searchsorted(gamma, float(length / cells), side="right")))
        bound = sharp_bound(int(errors[index]), widths.rows, cells, delta)
        if bound < best.bound:
            best = BestBound(float(gamma[index]), bound)
        index -= 1
    return best
