"""Write the tables of reference/commands.md from the Typer app. Run this after changing a command or a flag."""

import inspect
from pathlib import Path

from typer.main import get_command

from maxwidth._cli.main import app

PAGE = Path(__file__).parents[1] / "reference" / "commands.md"
MARK = "<!-- `python docs/site/commands.py` writes all that follows. -->\n"


def page():
    """The page's own introduction, and then a section for each command."""
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(section(*named) for named in get_command(app).commands.items())


def section(name, command):
    usage = " ".join(["maxwidth", name, *(typed(one) for one in command.params if one.required), "[FLAGS]"])
    panels = {}
    for one in command.params:
        panels.setdefault(one.rich_help_panel or ("Argument" if is_argument(one) else "Flag"), []).append(
            row(one)
        )
    tables = (f"\n| {panel} | Meaning |\n|---|---|\n{''.join(rows)}" for panel, rows in panels.items())
    return f"\n## `{name}`\n\n{inspect.cleandoc(command.help)}\n\n```text\n{usage}\n```\n{''.join(tables)}"


def is_argument(parameter):
    return parameter.param_type_name == "argument"


def typed(parameter):
    if is_argument(parameter):
        return parameter.metavar
    names = ", ".join(parameter.opts)
    either = " / ".join([names, *parameter.secondary_opts])
    return " ".join(filter(None, [either, parameter.metavar]))


def row(parameter):
    default = parameter.default
    meaning = parameter.help + ("" if default is None or default is False else f" Default: `{default}`.")
    return f"| `{typed(parameter)}` | {meaning} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
