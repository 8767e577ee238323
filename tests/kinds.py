"""A rule of each kind, with awkward names, and rows on and beside its cuts."""

import itertools
import math

import polars as pl

import maxwidth as mw

X, SITE = "a\"b'); -- `c` [d] \\", "the 'site'"
LABELS = ("=1+1 'no' %s", 'yes" \\ ${x} 日本')
GROUPS = ["north", "North", "o'h\\", "new", None]


def cut(at, **more):
    return mw.Rule([at], False, LABELS, X, missing_codes=[-999], **more)


RULES = {
    "cuts": mw.Rule([0.1, 7], True, LABELS, X, ["above", "below"], missing_codes=[-999, 99.9]),
    "bands": mw.Bands(
        [0.1, 7], ["@high", "middle", "low's"], X, ["below", "above"], ["low's", "middle", "@high"], [-999]
    ),
    "by_group": mw.GroupRule(
        {"north": cut(0.1), "o'h\\": cut(7, equal=["above"]), None: cut(-2)}, cut(3), SITE
    ),
    "panel": mw.Panel(
        [
            mw.Condition(X, above=0.1, unit=2),
            mw.Condition(X, below=7, missing=True),
            mw.Condition(SITE, one_of=["north", "o'h\\"], others=["new"], missing=True),
        ],
        2,
        LABELS,
        [-999],
    ),
}
ITEMS = [
    mw.Item(X, [3, -2, 1], cuts=[0.1, 7], equal=["above", "below"], unit=2),
    mw.Item(SITE, {"north": -1, "o'h\\": 2}, missing=4, otherwise=1, others=["new"]),
]
# The kinds that give a risk.
RISK_RULES = {
    "score": mw.Score(ITEMS, 2, LABELS, [-999], risks={total: (total + 4) / 16 for total in range(-3, 8)}),
    "score with no cut": mw.Score(
        [mw.Item(X, [-4], missing=-1), mw.Item(SITE, {"new": -2})], -3, LABELS, [-999], bands=[-3]
    ),
    "empty score": mw.Score([], 0, LABELS, risks={0: 0.25}),
    "falling risks": mw.RiskRule(
        [0.1, 7],
        ["@high", "middle", "low's"],
        X,
        ["below", "above"],
        ["low's", "middle", "@high"],
        [-999],
        if_missing="=blank's",
        risks=[0.125, 0.25, 0.5, None],
    ),
    "no band for blanks": mw.RiskRule([3], [1, 2], X, missing_codes=[-999], risks=[0.25, 0.75]),
    "one band": mw.RiskRule([], ["A"], X, if_missing="missing"),
}
VALUES = [math.nextafter(at, side) for at in (0.1, 7.0, 3.0) for side in (-math.inf, at, math.inf)]
ROWS = pl.DataFrame(
    list(itertools.product([*VALUES, -999.0, 99.9, -5.0, None], GROUPS)),
    {X: pl.Float64, SITE: pl.String},
    orient="row",
).with_row_index("place")


def predicted(rule, rows=ROWS):
    return rule.predict(columns_for(rule, rows), missing=None).tolist()


def columns_for(rule, rows=ROWS):
    return rows[rule.feature] if isinstance(rule, mw.Rule | mw.Bands) else rows


def totals(score, rows=ROWS):
    return [None if math.isnan(total) else int(total) for total in score.points(rows)]


# Each rule, the options of its export, and what that must give for the ROWS.
DEPLOYED = {name: (rule, {}, predicted(rule)) for name, rule in (RULES | RISK_RULES).items()} | {
    f"points of {name}": (rule, {"points": True}, totals(rule))
    for name, rule in RISK_RULES.items()
    if isinstance(rule, mw.Score)
}
