"""A rule as an SQL expression."""

from typing import Any

from maxwidth._rules.conditions import Conditions, Switch, Vote, Votes
from maxwidth._rules.exports.dialects import SqlDialect, dialect_named
from maxwidth._rules.exports.sql_numbers import may_be_for_booleans, number_tests
from maxwidth._rules.exports.sql_times import time_tests


def sql_expression(rule: Conditions | Switch, column: str, dialect: str | None) -> str:
    spelt = dialect_named(dialect)
    if isinstance(rule, Conditions):
        return _case(_branches(rule, spelt.quoted(column), spelt, [rule]))
    name, by, every = spelt.quoted(column), spelt.quoted(rule.by), [*rule.cases.values(), rule.otherwise]
    (missing, *pooled), names = (
        _branches(rule.otherwise, name, spelt, every),
        spelt.values([one for one in rule.cases if one is not None]),
    )

    def holds(group: Any) -> str:
        if group is None:
            return f"{by} IS NULL"
        return _equals(by, names[group], spelt)

    def within(own: Conditions) -> str:
        branches = _branches(own, name, spelt, every)[1:]
        return f"CASE {' '.join(branches)} END" if len(branches) > 1 else branches[0].removeprefix("ELSE ")

    return _case(
        [missing, *(f"WHEN {holds(group)} THEN {within(own)}" for group, own in rule.cases.items()), *pooled]
    )


def sql_votes(rule: Votes, dialect: str | None) -> str:
    spelt = dialect_named(dialect)

    def vote(one: Vote) -> str:
        name, missing = spelt.quoted(one.feature), int(bool(one.if_missing))
        if isinstance(one.test, Conditions):
            return f"COALESCE(CASE {' '.join(_branches(one.test, name, spelt, [one.test]))} END, {missing})"
        tests = "".join(
            f" WHEN {_equals(name, literal, spelt)} THEN 1" for literal in spelt.values(one.test).values()
        )
        return f"CASE WHEN {name} IS NULL THEN {missing}{tests} ELSE 0 END"

    total, labels = "\n    + ".join(map(vote, rule.votes)) or "0", spelt.values(rule.labels)
    return _case(
        [
            f"WHEN {total}\n    >= {rule.at_least} THEN {labels[rule.labels[1]]}",
            f"ELSE {labels[rule.labels[0]]}",
        ]
    )


def _equals(name: str, literal: str, dialect: SqlDialect) -> str:
    return (dialect.same_text if "'" in literal else "{} = {}").format(name, literal)


def _branches(rule: Conditions, name: str, dialect: SqlDialect, every: list[Conditions]) -> list[str]:
    """The first is for a missing value. `every` has all the conditions that read this column."""
    if rule.cuts.scale.unit:
        absent, tests = time_tests(rule, name, dialect)
    else:
        absent, tests = number_tests(rule, name, dialect, all(may_be_for_booleans(one.cuts) for one in every))
    literals = dialect.values(rule.labels)
    *labels, last = (literals[label] for label in rule.outcomes)
    return [
        f"WHEN {' OR '.join([f'{name} IS NULL', *filter(None, absent)])} THEN NULL",
        *(f"WHEN {test} THEN {label}" for test, label in zip(tests, labels, strict=True)),
        f"ELSE {last}",
    ]


def _case(branches: list[str]) -> str:
    return "\n  ".join(["CASE", *branches]) + "\nEND"
