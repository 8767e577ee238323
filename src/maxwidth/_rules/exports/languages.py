"""A rule as code that runs without this package."""

from maxwidth._base.errors import InputError, choice
from maxwidth._base.wording import shown
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.excel import excel_formula
from maxwidth._rules.exports.python import python_function
from maxwidth._rules.exports.sql import sql_expression

LANGUAGES = ("sql", "excel", "python")


def export(rule: Conditions, language: str, column: str | None, dialect: str | None) -> str:
    choice("The language to export to", language, LANGUAGES)
    if column is not None and not (isinstance(column, str) and column):
        raise InputError(f"column must be a name; got {shown(column)}.")
    name = column or rule.feature or "x"
    if language == "sql":
        return sql_expression(rule, name, dialect)
    if dialect is not None:
        raise InputError(f"dialect is for 'sql' only; got it with {language!r}.")
    return excel_formula(rule, column) if language == "excel" else python_function(rule, name)
