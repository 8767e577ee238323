"""A rule as an SQL expression."""

from maxwidth._rules.conditions import Conditions, Switch, Vote, Votes
from maxwidth._rules.exports.dialects import SqlDialect, dialect_named
from maxwidth._rules.exports.lookups import Lookup
from maxwidth._rules.exports.sql_categories import lookup_branches
from maxwidth._rules.exports.sql_numbers import may_be_for_booleans, number_tests
from maxwidth._rules.exports.sql_times import time_tests


def sql_expression(rule: Conditions | Switch, column: str, dialect: str | None) -> str:
    spelt = dialect_named(dialect)
    name = spelt.quoted(column)
    if isinstance(rule, Conditions):
        missing = "NULL" if rule.if_missing is None else spelt.values(rule.labels)[rule.if_missing]
        return _case(_branches(rule, name, spelt, [rule], missing))
    every = [*rule.cases.values(), rule.otherwise]
    # The test for a missing reading is the same in each group, so it is written once. Levels need none.
    shared = 0 if rule.otherwise.coding.levels else 1
    absent = _branches(rule.otherwise, name, spelt, every)[:shared]

    def in_group(own: Conditions) -> str:
        return _inline(_branches(own, name, spelt, every)[shared:])

    if not rule.ranges:
        return _case(
            [*absent, *lookup_branches(Lookup.of_groups(rule, in_group), spelt.quoted(rule.by), spelt)]
        )
    ranges, cases = rule.numbered
    each = (f"WHEN {number} THEN {in_group(own)}" for number, own in enumerate(cases, 1))
    return _case([*absent, f"ELSE CASE {sql_expression(ranges, rule.by, dialect)} {' '.join(each)} END"])


def sql_votes(rule: Votes, dialect: str | None) -> str:
    spelt = dialect_named(dialect)

    def total(if_unknown: str) -> str:
        return "\n    + ".join(_vote(one, if_unknown, spelt) for one in rule.votes) or "0"

    if rule.at_least is None:
        return f"({total('NULL')})"
    labels = spelt.values(rule.labels)
    negative, positive = (labels[label] for label in rule.labels)
    if rule.are_points:  # so that the total is written once, and an unknown one gives NULL
        side = f"SIGN(2 * ({total('NULL')}) - ({2 * rule.at_least - 1}))"
        return f"CASE {side}\n  WHEN 1 THEN {positive}\n  WHEN -1 THEN {negative}\nEND"
    least, most = total("0"), total("1")
    branches = [f"WHEN {least}\n    >= {rule.at_least} THEN {positive}"]
    if most != least:
        branches.append(f"WHEN /* a blank would decide */ {most}\n    >= {rule.at_least} THEN NULL")
    return _case([*branches, f"ELSE {negative}"])


def _vote(vote: Vote, if_unknown: str, dialect: SqlDialect) -> str:
    name = dialect.quoted(vote.feature)
    missing = if_unknown if vote.if_missing is None else str(vote.if_missing)
    if lookup := Lookup.of_vote(vote, missing, if_unknown):
        return _inline(lookup_branches(lookup, name, dialect))
    assert isinstance(vote.test, Conditions)
    return _inline(_branches(vote.test, name, dialect, [vote.test], missing))


def _branches(
    rule: Conditions, name: str, dialect: SqlDialect, every: list[Conditions], missing: str = "NULL"
) -> list[str]:
    """But for levels, the first is for a missing value. `every` has all the conditions that read this column."""
    literals = dialect.values(rule.labels)
    if rule.coding.levels:
        return lookup_branches(Lookup.of_levels(rule, literals.__getitem__, missing, "NULL"), name, dialect)
    if rule.cuts.scale.unit:
        absent, tests = time_tests(rule, name, dialect)
    else:
        absent, tests = number_tests(rule, name, dialect, all(may_be_for_booleans(one.cuts) for one in every))
    *labels, last = (literals[label] for label in rule.outcomes)
    return [
        f"WHEN {' OR '.join(absent)} THEN {missing}",
        *(f"WHEN {test} THEN {label}" for test, label in zip(tests, labels, strict=True)),
        f"ELSE {last}",
    ]


def _inline(branches: list[str]) -> str:
    return f"CASE {' '.join(branches)} END" if len(branches) > 1 else branches[0].removeprefix("ELSE ")


def _case(branches: list[str]) -> str:
    return "\n  ".join(["CASE", *branches]) + "\nEND" if len(branches) > 1 else _inline(branches)
