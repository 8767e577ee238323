"""A rule as code that runs without this package."""

from maxwidth._base.errors import InputError, choice
from maxwidth._base.wording import shown
from maxwidth._rules.conditions import Switch, Tree
from maxwidth._rules.exports.excel import excel_formula
from maxwidth._rules.exports.python import python_function
from maxwidth._rules.exports.sql import sql_expression

LANGUAGES = ("sql", "excel", "python")


def export(
    rule: Tree, language: str, column: str | None, dialect: str | None, group_column: str | None
) -> str:
    choice("The language to export to", language, LANGUAGES)
    for argument, given in (("column", column), ("group_column", group_column)):
        if given is not None and not (isinstance(given, str) and given):
            raise InputError(f"{argument} must be a name; got {shown(given)}.")
    if group_column and not isinstance(rule, Switch):
        raise InputError("group_column is only for a rule that has a cut for each group.")
    if dialect is not None and language != "sql":
        raise InputError(f"dialect is for 'sql' only; got it with {language!r}.")
    if language == "excel":
        return excel_formula(rule, column, group_column)
    name = column or (rule.otherwise if isinstance(rule, Switch) else rule).feature or "x"
    rule = rule._replace(by=group_column) if isinstance(rule, Switch) and group_column else rule
    return sql_expression(rule, name, dialect) if language == "sql" else python_function(rule, name)
