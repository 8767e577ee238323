"""`maxwidth export`: print a saved rule as SQL, an Excel formula or Python."""

import sys
from typing import Annotated, Any

import maxwidth as mw
from maxwidth._base.errors import InputError
from maxwidth._base.wording import printable, series
from maxwidth._cli import flags
from maxwidth._cli.flags import flag
from maxwidth._cli.output import tell
from maxwidth._rules.exports.dialects import DIALECTS
from maxwidth._rules.exports.languages import LANGUAGES


def export(
    rule_file: flags.RuleFile,
    to: Annotated[str, flag(f"One of {', '.join(LANGUAGES)}.", None, "LANGUAGE")],
    column: Annotated[
        list[str] | None,
        flag(
            "The column; for Excel a cell (A2) or a table's column. For a panel or a score, FEATURE=NAME for each.",
            None,
            "NAME",
        ),
    ] = None,
    dialect: Annotated[str | None, flag(f"For SQL: {', '.join(DIALECTS)}.", None, "NAME")] = None,
    by_group: flags.ByGroup = None,
    group_column: Annotated[
        str | None, flag("The column of groups; for Excel, a cell (B2).", None, "NAME")
    ] = None,
    points: Annotated[
        bool, flag("For a score: give the total in place of the label.", None, None, "--points")
    ] = False,
) -> None:
    """Print a saved rule as an SQL expression, an Excel formula or a Python function."""
    rule = mw.load(rule_file, by_group=by_group)
    named: Any = column and column[-1]
    if rule._names_its_columns:
        named = dict(text.rpartition("=")[::2] for text in column or ())
        if "" in named:
            raise InputError(
                f"For a {rule.kind}, --column must say which feature it renames, as in --column FEATURE=NAME."
            )
        if to == "excel" and not named:
            tell(
                f"Note: The cells from A2 on must hold {series(list(map(str, rule.features)))}. To "
                "name others, use --column."
            )
    code = rule.export(to, column=named, dialect=dialect, group_column=group_column, points=points).rstrip()
    print(printable(code, keep="\n") if sys.stdout.isatty() else code)
