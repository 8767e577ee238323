"""The summaries of a grey zone, a bootstrap, a screening, groups and a comparison."""

from collections.abc import Sequence

from maxwidth._analyses.comparison.pairs import Compared
from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.cutoff.summary import part_text, rows_line
from maxwidth._analyses.grey_zone.cuts import Zone
from maxwidth._analyses.groups.choice import Choice, choice_notices
from maxwidth._analyses.groups.each_group import Group
from maxwidth._analyses.screening.columns import Ranking
from maxwidth._analyses.stability.bootstrap import Resampled
from maxwidth._base.percent import decimal, percent, stated_percent
from maxwidth._base.text_layout import Lines, Notes, Part, TextTable
from maxwidth._base.wording import counted, listed
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.text import small_print
from maxwidth._fit.options import Options
from maxwidth._rules.bands import UNDECIDED
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.text import condition_text
from maxwidth._show.brief import HEADLINE, headline_cells, scope_text, short_rule, shown_group, with_targets

_ESTIMATES = "These describe the resamples. They are estimates, not guarantees."


def zone_summary(grey: Zone) -> list[Part]:
    out, into, (negative, positive) = grey.rule_out_certificate, grey.rule_in_certificate, grey.rule_in.labels
    header = [
        "",
        "when",
        "rows",
        str(positive),
        str(negative),
        f"guaranteed together ({stated_percent(out.confidence)})",
    ]
    limits = [
        f"sensitivity {FIGURES['sensitivity'].limit_text(out.sensitivity.bound)}",
        "",
        f"specificity {FIGURES['specificity'].limit_text(into.specificity.bound)}",
    ]
    rows = [
        [call, when, percent((positives + negatives) / out.rows), f"{positives:,}", f"{negatives:,}", limit]
        for (call, negatives, positives), when, limit in zip(
            zone_calls(grey), zone_conditions(grey), limits, strict=True
        )
    ]
    head = f"Grey zone from {rows_line(out, grey.rule_in.labels)}"
    return [
        Lines(head + (". The shares of rows take each row once." if out.clusters else "")),
        TextTable([header, *rows], "<<>>><", "Call by true label"),
        small_print(out, beside_usual=False),
        Notes(grey.notices),
    ]


def zone_calls(grey: Zone) -> list[tuple[str, int, int]]:
    """Each call, with its negative and its positive rows."""
    out, into, (negative, positive) = grey.rule_out_certificate, grey.rule_in_certificate, grey.rule_in.labels
    between = UNDECIDED, out.fp - into.fp, out.tp - into.tp
    return [(str(negative), out.tn, out.fn), between, (str(positive), into.fp, into.tp)]


def zone_conditions(grey: Zone) -> list[str]:
    def side(rule: Rule, above: bool) -> str:
        if len(rule.cuts):
            return condition_text(rule._conditions, rule.labels[above != rule.starts_positive])
        return "never"

    higher, between = grey.direction == "higher", "never" if grey.rule_in == grey.rule_out else "otherwise"
    return [side(grey.rule_out, not higher), between, side(grey.rule_in, higher)]


def stability_summary(stability: Resampled) -> list[Part]:
    level = stated_percent(stability.confidence)
    figures = [_spread_cells(name, stability) for name, spread in stability.out_of_bag.items() if spread]
    return [
        f"Over {counted(stability.repeats, 'bootstrap resample')} the fit chose {_shapes(stability)}.",
        TextTable([["cut", f"{level} interval"], *_cut_cells(stability)], "<<", "How far the cuts move"),
        TextTable(
            [["", "out of bag", f"{level} range"], *figures], "<><", "The figures on the rows left out"
        ),
        _ESTIMATES,
        Notes(stability.notices),
    ]


def zone_stability_summary(out: Resampled, into: Resampled) -> list[Part]:
    level, roles = (
        stated_percent(out.confidence),
        (("rule out", "sensitivity", out), ("rule in", "specificity", into)),
    )
    rows = [
        [verb, *next(iter(_cut_cells(one)), ["none", "-"]), *_spread_cells(name, one)]
        for verb, name, one in roles
    ]
    return [
        f"Over {counted(out.repeats, 'bootstrap resample')} the fit chose, to rule out, {_shapes(out)}; and to rule "
        f"in, {_shapes(into)}.",
        TextTable(
            [["", "cut", f"{level} interval", "", "out of bag", f"{level} range"], *rows],
            "<<<<><",
            "How far the cuts move",
        ),
        _ESTIMATES,
        Notes(out.notices),
    ]


def _shapes(stability: Resampled) -> str:
    shares = (f"{counted(size, 'cut')} in {percent(share)}" for size, share in stability.cut_counts.items())
    return ", ".join(shares) or "no rule"


def _cut_cells(stability: Resampled) -> list[list[str]]:
    segments = segments_of(stability.rule)
    return [
        [segments.scale.text(cut), " to ".join(map(segments.scale.text, ends))]
        for cut, ends in zip(segments.keys, stability._interval_keys(), strict=False)
    ]


def _spread_cells(name: str, stability: Resampled) -> list[str]:
    measure, spread = FIGURES[name], stability.out_of_bag[name]
    return [
        measure.short or name,
        measure.text(spread and spread.mean),
        measure.usual_text(spread and spread[1:]),
    ]


# How many columns are listed, of very many.
_FIRST_COLUMNS = 50


def ranking_summary(screening: Ranking) -> list[Part]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in screening.skipped:
        by_reason.setdefault(reason, []).append(name)
    ranked = screening._ranked
    listed_columns = len(ranked.names) if len(ranked.names) <= 2 * _FIRST_COLUMNS else _FIRST_COLUMNS
    rest = len(ranked.names) - listed_columns
    rows = [
        [short_rule(fit.rule), f"{fit.certificate.rows:,}", *headline_cells(fit.certificate)]
        for fit in map(ranked.fit, range(listed_columns))
    ]
    return [
        "Columns, the best guarantee first; each figure is followed by its limit in the population"
        if small_print(ranked.fit(0).certificate)
        else "Columns, the best first",
        TextTable([["positive when", "rows", *HEADLINE], *rows], "<>>>>"),
        f"{rest:,} more columns follow. The result, and its JSON, have them all." * bool(rest),
        Notes([f"Skipped {listed(names, 20)}. {reason}" for reason, names in by_reason.items()]),
    ]


def comparison_summary(found: Compared) -> list[Part]:
    level, partial = stated_percent(found.confidence), next(iter(found.partial_aucs.values()), None)
    # With missing values, the first column has another AUC in each pair.
    paired = len(set(found.rows.values())) > 1
    header = [
        "",
        "rows",
        "positive",
        "AUC",
        "partial AUC",
        "the first's",
        "difference",
        f"{level} interval",
        "p",
    ]
    rows = [header]
    for name, auc in found.aucs.items():
        area = found.partial_aucs.get(name)
        own = [
            name,
            f"{found.rows[name]:,}",
            found.directions[name],
            f"{auc:.3f}",
            decimal(area.value if area else None, places=4),
        ]
        if name == found.first:
            rows.append([*own, "", "", "", ""])
            continue
        difference, ends = found.differences[name], found.intervals[name]
        interval = f"{ends[0]:.3f} to {ends[1]:.3f}" if ends else "-"
        rows.append(
            [*own, f"{auc + difference:.3f}", f"{difference:.3f}", interval, p_text(found.p_values[name])]
        )
    kept = [place for place in range(len(header)) if {4: partial, 5: paired}.get(place, True)]
    method = "DeLong's test for paired rows" + (f" in {found.clusters:,} clusters" if found.clusters else "")
    return [
        f"The AUC of {found.first}, less that of each other column, by {method}",
        TextTable(
            [[row[place] for place in kept] for row in rows], "".join("<><>>>>>>"[place] for place in kept)
        ),
        "These are approximations, not guarantees."
        + (" The p-values are not adjusted for the number of columns." if len(found.p_values) > 1 else "")
        + (f" The partial AUC is for {part_text(partial)}." if partial else ""),
        Notes(found.notices),
    ]


def p_text(p_value: float | None) -> str:
    return "< 0.0001" if p_value is not None and p_value < 1e-4 else decimal(p_value, places=3)


def groups_summary(by: str, choices: Sequence[Choice], options: Options) -> list[Part]:
    rows, figures = [], with_targets(options)
    for group, own, found, _ in choices:
        if own and found:
            rows.append(
                [shown_group(group.name), f"{found.rows:,}", short_rule(own), *headline_cells(found, figures)]
            )
        if group.pooled:
            head = ["" if own else shown_group(group.name), f"{group.pooled.rows:,}"]
            rows.append([*head, "the pooled rule", *headline_cells(group.pooled, figures)])
    limited = [group.pooled for group, *_ in choices if group.pooled and small_print(group.pooled)]
    return [
        " ".join(
            [
                "Each group's own rule, which is the one that is saved, and the pooled rule.",
                *(scope_text(options.groups > 1, one) for one in limited[:1]),
            ]
        ),
        TextTable([[by, "rows", "positive when", *figures], *rows], "<><" + ">" * len(figures)),
        Notes(list(choice_notices(choices, by, options))),
    ]


def given_rule_groups_summary(by: str, groups: Sequence[Group[Learned, Certificate]]) -> list[Part]:
    rows = [
        [
            shown_group(group.name),
            *(f"{count:,}" for count in (own.rows, own.tp + own.fn)),
            *headline_cells(own),
        ]
        for group in groups
        if (own := group.pooled)
    ]
    return [
        "The rule in each group; each figure is followed by its limit, which holds on its own",
        TextTable([[by, "rows", "positives", *HEADLINE], *rows], "<>>>>>"),
        Notes(
            [f"No figures for {shown_group(group.name)}. {group.reason}" for group in groups if group.reason]
        ),
    ]


def zone_groups_summary(by: str, groups: Sequence[Group[Zone, Zone]], joint: bool) -> list[Part]:
    rows: list[list[str]] = []
    for group in groups:
        for place, zone in enumerate(filter(None, (group.fit, group.pooled))):
            out, into = zone.rule_out_certificate, zone.rule_in_certificate
            cuts = zone_conditions(zone)[::2] if zone is group.fit else ["the pooled cut"] * 2
            figures = percent(zone.undecided), headline_cells(out)[1], headline_cells(into)[2]
            rows.append(["" if place else shown_group(group.name), f"{out.rows:,}", *cuts, *figures])
    return [
        "Each group's own grey zone and the pooled one; the two limits of a line hold together"
        + ", in all the groups at once" * joint,
        TextTable([[by, "rows", "rule out", "rule in", UNDECIDED, *HEADLINE[1:]], *rows], "<><<>>>"),
        Notes(
            [
                f"No grey zone for {shown_group(group.name)}. {group.reason}"
                for group in groups
                if group.reason
            ]
        ),
    ]
