"""Slow, plain twins of the kernels. Nothing here comes from the package. Labels are 0 and 1."""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, count, pairwise, product
from statistics import mean, variance

SHAPES = {"higher": (1, 0), "lower": (1, 1), "inside": (2, 0), "outside": (2, 1)}


def label(value, cuts, first, equal=None):
    equal = equal or ["below"] * len(cuts)
    passed = sum(
        value > cut or (value == cut and side == "above") for cut, side in zip(cuts, equal, strict=True)
    )
    return (first + passed) % 2


def is_width_error(value, truth, cuts, first, margin, equal=None):
    near = bool(margin) and any(abs(value - cut) < margin for cut in cuts)
    return label(value, cuts, first, equal) != truth or near


def counts(x, y, cuts, first, margin=0, equal=None):
    calls = [(label(value, cuts, first, equal), truth) for value, truth in zip(x, y, strict=True)]
    lost = [t for v, t in zip(x, y, strict=True) if is_width_error(v, t, cuts, first, margin, equal)]
    table = {"tp": (1, 1), "fp": (1, 0), "fn": (0, 1), "tn": (0, 0)}
    return {name: calls.count(call) for name, call in table.items()} | {
        "width_fp": lost.count(0),
        "width_fn": lost.count(1),
    }


def tally(x, y):
    rows = list(zip(x, y, strict=True))
    return [(value, rows.count((value, 0)), rows.count((value, 1))) for value in sorted(set(x))]


def balanced(y, weights):
    """The weights after each class is scaled to weigh 1."""
    total = [
        sum(Fraction(w) for w, truth in zip(weights, y, strict=True) if truth == side) for side in (0, 1)
    ]
    return [Fraction(w) / total[truth] for w, truth in zip(weights, y, strict=True)]


def loss(x, y, weights, cuts, first, margin=0):
    rows = zip(x, y, weights, strict=True)
    return sum(Fraction(w) for value, truth, w in rows if is_width_error(value, truth, cuts, first, margin))


def narrowest_gap(x, y, cuts, first, margin):
    """The least distance between the nearest values on the two sides of a cut; with a margin, kept values."""
    kept = [
        v for v, t in zip(x, y, strict=True) if not (margin and is_width_error(v, t, cuts, first, margin))
    ]
    gaps = [
        min((v for v in kept if v > cut), default=math.inf)
        - max((v for v in kept if v <= cut), default=-math.inf)
        for cut in cuts
    ]
    return min(gaps, default=math.inf)


def rules(x, max_cuts, direction=None, margin=0):
    """Every rule worth trying: a cut can be slid down until it is the margin above some value."""
    places = [value + margin if margin else value for value in sorted(set(x))[:-1]]
    for size in range(max_cuts + 1):
        for first in (0, 1):
            if direction is None or size < SHAPES[direction][0] or (size, first) == SHAPES[direction]:
                yield from ((cuts, first) for cuts in combinations(places, size))


def standing(x, y, weights, cuts, first, margin=0):
    """What min-error minimises, in order."""
    return loss(x, y, weights, cuts, first, margin), len(cuts), -narrowest_gap(x, y, cuts, first, margin)


def best_standing(x, y, weights, max_cuts, direction=None, margin=0):
    return min(standing(x, y, weights, *rule, margin) for rule in rules(x, max_cuts, direction, margin))


def max_width_gaps(x, y):
    ordered = sorted(set(zip(x, y, strict=True)))
    return [(a, b) for (a, below), (b, above) in pairwise(ordered) if below != above]


def auto_cut_count(x, y, weights, max_cuts):
    weights, unit = _scaled(weights)
    least = [float(min(loss(x, y, weights, *rule) for rule in rules(x, k))) for k in range(max_cuts + 1)]
    scores = [e + max(k, 1) * (math.sqrt(unit * e) + unit) for k, e in enumerate(least)]
    return next(k for k, score in enumerate(scores) if score <= min(scores) + 1e-9)


def centred_gaps(x, y, weights, cuts, first, margin=0):
    """Steps 3 and 4 of the default learner, from the best rule with its number of cuts."""
    weights, unit = _scaled(weights)
    rows, gaps, start = list(zip(x, y, weights, strict=True)), [], -math.inf
    kept = [v for v, t, _ in rows if not (margin and is_width_error(v, t, cuts, first, margin))]
    for index, cut in enumerate(cuts):
        stop = max(v for v in kept if v <= cuts[index + 1]) if index + 1 < len(cuts) else math.inf
        near = [row for row in rows if start <= row[0] <= stop]
        below = (first + index) % 2
        choices = _nearest_pairs({v for v, _, _ in near}, margin)
        errors = [float(loss(*zip(*near, strict=True), [(a + b) / 2], below, margin)) for a, b in choices]
        least = min(errors)
        gap = max(v for v in kept if v <= cut), min(v for v in kept if v > cut)
        if float(loss(*zip(*near, strict=True), [cut], below, margin)) > 0:
            heat = unit * (max(least, 1e-12) / unit) ** (1 / 3)
            pulls = {
                (a, b): math.exp((least - e) / heat) * float(sum(w for v, _, w in near if v in (a, b)))
                for (a, b), e in zip(choices, errors, strict=True)
                if e - least <= 14 * heat
            }
            mean = _clipped_mean([(a + b) / 2 for a, b in pulls], list(pulls.values()))
            gap = min(pulls, key=lambda pair: max(pair[0] + margin - mean, mean - pair[1] + margin, 0))
        gaps.append(gap)
        start = gap[1]
    return gaps


def _nearest_pairs(values, margin):
    pairs = [(a, b) for a, b in combinations(sorted(values), 2) if b - a >= 2 * margin]
    return sorted(p for p in pairs if not any(q != p and p[0] <= q[0] and q[1] <= p[1] for q in pairs))


def _clipped_mean(points, weights):
    def quantile(level):
        return next(p for i, p in enumerate(points) if sum(weights[: i + 1]) >= level * sum(weights))

    low, high = quantile(0.05), quantile(0.95)
    return sum(min(max(p, low), high) * w for p, w in zip(points, weights, strict=True)) / sum(weights)


def _scaled(weights):
    weights = [Fraction(w) * len(weights) / sum(map(Fraction, weights)) for w in weights]
    return weights, float(sum(w * w for w in weights) / len(weights))


def binomial_tail(errors, rows, p):
    return sum(math.comb(rows, k) * p**k * (1 - p) ** (rows - k) for k in range(errors + 1))


def upper_limit(errors, rows, alpha):
    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if binomial_tail(errors, rows, middle) >= alpha else (low, middle)
    return low


def cuts_share(cuts):
    return 0.1 if cuts == 0 else 0.9 / (cuts * (cuts + 1))


def listed_events(cells, cuts, shifted=False):
    """The search bound's list: a first label and a cell for each cut. With a margin, two grids take turns."""
    step = 2 if shifted else 1
    return [
        (first, places)
        for first in (0, 1)
        for places in product(range(cells), repeat=cuts)
        if all(places[index - step] <= places[index] for index in range(step, cuts))
    ]


def event_count(cells, cuts, shifted=False):
    """The length of that list, where it is too long to write out."""
    if shifted:
        return event_count(cells, cuts // 2) * event_count(cells, cuts - cuts // 2) // 2
    return 2 * math.comb(cells + cuts - 1, cuts)


def grids(rows, cuts, delta, shifted):
    """For each grid, the level of one event and the mass of the cells that hold cuts."""
    sizes = [(math.ceil(16 * math.sqrt(rows)), 3 / 4), (rows, 1 / 4)] if cuts else [(1, 1)]
    return [
        (weight * delta * cuts_share(cuts) / event_count(cells, cuts, shifted), cuts / cells)
        for cells, weight in sizes
    ]


def search_bound(errors, rows, cuts, delta, shifted=False):
    limits = [upper_limit(errors, rows, level) + slack for level, slack in grids(rows, cuts, delta, shifted)]
    return min(1, *limits)


def predictive_bound(right, wrong, rows, cuts, delta, shifted=False):
    flagged = 1 - search_bound(rows - right - wrong, rows, cuts, delta / 10, shifted)
    if flagged <= 0:
        return 0
    choices = grids(rows, cuts, 0.9 * delta, shifted)
    return max(
        0, *(1 - upper_limit(wrong, right + wrong, level) - slack / flagged for level, slack in choices)
    )


def first_crossings(limits):
    """The sum in the theorem on one cut: over e, the chance of e rows below b(e - 1) and the rest above b(e)."""
    rows, before = len(limits), [0, *limits]
    return sum(math.comb(rows, e) * before[e] ** e * (1 - limits[e]) ** (rows - e) for e in range(rows))


def one_cut_bounds(rows, delta):
    """The limit for each number of errors below `rows`."""

    def boundary(z):
        angles = (math.asin(math.sqrt((e + 1) / (rows + 1))) + z / (2 * math.sqrt(rows)) for e in range(rows))
        return [math.sin(min(math.pi / 2, angle)) ** 2 for angle in angles]

    low, high = 0.0, math.pi * math.sqrt(rows)
    for _ in range(60):
        middle = (low + high) / 2
        too_low = first_crossings(boundary(middle)) > delta * cuts_share(1) / 2
        low, high = (middle, high) if too_low else (low, middle)
    return boundary(high)


def target_bound(rows, target, delta):
    """The limit reported for a sensitivity or specificity target: the lowest that still meets it."""
    return min(bound for e in range(rows) if (bound := 1 - upper_limit(e, rows, delta)) >= target)


def at_prevalence(sensitivity, specificity, prevalence):
    tp, fn = prevalence * sensitivity, prevalence * (1 - sensitivity)
    tn, fp = (1 - prevalence) * specificity, (1 - prevalence) * (1 - specificity)
    return {"error": fp + fn, "ppv": tp / (tp + fp), "npv": tn / (tn + fn)}


def ratios(sensitivity, specificity, prevalence):
    tp, fp = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    return {
        "lr_positive": sensitivity / (1 - specificity),
        "lr_negative": (1 - sensitivity) / specificity,
        "youden": sensitivity + specificity - 1,
        "f1": 2 * tp / (tp + fp + prevalence),
    }


def log_evidence(shifts, log_weights, kept, of_kept, lost, of_lost):
    """A mixture's logarithm as a function of y, from whole binomial coefficients. A count of -1 has no factor."""
    terms = []
    for k, log_weight in zip(map(int, shifts), log_weights, strict=True):
        above = (math.comb(int(n) + more, k) if n >= 0 else 1 for n, more in ((kept, 0), (of_lost, k)))
        below = (math.comb(int(n) + more, k) if n >= 0 else 1 for n, more in ((of_kept, 0), (lost, k)))
        if product_above := math.prod(above):
            terms.append((k, float(log_weight) + math.log(product_above) - math.log(math.prod(below))))

    def at(y):
        logs = [term + k * y for k, term in terms]
        top = max(logs, default=-math.inf)
        return top + math.log(sum(math.exp(one - top) for one in logs)) if logs else top

    return at


def solve(mixture, evidence):
    at, low, high = log_evidence(*mixture), -60.0, 60.0
    if at(high) < evidence:
        return math.inf
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if at(middle) < evidence else (low, middle)
    return high


def worst_loss(kept, lost, cases, points=2000):
    """The greatest (u a + v b) / (1 + z b) on a grid of error rates whose evidence is below the case's room."""
    rates = [math.sin(math.pi / 2 * (step + 0.5) / points) ** 2 for step in range(points)]
    at_k, at_l = log_evidence(*kept), log_evidence(*lost)
    k_logs, l_logs = [at_k(-math.log1p(-a)) for a in rates], [at_l(math.log(b)) for b in rates]
    return max(
        (
            (u * rates[allowed - 1] + v * b) / (1 + z * b)
            for u, v, room, z in cases
            for b, l_log in zip(rates, l_logs, strict=True)
            if (allowed := bisect_left(k_logs, room - l_log))
        ),
        default=0.0,
    )


def walk_starts(rows, target, delta):
    """The level of each starting rank."""

    def least(level):
        return next(rank for rank in count(1) if target**rank <= level)

    first = least(0.45 * delta)
    if rows < 8 * first:
        return {least(delta): delta} if least(delta) < rows else {}
    second = min(math.floor(3.5 * first), rows // 3)
    main = [step for step in range(60) if second * 2**step <= rows / 3]
    spare = [step for step in range(60) if math.floor(0.95 * rows / 1.25**step) > first]
    levels = {first: 0.45 * delta}
    for step in main:
        levels[second * 2**step] = 0.5 * delta * 0.75**step / sum(0.75**one for one in main)
    for step in spare:
        rank = math.floor(0.95 * rows / 1.25**step)
        levels[rank] = levels.get(rank, 0) + 0.05 * delta / (step + 1) / sum(1 / (one + 1) for one in spare)
    return levels


def passing_ranks(right, target, delta):
    """The walk, one rank at a time. `right` says whether each row, from the top, is a right call."""
    starts, level, passed = walk_starts(len(right), target, delta), 0, []
    for rank in range(1, len(right)):
        p_value = binomial_tail(rank - sum(right[:rank]), rank, 1 - target)
        if level and p_value <= level:
            passed.append(rank)
            level += starts.get(rank, 0)
        else:
            level = starts[rank] if rank in starts and p_value <= starts[rank] else 0
    return passed


def ppv_losses(x, y, target, delta, margin=0):
    """The (positives, negatives) lost by the best cut that passes, if higher values are positive and none tie."""
    rows = sorted(((v - margin if t else v + margin, t) for v, t in zip(x, y, strict=True)), reverse=True)
    passed = passing_ranks([t for _, t in rows], target, delta)
    tried = (counts(x, y, cuts, first, margin) for cuts, first in rules(x, 1, "higher", margin) if cuts)
    losses = ((one["width_fn"], one["width_fp"]) for one in tried)
    return min(((fn, fp) for fn, fp in losses if sum(y) - fn + fp in passed), default=None)


def range_limit(errors, rows, delta, between):
    """For a target on the class between two cuts, or on the class beyond them."""
    if between:
        return upper_limit(errors + 1, rows, delta / (errors + 1))
    return upper_limit(errors, rows, delta / (rows + 1))


def range_losses(x, y, direction, allowed, margin=0):
    """The (negatives, positives) lost by each range that loses no more than is allowed.

    A range has both its limits only if some row is surely right in each of its three parts.
    """

    def parts(cuts, first):
        right = [v for v, t in zip(x, y, strict=True) if not is_width_error(v, t, cuts, first, margin)]
        return {sum(value > cut for cut in cuts) for value in right}

    tried = (counts(x, y, *rule, margin) for rule in rules(x, 2, direction, margin) if len(parts(*rule)) == 3)
    losses = {(one["width_fp"], one["width_fn"]) for one in tried}
    return [lost for lost in losses if lost[0] <= allowed[0] and lost[1] <= allowed[1]]


def delong(x, y):
    """The AUC and its variance, from every pair of a positive and a negative."""
    negatives, positives = ([v for v, t in zip(x, y, strict=True) if t == side] for side in (0, 1))
    wins = [[(p > n) + (p == n) / 2 for n in negatives] for p in positives]
    by_positive, by_negative = list(map(mean, wins)), list(map(mean, zip(*wins, strict=True)))
    return mean(by_positive), variance(by_positive) / len(positives) + variance(by_negative) / len(negatives)


def ramp(place, centre, softness):
    """How far a row meets "above the centre", if its rank is shaken evenly by up to `softness`."""
    return min(max(0.5 + (place - centre) / (2 * softness), 0), 1) if softness else float(place > centre)


def term_degrees(values, side, gap, missing, softness=0):
    """How far each row is above (side 0) or below (1) a gap between distinct values. Gap -1 has no values."""
    known = [value for value in values if value is not None]
    place = {one: (sum(other < one for other in known) + known.count(one) / 2) / len(known) for one in known}
    if gap < 0:
        return [float(missing and value is None) for value in values]
    centre = mean(sorted(place.values())[gap : gap + 2])
    return [
        missing if value is None else abs(side - ramp(place[value], centre, softness)) for value in values
    ]


def column_terms(values):
    """Every (side, gap, missing) on a column."""
    gaps = range(len(set(values) - {None}) - 1)
    alone = [(0, -1, True), (1, -1, True)] if None in values else []
    return [*product((0, 1), gaps, (False, True)), *alone]


@cache
def chance_of_at_least(degrees, at_least):
    return sum(
        math.prod(degree if held else 1 - degree for degree, held in zip(degrees, which, strict=True))
        for which in product((0, 1), repeat=len(degrees))
        if sum(which) >= at_least
    )


def panel_loss(degrees, at_least, costs):
    """`degrees` has a list for each condition. A negative cost is the price of leaving that row unflagged."""
    flagged = [chance_of_at_least(row[1:], at_least) for row in zip(costs, *degrees, strict=True)]
    return sum(cost * chance - min(cost, 0) for cost, chance in zip(costs, flagged, strict=True))


def least_panel_loss(table, size, at_least, costs):
    """Of all the panels that use no side of a column twice."""
    terms = [
        ((column, term[0]), term_degrees(values, *term))
        for column, values in enumerate(table)
        for term in column_terms(values)
    ]
    return min(
        panel_loss([degrees for _, degrees in chosen], at_least, costs)
        for chosen in combinations(terms, size)
        if len({key for key, _ in chosen}) == size
    )


def meets(row, condition, shift=0):
    """A condition is the keywords of `Condition`. `shift` moves the reading towards meeting it."""
    if (value := row[condition["feature"]]) is None:
        return condition.get("missing", False)
    return (
        value in condition.get("one_of", ())
        or ("above" in condition and value + shift > condition["above"])
        or ("at_least" in condition and value + shift >= condition["at_least"])
        or ("below" in condition and value - shift < condition["below"])
        or ("at_most" in condition and value - shift <= condition["at_most"])
    )


def panel_call(row, conditions, at_least, shifts=None):
    return int(sum(meets(row, one, (shifts or {}).get(one["feature"], 0)) for one in conditions) >= at_least)


def panel_width(row, conditions, at_least):
    """Cross the nearest cuts, one after another, until the call changes."""

    def distance(one):
        cuts = [one[name] for name in ("above", "at_least", "below", "at_most") if name in one]
        value = row[one["feature"]]
        return abs(value - cuts[0]) / one.get("unit", 1) if cuts and value is not None else math.inf

    call, held = panel_call(row, conditions, at_least), sum(meets(row, one) for one in conditions)
    for one in sorted((one for one in conditions if meets(row, one) == call), key=distance):
        held += -1 if call else 1
        if (held >= at_least) != call:
            return distance(one) * (1 if call else -1)


def betting_bound(wrong, right, alpha, max_weight=1):
    """By bisection on the rate, with a factor for each unit at each stake."""
    scale = min(math.log(-2 * math.log(alpha) / max(len(wrong) / max_weight, 1)) / 2, 1)
    odds = [5 - 0.6 * step for step in range(200) if 5 - 0.6 * step > scale - 3]
    bell = [math.exp(-(((one - scale - math.log(4)) / 1.2) ** 2) / 2) for one in odds]
    weights = [0.9 * one / sum(bell) + 0.1 * (place == 0) for place, one in enumerate(bell)]
    low, high = 0.0, 1.0
    for _ in range(32):
        rate = (low + high) / 2
        gains = [
            good * rate / (1 - rate) - bad for bad, good in zip(wrong, right, strict=True) if bad or good
        ]
        logs = [sum(math.log1p(gain / (1 + math.exp(-one))) for gain in gains) for one in odds]
        wealth = sum(weight * math.exp(min(log, 600)) for weight, log in zip(weights, logs, strict=True))
        low, high = (low, rate) if wealth >= 1 / alpha else (rate, high)
    return high


def betting_bound_of_any_cut(wrong, right, alpha, flagged=1):
    """For the cuts of one direction. A predictive value gives a bound on the share that is `flagged`."""
    grids = (math.ceil(16 * math.sqrt(len(wrong))), 0.75), (len(wrong), 0.25)
    return min(
        betting_bound(wrong, right, alpha * part / cells) + 1 / (cells * flagged) for cells, part in grids
    )


def ep28(values, tail=Fraction(1, 40)):
    """The lower and the upper percentile, each with its 90% interval or None."""
    ranked, n = sorted(values), len(values)

    def at(rank):
        before, after = ranked[math.floor(rank) - 1], ranked[math.ceil(rank) - 1]
        return before + float(rank % 1) * (after - before)

    # at_most[k] is the chance that at most k rows lie below the percentile.
    chances = [math.exp(n * math.log1p(-tail))]
    for k in range(n):
        chances.append(chances[-1] * (n - k) / (k + 1) * float(tail / (1 - tail)))
    at_most = list(accumulate(chances))
    first = sum(chance <= 0.05 for chance in at_most)
    last = 1 + sum(chance < 0.95 for chance in at_most)
    low = (ranked[first - 1], ranked[last - 1]) if first else None
    high = (ranked[n - last], ranked[n - first]) if first else None
    return (at(tail * (n + 1)), low), (at((1 - tail) * (n + 1)), high)
