"""How each kind of rule is certified."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from maxwidth._analyses.abstain.fitting import judge
from maxwidth._analyses.abstain.result import Abstention
from maxwidth._analyses.bands.fitting import certify_bands
from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.certify.result import Validation
from maxwidth._analyses.cutoff.other_cuts import with_source
from maxwidth._analyses.cutoff.result import Fit, plain_part
from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._analyses.grades.boundaries import certify_saved_bands
from maxwidth._analyses.grades.result import Grades
from maxwidth._analyses.groups.differences import differences_of
from maxwidth._analyses.groups.each_group import Group, in_groups, open_group
from maxwidth._analyses.groups.fitting import certify_groups
from maxwidth._analyses.groups.result import GroupFit
from maxwidth._analyses.panel.evidence import certify_panel, columns_tried
from maxwidth._analyses.score.evidence import certify_score
from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.notice import Notice
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.margin import Margin
from maxwidth._data.data import Data, TableData
from maxwidth._data.opening import labelled_data, table_data
from maxwidth._data.roles import Roles
from maxwidth._data.sampling import source_of
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.partial_auc import RocPart
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.certifying import certify_source, with_search
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally
from maxwidth._rules.bands import Bands, OtherLabelsError
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.panel import Panel
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._rules.score import Score
from maxwidth._sources.source import Source


@dataclass(frozen=True, kw_only=True)
class Request:
    """The checked arguments of `certify`."""

    x: Any
    y: Any
    roles: Roles
    declared: Declarations
    evidence: Evidence
    options: Options
    margins: Mapping[str, Margin]
    searched: int | None
    held_out: bool
    joint: bool
    part: RocPart | None
    sampling_weight: Any
    max_weight: Any

    def data(self) -> Data:
        if self.y is None:
            return self.table()
        return labelled_data(self.x, self.y, self.roles, self.declared)

    def table(self) -> TableData:
        if self.y is not None:
            raise InputError("This rule reads its columns by name, so give a table with label=, and no y.")
        return table_data(self.x, self.roles, self.declared)

    def source(self, data: Data) -> Source:
        """Rows that were labelled by chance must not pass for a plain sample, so a rule that had such rows asks."""
        weight, saved = self.sampling_weight, self.evidence.terms.get("max_weight")
        if weight is None and saved:
            weight = self.evidence.column("sampling_weight", None, getattr(data, "names", ()))
            if weight is None:
                raise ChoiceError(
                    "The rule was certified on rows with sampling weights, and these name none.",
                    Way("If these were labelled by unequal chances too", "sampling_weight", ...),
                    Way("If they are a plain random sample", "sampling_weight", 1),
                )
            return source_of(data, weight, self.max_weight, saved)
        return source_of(data, weight, self.max_weight)

    def on_one_column(self, data: Data) -> tuple[Options, tuple[Notice, ...]]:
        """The options, and a notice if they pay for a choice among columns."""
        options = data.with_own_margin(self.options, self.margins)
        options = with_search(options, self.searched, self.evidence, self.held_out)
        if options.searches == 1:
            return options, ()
        return options, (
            Notice(
                "columns_searched",
                f"The limits also allow for picking this column out of {options.searches:,}. "
                "If these rows played no part in that, say held_out=True.",
            ),
        )


def _cuts(rule: Rule, asked: Request) -> Validation:
    data = asked.data()
    options, notices = asked.on_one_column(data)
    found = evaluate(rule, asked.source(data), options, asked.held_out)
    found = replace(
        found,
        certificate=asked.evidence.judged(found.certificate),
        notices=found.notices + notices,
        _roc_part=plain_part(asked.part),
    )
    found = with_source(found, data.source_again(data.feature))
    if data.roles.by is None:
        return Validation._of(found)
    assert isinstance(data, TableData)
    in_one = partial(certify_source, segments_of(rule), terms=options.terms, held_out=asked.held_out)
    sources = data.groups(data.feature)
    groups: list[Group[Fit, Certificate]] = in_groups(sources, in_one, None)
    tried = {group.name: group.pooled for group in groups if group.pooled}
    tallies = {name: even_tally(open_group(sources.each[name])) for name in tried}
    differences = differences_of(found._tally, rule.direction, tallies, tried)
    return Validation._of(found, data.name(data.roles.by), groups, differences)


def _bands(rule: Bands, asked: Request) -> Grades | RiskBands:
    """Where the labels are not the bands' names, they are those of a yes/no outcome, and each band has its risk."""
    if rule._two_classes or asked.roles.pos_label is None:
        try:
            return _grades(rule, asked)
        except OtherLabelsError:
            if rule._two_classes:
                raise
    evidence = Evidence(RiskRule._of(rule), {})
    asked = replace(asked, evidence=evidence, roles=replace(asked.roles, evidence=evidence))
    return _risk_bands(RiskRule._of(rule), asked)


def _risk_bands(rule: RiskRule, asked: Request) -> RiskBands:
    _refuse_weights("rule of risk bands", asked)
    data = asked.data()
    options, notices = asked.on_one_column(data)
    found = certify_bands(rule, asked.evidence, data, options, asked.held_out)
    return replace(found, notices=found.notices + notices)


def _grades(rule: Bands, asked: Request) -> Grades:
    data = asked.data()
    options, notices = asked.on_one_column(data)
    boundary = partial(data.source, data.feature)
    found = certify_saved_bands(rule, asked.evidence, boundary, options.terms, asked.held_out)
    return replace(found, notices=found.notices + notices)


def _by_group(rule: GroupRule, asked: Request) -> GroupFit:
    data = asked.table()
    options, notices = asked.on_one_column(data)
    found = certify_groups(rule, asked.evidence, data, options, asked.held_out, asked.joint)
    return replace(found, notices=found.notices + notices)


def _panel(rule: Panel, asked: Request) -> Validation:
    _refuse_weights(rule.kind, asked)
    data = asked.table()
    columns = columns_tried(asked.searched, len(data.names), asked.evidence, asked.held_out)
    return Validation._of(certify_panel(rule, asked.evidence, data, asked.options, asked.margins, columns))


def _score(rule: Score, asked: Request) -> Validation:
    _refuse_weights(rule.kind, asked)
    found = certify_score(rule, asked.evidence, asked.table(), asked.options, asked.margins, asked.held_out)
    return Validation._of(found)


def as_an_abstention(asked: Request) -> Abstention:
    rule, options = asked.evidence.rule, asked.options
    assert isinstance(rule, Rule | GroupRule)
    others = asked.roles.sample_weight, asked.sampling_weight, options.prevalence, asked.part
    if options.margin or any(one is not None for one in others) or (asked.roles.by and not rule._by):
        raise InputError(
            "A rule that accepts answers takes no weights, margin, prevalence, by= or partial AUC."
        )
    data = asked.data() if isinstance(rule, Rule) else asked.table()
    return judge(rule, asked.evidence, data, options.terms, asked.held_out)


def _refuse_weights(name: str, asked: Request) -> None:
    if asked.roles.sample_weight is not None:
        raise InputError(f"A {name} takes no sample_weight, since weights carry no guarantee.")


BY_KIND: dict[str, Callable[[Any, Request], Validation | Grades | GroupFit | RiskBands]] = {
    Rule.kind: _cuts,
    Bands.kind: _bands,
    GroupRule.kind: _by_group,
    Panel.kind: _panel,
    RiskRule.kind: _risk_bands,
    Score.kind: _score,
}
