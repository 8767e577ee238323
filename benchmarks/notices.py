"""How often each notice fires on samples of sound real columns, under the usual requests."""

import re
from collections import Counter
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

import maxwidth as mw
from common import print_table, real_columns
from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._columns.labels import name_classes
from maxwidth._fit.options import read_options
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.rows import read_rows

SIZES, SHARES, REPEATS = (100, 300, 1000), (0.5, 0.1), 15
GOOD_AUC = 0.8
WEAK = "The guarantee is no better"
KINDS = {
    WEAK: r"guarantee.* is no better than",
    "No cut does better": r"^No cut does",
    "The rule is a range, or has more cuts": r"^The rule (is a range|has \d+ cuts)",
    "A range fits clearly better": r"^A range fits",
    "The margin moved the cuts": r"^The margin moved",
    "A target takes the last cut": r"takes the last cut",
    "Codes for missing values": r"apart from the others",
}


class Study(NamedTuple):
    request: str
    rows: int
    share: float
    kinds: set[str]


def is_good(x, y):
    auc = roc_auc_score(y, x)
    return max(auc, 1 - auc) >= GOOD_AUC


def requests(x, y):
    """For each request, a function from a sample to its result. The margin and the given rule come from the column."""
    low, high = np.quantile(x, [0.25, 0.75])
    rule, plain = mw.fit(x, y).rule, read_options(False)
    choose = partial(name_classes, pos_label=1)

    def fit(**options):
        return lambda x, y: mw.fit(x, y, **options)

    return {
        "Default": fit(),
        "Error": fit(objective="error"),
        "Cost ratio": fit(cost_ratio=5),
        "Prevalence": fit(prevalence=0.05),
        "One cut": fit(max_cuts=1),
        "Target": fit(min_specificity=0.9),
        # Most other samples cannot reach it, and a refusal takes as long as ten fits.
        **({"PPV target": fit(min_ppv=0.6)} if is_good(x, y) else {}),
        "Observed target": fit(min_sensitivity=0.9, observed_targets=True),
        "Margin": fit(margin=(high - low) / 20),
        "Given rule": lambda x, y: evaluate(rule, ArraySource(read_rows(x, y, choose)), plain),
    }


def kind_of(notice):
    return next((kind for kind, pattern in KINDS.items() if re.search(pattern, notice)), "Other")


def samples(x, y, rng, repeats=REPEATS):
    """The column is the population, so its rows are drawn with replacement."""
    for rows, share, _ in product(SIZES, SHARES, range(repeats)):
        positives = round(rows * share)
        sample = np.append(rng.choice(x[y == 0], rows - positives), rng.choice(x[y == 1], positives))
        yield share, sample, (np.arange(rows) >= rows - positives).astype(np.int64)


def studies(x, y, rng, repeats=REPEATS):
    """A request that is refused, as a target out of reach is, gives no study."""
    asked = requests(x, y)
    for share, sample, labels in samples(x, y, rng, repeats):
        for request, run in asked.items():
            try:
                notices = run(sample, labels).notices
            except mw.InputError:
                continue
            yield Study(request, len(sample), share, set(map(kind_of, notices)))


def called_uneven(x, y, rng):
    """Whether missing values are said to favour a class, when a tenth go missing at random."""
    for _, sample, labels in samples(x, y, rng):
        blanked = np.where(rng.random(len(sample)) < 0.1, np.nan, sample)
        yield "much commoner" in " ".join(mw.fit(blanked, labels, max_cuts=0).notices)


def rate(found, kind=None):
    """The share of the studies with this kind of notice, or with any."""
    fired = [kind in study.kinds if kind else bool(study.kinds) for study in found]
    return "-" if not fired else "<1%" if 0 < np.mean(fired) < 0.005 else f"{np.mean(fired):.0%}"


def by_request(found, names, kind=None):
    return [rate([study for study in found if study.request == name], kind) for name in names]


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    every, good, noise, uneven, good_columns = [], [], [], [], []
    for name, x, y in real_columns():
        every += (found := list(studies(x, y, rng)))
        noise += studies(x, rng.permutation(y), rng, repeats=2)
        uneven += called_uneven(x, y, rng)
        if is_good(x, y):
            good += found
            good_columns.append(name)
    names = list(dict.fromkeys(study.request for study in every))
    print(f"Good columns: {', '.join(good_columns)}\n")
    for title, found in (("All columns", every), ("Good columns", good)):
        counts = Counter(study.request for study in found)
        print_table(
            [title, *names, "All"],
            [
                *((kind, *by_request(found, names, kind), rate(found, kind)) for kind in (*KINDS, "Other")),
                ("Any notice", *by_request(found, names), rate(found)),
                ("Studies", *(counts[name] for name in names), len(found)),
            ],
        )
    cells = {
        f"{rows:,} rows, {share:.0%} positive": [
            one for one in good if (one.rows, one.share) == (rows, share)
        ]
        for share, rows in product(SHARES, SIZES)
    }
    print_table(
        [f"{WEAK}, on good columns", *names],
        [(cell, *by_request(found, names, WEAK)) for cell, found in cells.items()],
    )
    print_table(
        ["With the labels shuffled", *names],
        [(WEAK, *by_request(noise, names, WEAK)), ("Any notice", *by_request(noise, names))],
    )
    print(f"Values missing at random were called uneven in {np.mean(uneven):.1%} of {len(uneven):,} samples.")
