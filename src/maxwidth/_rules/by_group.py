"""`GroupRule`, which gives each group of rows its own `Rule`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.groups import group_name, spelling
from maxwidth._columns.names import Names, read_names
from maxwidth._columns.ranges import range_names, split_by
from maxwidth._columns.series import columns_of
from maxwidth._migrations.files import FORMAT
from maxwidth._rules.bands import Bands, names_by_range, ranges_of
from maxwidth._rules.conditions import Switch
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.kind import ColumnUse, Question, RuleKind
from maxwidth._rules.prediction import REFUSE, Answers, labelled, lazy_sum
from maxwidth._rules.saved import check_fields
from maxwidth._rules.text import group_text


@dataclass(frozen=True, eq=False, init=False, repr=False)
class GroupRule(RuleKind):
    """A cut for each group, such as a site or an instrument, as one rule. It takes a data frame.

    Parameters
    ----------
    rules
        For each group, its `Rule`. The group None is the rows that name none.
    pooled
        The `Rule` for every other group. All the rules must have its feature, labels and missing codes.
    by
        The name of the column of groups. For ranges of a number, give its edges too: with `{"age": [40, 60]}` the
        groups are "< 40", "40 to < 60" and ">= 60".

    Examples
    --------
    >>> from maxwidth import Rule
    >>> rule = GroupRule({"north": Rule([4], False, feature="x")}, Rule([6], False, feature="x"), by="site")
    >>> rule.predict({"x": [5, 5], "site": ["north", "new"]}).tolist()
    [1, 0]
    """

    __module__ = "maxwidth"

    kind = "by_group"
    rules: dict[Any, Rule]
    pooled: Rule
    by: str
    _coding: Coding  # of the column of groups

    def __init__(self, rules: Mapping[Any, Rule], pooled: Rule, by: str | Mapping[str, Any]) -> None:
        segments_of(pooled)
        by, edges = split_by(by)
        if not isinstance(by, str) or not isinstance(rules, Mapping) or pooled.feature in (None, by):
            raise InputError(
                "A GroupRule takes a mapping from groups to rules, a pooled rule that names its feature, and the "
                "name of another column, which has the groups."
            )
        named = {group_name(name): rule for name, rule in rules.items()}
        if len(set(map(spelling, named))) < len(rules):
            raise InputError(f"Two of the groups {listed(rules)} have the same name.")
        if edges and (others := named.keys() - {*range_names(edges), None}):
            raise InputError(
                f"The groups of those edges are {listed(range_names(edges))}; got {listed(others)}."
            )
        for name, rule in named.items():
            if _shared(rule) != _shared(pooled):
                raise InputError(
                    f"The rule of the group {shown(name)} must have the pooled rule's feature, labels, kind of values "
                    "and missing codes."
                )
        vars(self).update(
            rules=named,
            pooled=pooled,
            by=by,
            labels=pooled.labels,
            _coding=Coding(edges=edges).knowing(named),
        )

    def _read_as(self, coding: Coding) -> Self:
        """The same rule, knowing also the groups that have no cut of their own, and how each was spelt."""
        rule = type(self)(self.rules, self.pooled, self.by)
        vars(rule)["_coding"] = coding.knowing(self.rules)
        return rule

    @property
    def feature(self) -> str | None:
        return self.pooled.feature

    @property
    def missing_codes(self) -> Codes:
        return self.pooled.missing_codes

    @property
    def _uses(self) -> tuple[ColumnUse, ...]:
        cuts = tuple(map(segments_of, (self.pooled, *self.rules.values())))
        groups = self._ranges._uses[0] if self._ranges else ColumnUse(self.by, (), self._coding)
        return ColumnUse(self.feature, cuts, self.pooled._coding), groups

    @cached_property
    def _ranges(self) -> Bands | None:
        return ranges_of(self.by, self._coding) if self._coding.edges else None

    def _groups_in(self, cells: Any) -> Names:
        if self._ranges:
            return names_by_range(self._ranges, cells)
        groups = read_names(cells).under(self._coding)
        self._coding.check_kind(groups.names, self.by)
        return groups

    @property
    def _by(self) -> str:
        return self.by

    @property
    def _groups(self) -> dict[Any, Rule]:
        return self.rules

    @property
    def _pooled(self) -> Rule:
        return self.pooled

    def _answering(self, place: int, group: tuple[Any, ...]) -> tuple[Question, Rule]:
        [name] = group
        return Question(group_text(self.by, name), group=(spelling(name),)), self.rule_for(name)

    def _with_codes(self, codes: Sequence[Codes]) -> Self:
        rules = {name: rule._with_codes(codes[:1]) for name, rule in self.rules.items()}
        coding = self._coding.with_codes(codes[-1]) if self._ranges and len(codes) > 1 else self._coding
        return type(self)(rules, self.pooled._with_codes(codes[:1]), self.by)._read_as(coding)

    def rule_for(self, group: Any) -> Rule:
        """A group's own rule, or else the pooled one. Letter case matters only between groups that the rule knows."""
        return self._by_spelling.get(spelling(self._coding.category_of(group)), self.pooled)

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each row of a data frame, or of a mapping from names to columns. `missing` is as in `Rule`."""
        return labelled(self._answers(columns_of(x, self.features)).calls, self.labels, missing)

    def width(self, x: Any) -> Any:
        """Each row's width under its own group's rule."""
        return self._answers(columns_of(x, self.features)).widths()

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        groups = [{"group": name, "rule": rule.to_dict()} for name, rule in self.rules.items()]
        return {
            "format": FORMAT,
            "kind": self.kind,
            "by": self.by,
            "pooled": self.pooled.to_dict(),
            "groups": groups,
            "read_as": self._coding.to_dict(),
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(saved, ("format", "kind", "by", "pooled", "groups"), ("read_as",))
        groups = saved["groups"]
        if not isinstance(groups, list) or not all(
            isinstance(one, dict)
            and one.keys() == {"group", "rule"}
            and not isinstance(one["group"], list | dict)
            for one in groups
        ):
            raise InputError("groups must be a list of objects, each with a group and a rule.")
        rules = {one["group"]: Rule._of_kind(one["rule"]) for one in groups}
        if len(rules) < len(groups):
            raise InputError("The saved rule has a group twice.")
        rule = cls(rules, Rule._of_kind(saved["pooled"]), saved["by"])
        return rule._read_as(Coding.from_dict(saved.get("read_as", {})))

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle names no private class."""
        return {"rules": self.rules, "pooled": self.pooled, "by": self.by, "read_as": self._coding.to_dict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        rule = type(self)(state["rules"], state["pooled"], state["by"])
        vars(self).update(vars(rule._read_as(Coding.from_dict(state.get("read_as", {})))))

    @property
    def _conditions(self) -> Switch:
        cases = {name: rule._conditions for name, rule in self.rules.items()}
        ranges = self._ranges._conditions if self._ranges else None
        return Switch(self.by, cases, self.pooled._conditions, self._coding, ranges)

    @cached_property
    def _by_spelling(self) -> dict[str | None, Rule]:
        return {spelling(name): rule for name, rule in self.rules.items()}

    def _answers(self, columns: Sequence[Any]) -> Answers:
        column = self.pooled._read(columns[0])
        groups = self._groups_in(columns[1])
        names, codes = groups.names, groups.places
        if len(codes) != len(column.keys):
            raise InputError(
                f"The columns must have the same length; got {len(column.keys):,} and {len(codes):,}."
            )
        order = np.argsort(codes, kind="stable")
        members = np.split(order, np.searchsorted(codes[order], np.arange(1, len(names))))
        parts = [
            (self.rule_for(name), rows, column.among(rows)) for name, rows in zip(names, members, strict=True)
        ]
        calls = np.empty(len(codes), dtype=np.int64)
        for rule, rows, values in parts:
            calls[rows] = rule._calls(values)

        def widths() -> Array:
            # Among times, a rule with no cuts has no width, since no duration is infinite.
            every = (self.pooled, *self.rules.values())
            timed = [one for one in every if len(one.cuts) and segments_of(one).scale.unit]
            samples = [one._widths(column.among(order[:1])) for one in timed]
            kind = np.result_type(*samples) if timed else np.float64
            found = np.full(len(codes), "NaT" if timed else np.nan, dtype=kind)
            for rule, rows, values in parts:
                if len(rule.cuts) or not timed:
                    found[rows] = rule._widths(values)
            return found

        return Answers(np.where(column.absent(), -1, calls), widths, {str(self.feature): column})

    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        values, groups = cells[str(self.feature)], cells[self.by]
        pooled = self.pooled._lazy_place(values, whole, zero)
        terms = [pooled + 1]
        for name, rule in self.rules.items():
            if name is None:
                is_member = groups.absent()
            elif self._ranges:
                is_member = self._ranges._lazy_call(cells, whole, zero) == self._ranges.order.index(name)
            else:
                is_member = groups.is_one_of([name])
            terms.append(whole(is_member) * (rule._lazy_place(values, whole, zero) - pooled))
        return lazy_sum(terms) * whole(values.present) - 1


def _shared(rule: Rule) -> tuple[Any, ...]:
    return segments_of(rule).scale.kind, rule.feature, rule.labels, rule._coding.codes, rule._coding.levels
