"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from maxwidth._base.declared import options_of
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.typed import number_or_text
from maxwidth._fit.options import GUARANTEE, Options

COLUMNS, MORE, OUTPUT = "Columns", "Further questions", "Output"


def flag(help: str, panel: str | None = None, metavar: str | None = None, *names: str) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, metavar=metavar)


Files = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        help="Separated text, .xlsx, Parquet, JSON Lines, SPSS, Stata or SAS; a folder or glob of them; or - for "
        "standard input.",
    ),
]
RuleFile = Annotated[Path, Argument(metavar="RULE.json", help="What --save wrote.")]
Label = Annotated[str, flag("The column of yes/no labels.", COLUMNS, "COL", "--label")]
Feature = Annotated[str, flag("The column of measurements.", COLUMNS, "COL", "--feature")]
Positive = Annotated[
    list[str] | None,
    flag(
        "The positive label. It may be repeated, and is not needed for 0/1, yes/no or true/false.",
        COLUMNS,
        "VALUE",
        "--positive",
        "--pos-label",
    ),
]
Counts = Annotated[str | None, flag("How many separately observed rows each row stands for.", COLUMNS, "COL")]
Weights = Annotated[
    str | None, flag("Weights, which steer the fit but rule out a guarantee.", COLUMNS, "COL")
]
Cluster = Annotated[
    str | None, flag("The patient or lot of each row, if rows that share one may be alike.", COLUMNS, "COL")
]
Confidence = Annotated[float, flag(options_of(Options)["confidence"].help, GUARANTEE, "P")]
PartialSpecificity = Annotated[
    tuple[float, float] | None,
    flag("Also give the partial AUC over this range of specificity.", MORE, "LOW HIGH"),
]
PartialSensitivity = Annotated[
    tuple[float, float] | None, flag("The same over a range of sensitivity.", MORE, "LOW HIGH")
]
ByGroup = Annotated[
    bool | None,
    flag("Use each group's own cut, as by default, or the pooled one.", COLUMNS, None, "--by-group/--pooled"),
]
GroupColumn = Annotated[
    str | None, flag("The column of groups, if its name is not the rule's.", COLUMNS, "COL")
]
Joint = Annotated[bool, flag("The bounds must hold in all the groups at once.", GUARANTEE, None, "--joint")]
Features = Annotated[
    list[str] | None, flag("A column to try. It may be repeated; by default all are tried.", COLUMNS, "COL")
]
Directions = Annotated[
    list[str] | None, flag("Only higher, or only lower, values of a column may count.", "Rule", "COL=WHERE")
]
Require = Annotated[list[str] | None, flag("A column that must be used. It may be repeated.", "Rule", "COL")]
Time = Annotated[
    list[str] | None,
    flag(
        "The column of follow-up times. For dates, give it twice: the start, and the end.",
        COLUMNS,
        "COL",
        "--time",
    ),
]
Event = Annotated[
    str | None, flag("The column that says whether the time ended in the event.", COLUMNS, "COL", "--event")
]
Censored = Annotated[
    list[str] | None, flag("A further code that counts as censored. It may be repeated.", COLUMNS, "VALUE")
]
Horizon = Annotated[str | None, flag("The time at which to give each group's survival.", MORE, "T")]
Adjust = Annotated[
    list[str] | None, flag("A column to put in a Cox model beside the cut. It may be repeated.", MORE, "COL")
]
SamplingWeight = Annotated[
    str | None, flag("Where only some rows were labelled: 1 over each row's chance of that.", COLUMNS, "COL")
]
MaxWeight = Annotated[
    float | None, flag("The greatest sampling weight that any row could have.", GUARANTEE, "W")
]
IfFlagged = Annotated[
    str | None, flag("The cost of flagging a row: a column, or one number.", COLUMNS, "COL|X", "--if-flagged")
]
IfCleared = Annotated[str | None, flag("The cost of not flagging it.", COLUMNS, "COL|X", "--if-cleared")]
Cap = Annotated[float | None, flag("The most that any one row could cost.", GUARANTEE, "X")]
Holdout = Annotated[float, flag("Keep this share of the rows to certify on; 0 for none.", GUARANTEE, "P")]
Json = Annotated[bool, flag("Print JSON in place of text.", OUTPUT, None, "--json")]


def directions(texts: list[str] | None) -> dict[str, str]:
    found = {column: way for column, _, way in (text.rpartition("=") for text in texts or ())}
    if "" in found:
        raise InputError(
            f"--direction takes a column and a way, as in --direction age=higher; got {shown(found[''])}."
        )
    return found


def groups(text: str | None) -> Any:
    """What --by names: a column or, as in age=40,60, a column with its edges."""
    name, _, edges = (text or "").rpartition("=")
    numbers = list(map(number_or_text, edges.split(",")))
    return {name: numbers} if name and not any(isinstance(one, str) for one in numbers) else text
