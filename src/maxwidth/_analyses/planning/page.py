"""The summary of a study's planned size."""

from maxwidth._analyses.planning.sizes import TRIALS, Planned
from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import Part, TextTable


def plan_summary(plan: Planned) -> list[Part]:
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
