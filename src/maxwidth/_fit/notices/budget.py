"""Say when tied values keep a budget from being spent."""

from collections.abc import Iterator

import numpy as np

from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import area_under_curve
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule
from maxwidth._tally.tally import Tally


def budget_notices(
    rule: Rule, certificate: Certificate, tally: Tally, scale: Scale, options: Options
) -> Iterator[Notice]:
    area = area_under_curve(tally, rule.direction or options.direction, options.confidence)
    budget = options.max_flagged
    flagged = (certificate.tp + certificate.fp) / certificate.rows
    if not (budget and area) or len(rule.cuts) > 1 or flagged > budget / 2:
        return
    order = slice(None, None, -1 if area.direction == "higher" else 1)
    shares = tally.sizes()[order] / tally.rows
    cell = min(int(np.searchsorted(shares.cumsum(), flagged + shares.min() / 2)), len(tally) - 1)
    if shares[cell] > budget / 2 and not tally.coarse[order][cell]:
        tied = (
            f"The rule flags {percent(flagged) if flagged else 'no row'}, because the next "
            f"{percent(shares[cell])} of the rows are tied"
        )
        advice = "and a cut cannot split them. Raise the budget, or break the tie with a finer measurement."
        yield Notice(
            "budget_tied",
            f"{tied} at {scale.text(tally.low[order][cell])}, {advice}",
            in_a_report=f"{tied}, {advice}",
        )
