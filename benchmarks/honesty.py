"""Honesty and tightness of the guarantee, on populations whose true figures are known exactly.

Each population is a finite table of probabilities, so a true figure is a sum. The rule is the one with the
fewest errors, which flatters its sample most. Usage: honesty.py [FIGURE.png]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import norm

import maxwidth as mw
from common import print_table, real_columns
from maxwidth import theory

DELTA, DRAWS = 0.05, 200
SIZES = (30, 100, 300, 1000, 3000, 10_000)
FIGURES = ("error", "sensitivity", "specificity", "ppv", "npv")
LIMITS = ("certificate", "50% hold-out", "sharp width bound", "VC bound", "Theorem 2")


def populations():
    """Each name, the values, the probability of each value and class, and the cuts to allow."""
    grid = np.linspace(-4, 6, 20_001)
    coarse = np.linspace(-2, 4, 7)
    flat = np.linspace(0, 1, 20_001)

    def normals(values, prevalence=0.5):
        return values, np.column_stack(
            [norm.pdf(values) * (1 - prevalence), norm.pdf(values - 2) * prevalence]
        )

    def uniform(chance, values=flat):
        return values, np.column_stack([1 - chance, chance])

    apart = flat[np.abs(flat - 0.5) > 0.1]
    yield "overlapping normals", *normals(grid), 1
    yield "heavy ties", *normals(coarse), 1
    yield "step with label noise", *uniform(np.where(flat > 0.4, 0.9, 0.1)), 1
    yield "separable", *uniform((apart > 0.5) * 1.0, apart), 1
    yield "several cuts", *uniform(np.where(np.floor(flat * 4) % 2, 0.9, 0.1)), 3
    yield "pure noise", *uniform(np.full(len(flat), 0.5)), 1
    yield "2% positives", *normals(grid, 0.02), 1
    for _, x, y in real_columns():
        values, cell = np.unique(x, return_inverse=True)
        yield "real columns", values, np.column_stack([np.bincount(cell, y == label) for label in (0, 1)]), 2


def true_figures(rule, values, mass, margin):
    called, clear = rule.predict(values) == 1, np.abs(rule.width(values)) >= margin * (1 - 1e-9)
    tn, fp = mass[:, 0] @ (~called & clear), mass[:, 0] @ (called | ~clear)
    tp, fn = mass[:, 1] @ (called & clear), mass[:, 1] @ (~called | ~clear)
    with np.errstate(invalid="ignore"):
        shares = fp + fn, tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)
    return dict(zip(FIGURES, shares, strict=True))


def is_wrong(certificate, truth, name):
    bound = getattr(certificate, name).bound
    return bound is not None and bool(truth[name] > bound if name == "error" else truth[name] < bound)


def study(population):
    name, values, mass, cuts = population
    mass, rng, domain = mass / mass.sum(), np.random.default_rng(0), (values[0], values[-1])
    running = np.cumsum(mass.ravel())
    spread = np.sqrt(np.cov(values, aweights=mass.sum(axis=1), bias=True))
    records = []
    for rows, margin, _ in product(SIZES, (0, 0.05 * spread), range(DRAWS)):
        slots = np.searchsorted(running, rng.random(rows) * running[-1])
        x, y = values[slots // 2], slots % 2
        options = {"method": "min-error", "objective": "error", "max_cuts": cuts, "margin": margin}
        result = mw.fit(x, y, **options)
        rule, certificate = result.rule, result.certificate
        truth = true_figures(rule, values, mass, margin)
        plain = mw.certify(rule, x, y, margin=margin, held_out=True)  # untrue, and what is usually reported
        record = {"population": name, "rows": rows, "margin": margin > 0}
        record |= {figure: is_wrong(certificate, truth, figure) for figure in FIGURES}
        record |= {f"plain {figure}": is_wrong(plain, truth, figure) for figure in FIGURES}

        half = mw.fit(x[::2], y[::2], **options).rule
        held_out = mw.certify(half, x[1::2], y[1::2], margin=margin, held_out=True).error.bound
        record["certificate"] = certificate.error.bound - truth["error"]
        record["50% hold-out"] = held_out - true_figures(half, values, mass, margin)["error"]
        if not margin:  # the others bound the plain error
            paper = theory.best_bounds(rule, x, y, domain, DELTA)
            vc = theory.compare_bounds(certificate.misclassified, rows, cuts, DELTA)["vc"]
            limits = {
                "sharp width bound": paper["sharp"].bound,
                "VC bound": vc,
                "Theorem 2": paper["theorem_2"].bound,
            }
            record |= {limit: bound - truth["error"] for limit, bound in limits.items()}
        records.append(record)
    return pd.DataFrame(records)


def draw(records, path):
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    rates = (
        records.groupby(["rows", "population", "margin"])[["error", "plain error"]]
        .mean()
        .groupby("rows")
        .max()
    )
    left.plot(rates.index, rates["error"], "o-", label="certificate")
    left.plot(
        rates.index, rates["plain error"], "s-", color="black", label="binomial limit at the chosen cut"
    )
    left.axhline(DELTA, color="grey", linestyle="--", label="the 5% that is promised")
    left.set(title="How often the limit on the error is wrong (worst population)", ylabel="share of samples")
    slack = (
        records[~records["margin"]]
        .groupby(["rows", "population"])[list(LIMITS)]
        .mean()
        .groupby("rows")
        .mean()
    )
    for limit, marker in zip(LIMITS, "os^vD", strict=True):
        right.plot(slack.index, slack[limit], marker=marker, label=limit)
    right.set(
        title="How far the limit lies above the truth (mean)", ylabel="limit − true error", yscale="log"
    )
    for axes in (left, right):
        axes.set(xscale="log", xlabel="rows")
        axes.legend(frameon=False)
    figure.savefig(path, dpi=90)


def report(records):
    print(
        f"How often a 95% limit is wrong, in the worst of the sizes, with or without a margin; {DRAWS} draws each\n"
    )
    plain = [f"plain {figure}" for figure in FIGURES]
    worst = records.groupby(["population", "rows", "margin"], sort=False)[[*FIGURES, *plain]].mean()
    worst = worst.groupby("population", sort=False).max()
    print_table(
        ["Population", *FIGURES, "binomial: error", "binomial: worst figure"],
        (
            [name, *(f"{rate:.1%}" for rate in (*row[list(FIGURES)], row["plain error"], row[plain].max()))]
            for name, row in worst.iterrows()
        ),
    )
    print("The limit on the error less the truth, averaged over the populations\n")
    slack = (
        records.groupby(["margin", "rows", "population"])[list(LIMITS)]
        .mean()
        .groupby(["margin", "rows"])
        .mean()
    )
    print_table(
        ["Rows", *LIMITS, "certificate, with a margin", "hold-out, with a margin"],
        (
            [f"{rows:,}", *(f"{gap:.3f}" for gap in (*slack.loc[False, rows], *slack.loc[True, rows][:2]))]
            for rows in SIZES
        ),
    )
    wrong = (records[list(LIMITS)] < 0).mean() / records[list(LIMITS)].notna().mean()
    print(
        "Share of all samples in which each was wrong:",
        ", ".join(f"{name} {rate:.2%}" for name, rate in wrong.items()),
    )


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        results = pd.concat(pool.map(study, populations()))
    report(results)
    if len(sys.argv) > 1:
        draw(results, sys.argv[1])
