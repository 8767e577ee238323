"""The summaries of a grey zone, a bootstrap, a screening and groups."""

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import blocks, notes, paragraph, table
from maxwidth._base.wording import counted, listed
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.text import small_print
from maxwidth._output.summary import fit_text
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.text import condition_text
from maxwidth._studies.bootstrap import Resampled
from maxwidth._studies.grey_zone import UNDECIDED, Zone
from maxwidth._studies.groups import Group
from maxwidth._studies.screening import Ranking

_HEADLINE = ("error", "sensitivity", "specificity")


def grey_zone_text(grey: Zone) -> str:
    out, into, (negative, positive) = grey.rule_out_certificate, grey.rule_in_certificate, grey.rule_in.labels
    name, scale = grey.rule_in.feature or "x", grey._scale

    def side(rule: Rule, above: bool) -> str:
        keys = segments_of(rule).keys
        return f"{name} {'>' if above else '<='} {scale.text(keys[0])}" if len(keys) else "never"

    higher = grey.direction == "higher"
    rows = [
        ["", "when", "rows", f"guaranteed together ({stated_percent(out.confidence)} confidence)"],
        [str(negative), side(grey.rule_out, not higher), percent((out.tn + out.fn) / out.rows),
         f"sensitivity {FIGURES['sensitivity'].limit_text(out.sensitivity.bound)}"],
        [UNDECIDED, "never" if grey.rule_in == grey.rule_out else "otherwise", percent(grey.undecided), ""],
        [str(positive), side(grey.rule_in, higher), percent((into.tp + into.fp) / out.rows),
         f"specificity {FIGURES['specificity'].limit_text(into.specificity.bound)}"],
    ]  # fmt: skip
    head = f"Grey zone from {counted(out.rows, 'row')}, {out.tp + out.fn:,} of them positive"
    if out.clusters:
        head += f", in {counted(out.clusters, 'cluster')}. The shares of rows take each row once."
    return blocks(head, table(rows, "<<><"), paragraph(small_print(out)), notes(grey.notices))


def stability_text(stability: Resampled) -> str:
    segments, level = segments_of(stability.rule), stated_percent(stability.confidence)
    cuts = [
        [segments.scale.text(cut), " to ".join(map(segments.scale.text, ends))]
        for cut, ends in zip(segments.keys, stability._interval_keys(), strict=False)
    ]
    figures = [
        [name, FIGURES[name].text(spread.mean), " to ".join(map(FIGURES[name].text, spread[1:]))]
        for name, spread in stability.out_of_bag.items()
        if spread
    ]
    chosen = ", ".join(
        f"{counted(size, 'cut')} in {percent(share)}" for size, share in stability.cut_counts.items()
    )
    return blocks(
        paragraph(
            f"Over {counted(stability.repeats, 'bootstrap resample')} the fit chose {chosen or 'no rule'}."
        ),
        table([["cut", f"{level} interval"], *cuts], "<<") if cuts else "",
        table([["", "out of bag", f"{level} range"], *figures], "<><") if figures else "",
        "These describe the resamples. They are estimates, not guarantees.",
        notes(stability.notices),
    )


def ranking_text(screening: Ranking) -> str:
    by_reason: dict[str, list[str]] = {}
    for name, reason in screening.skipped:
        by_reason.setdefault(reason, []).append(name)
    rows = [
        [_short(fit.rule), f"{fit.certificate.rows:,}", *_cells(fit.certificate)] for fit in screening.fits
    ]
    return blocks(
        "Columns, the best guarantee first; each figure is followed by its limit in the population",
        table([["positive when", "rows", *_HEADLINE], *rows], "<>>>>"),
        notes(f"Skipped {listed(names, 20)}. {reason}" for reason, names in by_reason.items()),
    )


def screening_text(screening: Ranking) -> str:
    return blocks(ranking_text(screening), "The best column:", fit_text(screening.fits[0]))


def groups_text(by: str, groups: list[Group]) -> str:
    rows = []
    for group in groups:
        if group.fit:
            own = group.fit.certificate
            rows.append([str(group.name), f"{own.rows:,}", _short(group.fit.rule), *_cells(own)])
        if group.pooled:
            head = ["" if group.fit else str(group.name), f"{group.pooled.rows:,}"]
            rows.append([*head, "the pooled rule", *_cells(group.pooled)])
    return blocks(
        "Each group's own rule and the pooled rule; each figure is followed by its limit, which holds on its own",
        table([[by, "rows", "positive when", *_HEADLINE], *rows], "<><>>>"),
        notes(f"No rule for {group.name}. {group.reason}" for group in groups if group.reason),
    )


def _short(rule: Rule) -> str:
    if len(rule.cuts) in (1, 2):
        return condition_text(rule._conditions, rule.labels[1])
    constant = "always" if rule.starts_positive else "never"
    return f"{rule.feature}: {counted(len(rule.cuts), 'cut') if len(rule.cuts) else constant}"


def _cells(certificate: Certificate) -> list[str]:
    cells = []
    for name in _HEADLINE:
        figure = getattr(certificate, name)
        limit = FIGURES[name].limit_text(figure.bound).replace("at most", "<=").replace("at least", ">=")
        cells.append(percent(figure.observed) + ("" if figure.bound is None else f" ({limit})"))
    return cells
