"""How the differences between groups are shown: a table, two paragraphs and a forest plot."""

from functools import partial

from maxwidth._analyses.groups.differences import GroupDifferences
from maxwidth._base.percent import p_text, stated_percent
from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import counted, series
from maxwidth._show.brief import MOST_IN_A_PARAGRAPH, area_text, rates_text
from maxwidth._show.page import Plot, Section
from maxwidth._show.small_groups import is_withheld, shown_group

_RATES = ("sensitivity", "specificity")
_TESTS = (
    "We tested whether the AUC differs between the groups by Cochran's Q on its logit, with DeLong's variances, "
    "and whether the sensitivity and the specificity do by Pearson's chi-squared test (N - 1 form). These tests are "
    "approximate, and not adjusted for their number."
)


def differences_section(found: GroupDifferences, by: str, cut: str, with_rates: bool = False) -> Section:
    """`cut` says which cut the figures are of, as in "at the pooled cut". They are in the results only `with_rates`."""
    level = stated_percent(next(iter(found.certificates.values())).confidence)
    rows = [
        [shown_group(name, found.certificates[name].rows), area_text(auc)] for name, auc in found.aucs.items()
    ]
    has_intervals = any(auc and auc.interval for auc in found.aucs.values())
    heading = f"AUC (approximate {level} interval)" if has_intervals else "AUC"
    tests = [
        f"p {p_text(p_value)} for the {'AUC' if name == 'auc' else f'{name} {cut}'}"
        for name, p_value in found.p_values.items()
        if p_value is not None
    ]
    verdict = f"Approximate tests that the groups differ gave {series(tests)}." if tests else ""
    sentences = [
        f"For {shown_group(name, own.rows, by)} ({counted(own.rows, 'observation')}), the AUC was "
        f"{area_text(found.aucs[name], f'{level} CI ')}{f'; {rates_text(own)}' if with_rates else ''}."
        for name, own in list(found.certificates.items())[:MOST_IN_A_PARAGRAPH]
    ]
    if len(found.certificates) > MOST_IN_A_PARAGRAPH:
        sentences.append("The tables have the other groups.")
    return Section(
        "Whether the groups differ",
        [
            TextTable([[by, heading], *rows], "<<"),
            verdict
            or "There is no test that the groups differ: that takes enough rows, some of them on the wrong side of "
            "the cut, and no clusters or weights.",
        ],
        _TESTS if tests else "",
        " ".join([*sentences, verdict]),
        partial(_plots, found, by, cut),
    )


def _plots(found: GroupDifferences, by: str, cut: str) -> dict[str, Plot]:
    from maxwidth._show.forest_plot import Estimate, forest_plot

    drawn = {name: one for name, one in found.certificates.items() if not is_withheld(one.rows)}
    if not drawn:
        return {}
    aucs = [found.aucs[name] for name in drawn]
    columns = {"AUC": [Estimate(auc.value, auc.interval) if auc else None for auc in aucs]}
    for name in _RATES:
        figures = [getattr(one, name) for one in drawn.values()]
        columns[name] = [
            None if one.observed is None else Estimate(one.observed, one.unadjusted) for one in figures
        ]
    notes = ["" if p_value is None else f"p {p_text(p_value)}" for p_value in found.p_values.values()]
    names = [f"{shown_group(name, one.rows)} (n = {one.rows:,})" for name, one in drawn.items()]
    level = stated_percent(next(iter(found.certificates.values())).confidence)
    title = f"By {by}, {cut}, with usual {level} intervals"
    return {"forest": forest_plot(title, names, columns, notes)}
