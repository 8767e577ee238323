"""Slow, plain twins of the survival analysis, on lists. They import nothing from the package."""

import math
from statistics import mean, stdev


def log_rank_scores(times, events):
    def hazard(until):
        return sum(
            1 / sum(other >= time for other in times)
            for time, event in zip(times, events, strict=True)
            if event and time <= until
        )

    return [event - hazard(time) for time, event in zip(times, events, strict=True)]


def statistics(values, scores, min_share):
    """At each cut that is allowed, from the lowest up. It is positive if the higher values have the higher scores."""
    rows = [(value, score) for value, score in zip(values, scores, strict=True) if not math.isnan(value)]
    own, found = [score for _, score in rows], {}
    for cut in sorted({value for value, _ in rows}):
        above = [score for value, score in rows if value > cut]
        below = len(rows) - len(above)
        if min(below, len(above)) >= max(1, round(min_share * len(rows), 9)):
            spread = stdev(own) * math.sqrt(below * len(above) / len(rows))
            found[cut] = (sum(above) - len(above) * mean(own)) / spread if spread > 1e-10 else 0.0
    return found


def best_cut(values, scores, min_share, direction):
    """The lowest of the best cuts, and the size of its statistic."""
    size = {None: abs, "higher": lambda one: one, "lower": lambda one: -one}[direction]
    sizes = {cut: size(one) for cut, one in statistics(values, scores, min_share).items()}
    return next((cut, one) for cut, one in sizes.items() if one > max(sizes.values()) - 1e-9)


def shuffle(scores, uniforms):
    """Each score in turn goes to a random place among those so far, and what was there goes to the end."""
    dealt = []
    for score, uniform in zip(scores, uniforms, strict=True):
        dealt.append(score)
        place = int(uniform * len(dealt))
        dealt[place], dealt[-1] = dealt[-1], dealt[place]
    return dealt


def cox_log_likelihood(design, times, events, coefficients):
    """With Efron's ties."""
    risks = [math.exp(sum(x * b for x, b in zip(row, coefficients, strict=True))) for row in design]
    rows, total = list(zip(risks, times, events, strict=True)), 0.0
    for now in set(times):
        tied = [risk for risk, time, event in rows if event and time == now]
        at_risk = sum(risk for risk, time, _ in rows if time >= now)
        for gone, risk in enumerate(tied):
            total += math.log(risk / (at_risk - sum(tied) * gone / len(tied)))
    return total


def survival_bounds(times, events, horizon, level):
    """The lower and the upper bound of docs/proofs/survival.md."""
    rows = list(zip(times, events, strict=True))
    steps = [
        (sum(time >= now for time in times), rows.count((now, True)))
        for now in {time for time, event in rows if event and time <= horizon}
    ]
    known_free = sum(time > horizon or (time == horizon and not event) for time, event in rows)
    distances = {
        k: math.log(k / (4 * math.sqrt(len(rows)))) for k in {round(2 ** (i / 2)) for i in range(40)}
    }
    weights = {
        k: math.exp(-(d**2) / 2) for k, d in distances.items() if k == 1 or (k <= len(rows) and abs(d) < 4)
    }
    enough = sum(weights.values()) / level

    def against_low(share):
        return sum(
            weight * math.prod(math.comb(y - d, k) / math.comb(y, k) for y, d in steps) / share**k
            for k, weight in weights.items()
            if k <= known_free
        )

    def against_high(share):
        return sum(
            weight * math.prod(math.comb(y + k, k) / math.comb(y - d + k, k) for y, d in steps) * share**k
            for k, weight in weights.items()
        )

    return _first(lambda share: against_low(share) < enough), _first(
        lambda share: against_high(share) >= enough
    )


def _first(holds):
    low, high = 0.0, 1.0
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
