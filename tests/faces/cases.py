"""One study, and every analysis of it: as a command, and as a call that takes the table in any form."""

import numpy as np
import polars as pl

import maxwidth as mw


def study(seed=0, rows=600):
    rng = np.random.default_rng(seed)
    stage = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
    return pl.DataFrame(
        {
            "level": np.round(rng.normal(2.0 * stage, 1), 2),
            "other": np.round(rng.normal(0.8 * stage, 1), 2),
            "site": rng.choice(["north", "south"], rows),
            "month": np.sort(rng.integers(1, 4, rows)),
            "stage": np.array(["none", "mild", "severe"])[stage],
            "ill": np.where(stage > 0, "yes", "no"),
            "span": np.round(rng.exponential(20 / (1 + stage)), 1),
        }
    )


ONE = {"feature": "level", "label": "ill"}
ZONE = {"min_sensitivity": 0.95, "min_specificity": 0.95}
ORDER = ["none", "mild", "severe"]
BOTH = ["level", "other"]


def write_files():
    """Into the working folder."""
    study().write_csv("study.csv")
    earlier = study(1)
    mw.fit_table(earlier, **ONE, margin=0.05).save("rule.json")
    mw.grade(earlier, feature="level", label="stage", order=ORDER).save("bands.json")
    mw.fit_by(earlier, **ONE, by="site").save("groups.json")
    mw.fit_panel(earlier, label="ill", features=BOTH).save("panel.json")
    mw.fit_score(earlier, label="ill", features=BOTH).save("score.json")
    mw.risk_bands(earlier, **ONE).save("risks.json")
    mw.abstain(earlier, **ONE, max_error=0.2, by="site").save("accept.json")
    mw.least_cost(earlier, 10, "span", feature="level", cap=500).save("cost.json")


FIT = "fit study.csv --label ill --feature level"
# By name: the command, if there is one, and the same as a function of the table.
CASES = {
    "fit": (FIT, lambda table: mw.fit_table(table, **ONE)),
    "fit with no hold-out": (f"{FIT} --holdout 0", lambda table: mw.fit_table(table, **ONE, holdout=0)),
    "fit with a margin by name": (
        f"{FIT} --margin level=0.1 --min-precision 0.8",
        lambda table: mw.fit_table(table, **ONE, margin={"level": 0.1}, min_precision=0.8),
    ),
    "fit with several positives": (
        "fit study.csv --label stage --feature level --positive mild --positive severe",
        lambda table: mw.fit_table(table, feature="level", label="stage", pos_label=["mild", "severe"]),
    ),
    "fit with further questions": (
        f"{FIT} --by site --joint --repeats 5 --partial-specificity 0.8 1",
        lambda table: mw.fit_table(
            table, **ONE, by="site", joint=True, repeats=5, partial_specificity=(0.8, 1)
        ),
    ),
    "screen": ("fit study.csv --label ill", lambda table: mw.screen(table, label="ill")),
    "screen and compare": (
        f"{FIT} --feature other --by site --repeats 3",
        lambda table: mw.screen(table, label="ill", features=BOTH, compare=True, by="site", repeats=3),
    ),
    "grey zone": (
        f"{FIT} --grey-zone --min-sensitivity 0.95 --min-specificity 0.95 --repeats 3",
        lambda table: mw.grey_zone(table, **ONE, **ZONE, repeats=3),
    ),
    "grade": (
        "grade study.csv --label stage --feature level --order none --order mild --order severe",
        lambda table: mw.grade(table, feature="level", label="stage", order=ORDER),
    ),
    "limits": (
        "limits study.csv --feature level --coverage 0.9",
        lambda table: mw.limits(table, feature="level", coverage=0.9),
    ),
    "panel": (
        "panel study.csv --label ill --feature level --feature other --holdout 0 --repeats 2",
        lambda table: mw.fit_panel(table, label="ill", features=BOTH, holdout=0, repeats=2),
    ),
    "score": (
        "score study.csv --label ill --feature level --feature site --max-points 8 --direction level=higher",
        lambda table: mw.fit_score(
            table, label="ill", features=["level", "site"], max_points=8, direction={"level": "higher"}
        ),
    ),
    "bands": (
        "bands study.csv --label ill --feature level --max-bands 3 --holdout 0",
        lambda table: mw.risk_bands(table, **ONE, max_bands=3, holdout=0),
    ),
    "certify a score": (
        "certify study.csv --rule score.json --held-out",
        lambda table: mw.certify("score.json", table, held_out=True),
    ),
    "certify risk bands": (
        "certify study.csv --rule risks.json",
        lambda table: mw.certify("risks.json", table),
    ),
    "survival": (
        "survival study.csv --time span --event ill --feature level --feature other --adjust site --horizon 5 "
        "--repeats 99",
        lambda table: mw.fit_survival(
            table, time="span", event="ill", features=BOTH, adjust=["site"], horizon=5, repeats=99
        ),
    ),
    "fit a weighted sample": (
        f"{FIT} --sampling-weight month --max-weight 3 --min-sensitivity 0.8",
        lambda table: mw.fit_table(table, **ONE, sampling_weight="month", max_weight=3, min_sensitivity=0.8),
    ),
    "grey zone by predictive values": (
        f"{FIT} --grey-zone --min-ppv 0.95 --min-npv 0.9",
        lambda table: mw.grey_zone(table, **ONE, min_ppv=0.95, min_npv=0.9),
    ),
    "abstain": (
        "abstain study.csv --score level --correct ill --max-error 0.1 --by site",
        lambda table: mw.abstain(table, **ONE, max_error=0.1, by="site"),
    ),
    "cost": (
        "cost study.csv --feature level --if-flagged 10 --if-cleared span --cap 500",
        lambda table: mw.least_cost(table, 10, "span", feature="level", cap=500),
    ),
    "certify an abstention": (
        "certify study.csv --rule accept.json",
        lambda table: mw.certify("accept.json", table),
    ),
    "certify a cost": (
        "certify study.csv --rule cost.json --held-out",
        lambda table: mw.certify("cost.json", table, held_out=True),
    ),
    "watch an abstention": (
        "watch accept.json study.csv --label ill --batch month",
        lambda table: mw.watch("accept.json", table, label="ill", batch="month"),
    ),
    "watch a cost": (
        "watch cost.json study.csv --batch month",
        lambda table: mw.watch("cost.json", table, batch="month"),
    ),
    "certify on survival": (
        "certify study.csv --rule rule.json --time span --event ill --held-out",
        lambda table: mw.certify("rule.json", table, time="span", event="ill", held_out=True),
    ),
    "certify": (
        "certify study.csv --rule rule.json --by site --partial-sensitivity 0.8 1",
        lambda table: mw.certify("rule.json", table, by="site", partial_sensitivity=(0.8, 1)),
    ),
    "certify bands": (
        "certify study.csv --rule bands.json --held-out",
        lambda table: mw.certify("bands.json", table, held_out=True),
    ),
    "certify groups": (
        "certify study.csv --rule groups.json --searched 4 --joint",
        lambda table: mw.certify("groups.json", table, searched=4, joint=True),
    ),
    "certify a panel": ("certify study.csv --rule panel.json", lambda table: mw.certify("panel.json", table)),
    "watch": (
        "watch rule.json study.csv --label ill --batch month --min-precision 0.5",
        lambda table: mw.watch("rule.json", table, label="ill", batch="month", min_precision=0.5),
    ),
    "samples": (
        "samples --min-sensitivity 0.9 --expected 0.95 --prevalence 0.1",
        lambda _: mw.samples(min_sensitivity=0.9, expected=0.95, prevalence=0.1),
    ),
    "fewest rows": (
        "samples --error 0.1 --min-recall 0.9 --width 1 --domain 0 9",
        lambda _: mw.samples(error=0.1, min_recall=0.9, width=1, domain=(0, 9)),
    ),
    "fit_by": (None, lambda table: mw.fit_by(table, **ONE, by="site")),
    "compare": (None, lambda table: mw.compare(table, label="ill", features=BOTH)),
    "stability": (None, lambda table: mw.stability(table, **ONE, repeats=5)),
    "a panel's stability": (None, lambda table: mw.stability(table, label="ill", features=BOTH, repeats=2)),
}

# One case for each class of result. The others differ in their arguments, which need no picture.
DRAWN = [
    "fit with further questions",
    "screen and compare",
    "grey zone",
    "grade",
    "limits",
    "panel",
    "score",
    "bands",
    "survival",
    "abstain",
    "cost",
    "certify",
    "watch",
    "samples",
    "fewest rows",
    "fit_by",
    "compare",
    "stability",
    "a panel's stability",
]

# What a user might call the study's columns: 100 characters each, and one is written from right to left.
_AS_MEASURED = (
    " as it was measured at the first visit, by the second-generation method of the central laboratory"
)
NAMES = {
    "level": f"Tau{_AS_MEASURED}",
    "other": "רמת סוכר בדם",
    "site": f"Hub{_AS_MEASURED}",
    "ill": f"MCI{_AS_MEASURED}",
    "stage": f"CDR{_AS_MEASURED}",
    "span": f"Age{_AS_MEASURED}",
}
