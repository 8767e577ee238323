"""A rule as code that runs without this package."""

from collections.abc import Mapping
from typing import Any

from maxwidth._base.errors import InputError, choice, unknown_name
from maxwidth._base.wording import listed, shown
from maxwidth._rules.conditions import Switch, Tree, Votes
from maxwidth._rules.exports.excel import excel_formula, excel_votes
from maxwidth._rules.exports.python import python_function, python_votes
from maxwidth._rules.exports.sql import sql_expression, sql_votes

LANGUAGES = ("sql", "excel", "python")


def export(rule: Tree, language: str, column: Any, dialect: str | None, group_column: str | None) -> str:
    choice("The language to export to", language, LANGUAGES)
    several = isinstance(rule, Votes) and isinstance(column, Mapping)
    columns = column.values() if several else [column]
    for argument, given in (*(("column", one) for one in columns), ("group_column", group_column)):
        if given is not None and not (isinstance(given, str) and given):
            raise InputError(f"{argument} must be a name; got {shown(given)}.")
    if group_column and not isinstance(rule, Switch):
        raise InputError("group_column is only for a rule that has a cut for each group.")
    if dialect is not None and language != "sql":
        raise InputError(f"dialect is for 'sql' only; got it with {language!r}.")
    if isinstance(rule, Votes):
        return _export_votes(rule, language, column or {}, dialect)
    if language == "excel":
        return excel_formula(rule, column, group_column)
    name = column or (rule.otherwise if isinstance(rule, Switch) else rule).feature or "x"
    rule = rule._replace(by=group_column) if isinstance(rule, Switch) and group_column else rule
    if isinstance(rule, Switch) and rule.by == name:
        raise InputError(f"The column {shown(name)} cannot hold both the value and its group.")
    return sql_expression(rule, name, dialect) if language == "sql" else python_function(rule, name)


def _export_votes(rule: Votes, language: str, columns: Any, dialect: str | None) -> str:
    features = [one.feature for one in rule.votes]
    if not isinstance(columns, Mapping):
        kind = "score" if rule.are_points else "panel"
        raise InputError(f"For a {kind}, column must map its features, {listed(features)}, to other names.")
    for name in columns.keys() - set(features):
        raise unknown_name("feature", name, features)
    if language == "excel":
        return excel_votes(rule, columns)
    renamed = tuple(one._replace(feature=columns.get(one.feature, one.feature)) for one in rule.votes)
    rule = rule._replace(votes=renamed)
    return sql_votes(rule, dialect) if language == "sql" else python_votes(rule)
