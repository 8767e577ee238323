"""Write the tables of reference/commands.md from the Typer app. Run this after changing a command or a flag."""

import inspect
from collections import defaultdict
from pathlib import Path

from typer.main import get_command

from maxwidth._cli.main import app

PAGE = Path(__file__).parents[1] / "reference" / "commands.md"
MARK = "<!-- `python docs/site/commands.py` writes all that follows. -->\n"


def page():
    """The page's own introduction, a section for each command, and then the flags that commands share."""
    commands = get_command(app).commands
    uses = defaultdict(dict)  # for each flag, its parameter in each command that takes it
    for name, command in sorted(commands.items(), key=lambda named: -len(named[1].params)):
        for parameter in command.params:
            uses[flag(parameter)][name] = parameter
    shared = {name: parameters for name, parameters in uses.items() if len(parameters) > 1}

    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    sections = [command_section(name, command, shared) for name, command in commands.items()]
    return introduction + MARK + "".join(sections) + shared_section(shared)


def command_section(name, command, shared):
    required = [typed(one) for one in command.params if one.required]
    usage = " ".join(["maxwidth", name, *required, "[FLAGS]"])
    text = f"\n## `{name}`\n\n{inspect.cleandoc(command.help)}\n\n```text\n{usage}\n```\n"

    own = [row(typed(one), meaning(one)) for one in command.params if flag(one) not in shared]
    if own:
        text += table(own)
    borrowed = [f"`{flag(one)}`" for one in command.params if flag(one) in shared and not one.required]
    if borrowed:
        text += f"\n[Shared flags](#shared-flags): {', '.join(borrowed)}.\n"
    return text


def shared_section(shared):
    """The flags are grouped as in the help of the largest command that takes each."""
    panels = defaultdict(list)
    for parameters in shared.values():
        first = next(iter(parameters.values()))
        panel = "Arguments" if is_argument(first) else first.rich_help_panel or "Others"
        panels[panel].append(shared_row(parameters))
    tables = [f"\n### {panel}\n{table(rows)}" for panel, rows in panels.items()]
    return "\n## Shared flags\n" + "".join(tables)


def shared_row(parameters):
    """The commonest meaning of a flag, and then any that it has in other commands."""
    commands_by_use = defaultdict(list)
    for command, parameter in parameters.items():
        commands_by_use[typed(parameter), meaning(parameter)].append(f"`{command}`")
    (form, text), *others = sorted(commands_by_use, key=lambda use: -len(commands_by_use[use]))
    for other_form, other_text in others:
        where = ", ".join(commands_by_use[other_form, other_text])
        if other_form != form:
            where += f", as `{other_form}`"
        text += f"<br>In {where}: {other_text}"
    return row(form, text)


def is_argument(parameter):
    return parameter.param_type_name == "argument"


def flag(parameter):
    return parameter.metavar if is_argument(parameter) else parameter.opts[0]


def typed(parameter):
    if is_argument(parameter):
        return parameter.metavar
    names = ", ".join(parameter.opts)
    either = " / ".join([names, *parameter.secondary_opts])
    return " ".join(filter(None, [either, parameter.metavar]))


def meaning(parameter):
    if parameter.default is None or parameter.default is False:
        return parameter.help
    return f"{parameter.help} Default: `{parameter.default}`."


def row(form, text):
    return f"| `{form}` | {text} |\n"


def table(rows):
    return "\n| Flag | Meaning |\n|---|---|\n" + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
