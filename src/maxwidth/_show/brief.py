"""A rule and its main figures in one line of a table, or in one sentence."""

from collections.abc import Sequence

from maxwidth._base.percent import stated_percent
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import Auc
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule
from maxwidth._rules.text import condition_text

HEADLINE = ("error", "sensitivity", "specificity")
MOST_IN_A_PARAGRAPH = 12  # groups


def short_rule(rule: Rule) -> str:
    if len(rule.cuts) in (1, 2):
        return condition_text(rule._conditions, rule.labels[1])
    constant = "always" if rule.starts_positive else "never"
    return f"{rule.feature or 'x'}: {counted(len(rule.cuts), 'cut') if len(rule.cuts) else constant}"


def with_targets(options: Options | None) -> list[str]:
    """The headline figures, and any other that a target is about."""
    return list(dict.fromkeys([*HEADLINE, *(options.targets if options else ())]))


def headline_cells(certificate: Certificate, figures: Sequence[str] = HEADLINE) -> list[str]:
    cells = []
    for name in figures:
        figure, measure = getattr(certificate, name), certificate._measure(name)
        limit = measure.limit_text(figure.bound).replace("at most", "<=").replace("at least", ">=")
        cells.append(measure.text(figure.observed) + ("" if figure.bound is None else f" ({limit})"))
    return cells


def asked_figures(options: Options | None) -> list[str]:
    """Those that a summary shows: the four that every reader looks for, and those that chose the rule."""
    names = ["sensitivity", "specificity", "ppv", "npv"]
    if options and options.targets:
        return [*names, *options.targets]
    return [*names, options.objective] if options and options.objective != "youden" else names


def rates_text(certificate: Certificate, options: Options | None = None) -> str:
    """The sensitivity, the specificity, and any other figure that a target is about."""
    clauses = []
    for name in with_targets(options)[1:]:
        figure, measure = getattr(certificate, name), certificate._measure(name)
        beside = []
        if figure.unadjusted:
            beside.append(
                f"{stated_percent(certificate.confidence)} CI {measure.usual_text(figure.unadjusted)}"
            )
        if figure.bound is not None:
            beside.append(f"guaranteed {measure.limit_text(figure.bound)}")
        value = "undefined" if figure.observed is None else measure.text(figure.observed)
        aside = f" ({'; '.join(beside)})" if beside else ""
        clauses.append(f"the {measure.title or name} was {value}{aside}")
    return series(clauses)


def area_text(auc: Auc | None, before: str = "") -> str:
    """An AUC, with its interval if it has one."""
    if auc is None:
        return "undefined"
    return f"{auc.value:.3f}" + (
        f" ({before}{auc.interval[0]:.3f} to {auc.interval[1]:.3f})" if auc.interval else ""
    )


def scope_text(joint: bool, certificate: Certificate) -> str:
    """Whether the limits in a table of groups hold together."""
    level = stated_percent(certificate.confidence)
    return "Each figure is followed by its limit. " + (
        f"With {level} confidence, a figure's limits hold in all the groups at once."
        if joint
        else f"Each holds with {level} confidence in its own group. For all the groups at once, ask for joint limits."
    )
