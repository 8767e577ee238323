"""The pages of a `SampleSize` and of `FewestRows`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import Lines, Part, TextTable
from maxwidth._base.wording import series
from maxwidth._show.page import Page, Plot
from maxwidth._show.theory_text import BOUNDS, by_bound

if TYPE_CHECKING:
    from maxwidth._analyses.planning.result import FewestRows, SampleSize


# For each figure that can be planned for, what its trials are.
TRIALS = {
    "sensitivity": "positives",
    "specificity": "negatives",
    "ppv": "positive_calls",
    "npv": "negative_calls",
    "error": "patients",
}


def size_page(plan: SampleSize) -> Page:
    parts = _plan_summary(plan)
    sizes = {trials: size for trials in TRIALS.values() if (size := getattr(plan, trials))}
    bars: dict[str, int] = {}
    needs = []
    for trials, size in sizes.items():
        name = trials.replace("_", " ")
        searched = plan.searched[trials] or 0
        bars |= {f"{name}, for a cut fixed beforehand": size, f"{name}, for a cut chosen on them": searched}
        needs.append(f"{size:,} {name} ({searched:,} if the cut is chosen on the same observations)")
    return Page(
        title="The size of the study",
        head=[],
        parts=parts,
        plots=partial(_plots, "The rows that the study needs", bars),
        methods="The size of the study is the least from which on exact one-sided binomial tests reach the power. For "
        "a cut-off that is chosen on the same observations, the tests allow for that choice.",
        findings=f"{str(parts[0]).removesuffix(':')}, the study needs {series(needs)}.",
    )


def _plan_summary(plan: SampleSize) -> list[Part]:
    targets = "; and ".join(
        f"{'an' if name in ('npv', 'error') else 'a'} {name} of at {'most' if name == 'error' else 'least'} "
        f"{stated_percent(target)}, if it is truly {stated_percent(plan.expected[name])}"
        for name, target in plan.targets.items()
    )
    rows = [
        [trials.replace("_", " "), f"{size:,}", f"{plan.searched[trials]:,}"]
        for trials in TRIALS.values()
        if (size := getattr(plan, trials))
    ]
    if plan.patients and plan.prevalence:
        rows[-1][0] += f", at a prevalence of {stated_percent(plan.prevalence)}"
    lacking = (
        "the prevalence"
        if plan.prevalence is None
        else "the expected sensitivity for a ppv, and specificity for an npv"
    )
    return [
        f"For a chance of {stated_percent(plan.power)} of certifying, with {stated_percent(plan.confidence)} "
        f"confidence, {targets}:",
        TextTable([["", "a cut fixed beforehand", "a cut chosen on the same rows"], *rows], "<>>"),
        "The rows must be independent."
        + ("" if plan.patients else f" For the number of patients, give {lacking}."),
    ]


def fewest_page(fewest: FewestRows) -> Page:
    level = f"with {stated_percent(fewest.confidence)} confidence"
    parts: list[Part] = []
    bars = {BOUNDS[name][0]: size for name, size in fewest.rows.items() if size}
    findings = []
    if fewest.error is not None:
        aim = (
            f"For a true error of at most {stated_percent(fewest.error)} {level}, "
            f"if {stated_percent(fewest.observed)} of the rows are wrong"
        )
        cells = {name: "over 10^13" if size is None else f"{size:,}" for name, size in fewest.rows.items()}
        parts += [Lines(f"{aim}:"), *by_bound("rows", cells, ">", fewest.prevalence)]
        needs = [f"{cell} rows ({BOUNDS[name][0]})" for name, cell in cells.items()]
        findings.append(f"{aim}, it takes {series(needs)}.")
    for name, target in fewest._targets.items():
        kind = "positive" if name == "sensitivity" else "negative"
        stated, found = fewest.class_rows[name].values()
        sentence = (
            f"With one cut, a {name} of {stated_percent(target)} {level} needs {stated:,} {kind} rows if you "
            f"state the direction, and {found:,} if it is read from the rows."
        )
        parts.append(
            f"{sentence} More give a better cut; to plan for that, say what you expect it truly to be."
        )
        findings.append(sentence)
        bars |= {f"{kind} rows, direction stated": stated, f"{kind} rows, direction read from them": found}
    return Page(
        title="The fewest rows that could give the guarantee",
        head=[],
        parts=parts,
        plots=partial(_plots, "The fewest rows", bars),
        methods="Each number is the least from which on its bound reaches the target, with no allowance for chance.",
        findings=" ".join(findings),
    )


def _plots(title: str, bars: Mapping[str, float]) -> dict[str, Plot]:
    from maxwidth._show.bar_plot import bar_plot

    return {"sizes": bar_plot(title, "rows", bars)}
