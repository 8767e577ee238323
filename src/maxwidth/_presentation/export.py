"""A rule as code that runs without this package."""

from maxwidth._presentation.export_excel import excel_formula
from maxwidth._presentation.export_python import python_function
from maxwidth._presentation.export_sql import sql_expression
from maxwidth._values.errors import InputError, choice, shown
from maxwidth._values.rule import Rule

LANGUAGES = ("sql", "excel", "python")


def export(rule: Rule, language: str, column: str | None, dialect: str | None) -> str:
    choice("The language to export to", language, LANGUAGES)
    if column is not None and not (isinstance(column, str) and column):
        raise InputError(f"column must be a name; got {shown(column)}.")
    if language == "sql":
        return sql_expression(rule, column or rule.feature or "x", dialect)
    if dialect is not None:
        raise InputError(f"dialect is for 'sql' only; got it with {language!r}.")
    return (
        excel_formula(rule, column)
        if language == "excel"
        else python_function(rule, column or rule.feature or "x")
    )
