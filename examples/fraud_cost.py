"""Which payments are worth a check, in money. The payments are simulated, since real ones are not published."""

import numpy as np
import polars as pl

import maxwidth as mw

CHECK, CARD_LIMIT = 4.0, 500.0
rng = np.random.default_rng(0)


def payments(size, skill=2.0):
    """A model gives each payment its chance of being a fraud."""
    fraud = rng.random(size) < 0.04
    chance = 1 / (1 + 24 * np.exp(2 - 2 * rng.normal(skill * fraud)))
    amount = np.minimum(rng.lognormal(4.3, 1, size), CARD_LIMIT).round(2)
    return pl.DataFrame({"chance": chance, "at_risk": chance * amount, "lost": fraud * amount})


known = payments(60_000)
costs = {"if_flagged": CHECK, "if_cleared": "lost", "cap": CARD_LIMIT}
by_chance = mw.least_cost(known, feature="chance", **costs)
# A large payment is worth a check at a lower chance, so cut the expected loss instead.
result = mw.least_cost(known, feature="at_risk", **costs)
print(result, end="\n\n")
print(f"A cut on the chance alone would cost {by_chance.cost.observed:.2f} a payment.", end="\n\n")

# Later, the frauds learn to look like the rest.
later = pl.concat(
    payments(30_000, skill).with_columns(month=month) for month, skill in enumerate([2, 2, 0.5, 0.5], 1)
)
seen = mw.watch(result, later, batch="month")
print(seen)
