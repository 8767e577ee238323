"""The `maxwidth` program: list its commands, run one, and turn a failure into a short message and an exit status."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from maxwidth._base.errors import ChoiceError, InputError
from maxwidth._cli.abstain import abstain
from maxwidth._cli.app import app as open_app
from maxwidth._cli.bands import bands
from maxwidth._cli.certify import certify
from maxwidth._cli.command import Command, Program
from maxwidth._cli.cost import cost
from maxwidth._cli.demo import demo
from maxwidth._cli.export import export
from maxwidth._cli.fit import fit
from maxwidth._cli.grade import grade
from maxwidth._cli.limits import limits
from maxwidth._cli.output import drop_unwritten_output, tell
from maxwidth._cli.panel import panel
from maxwidth._cli.predict import predict
from maxwidth._cli.samples import samples
from maxwidth._cli.score import score
from maxwidth._cli.survival import survival
from maxwidth._cli.theory import bound, growth
from maxwidth._cli.watch import watch
from maxwidth._show.spelling import as_flags, with_flag_names
from maxwidth._version import VERSION

_BAD_INPUT = 2
_COMMANDS: dict[str, list[Callable[..., object]]] = {
    "Start here": [open_app, demo],
    "Learn a rule": [fit, grade, limits, panel, score, bands, survival, abstain, cost],
    "Use a rule": [predict, export],
    "Check a rule, or plan a study": [certify, watch, samples],
    "Explore the theory": [bound, growth],
}

app = typer.Typer(cls=Program, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for heading, commands in _COMMANDS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=heading)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"maxwidth {VERSION}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn a measurement and a yes/no label into a cut-off, with a guarantee about future rows."""


def run(arguments: list[str]) -> int | str | None:
    """Run one command, and return its exit status."""
    if sys.stdout is None:
        return _fail("Standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    status: int | str | None = 0
    try:
        try:
            app(arguments, prog_name="maxwidth")
        except SystemExit as end:
            status = end.code
        sys.stdout.flush()
    except BrokenPipeError:
        drop_unwritten_output()
    except ChoiceError as error:
        return _fail(error.spelt(as_flags))
    except InputError as error:
        return _fail(with_flag_names(str(error)))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        return _fail(f"Standard output cannot show {character!a}. Set PYTHONUTF8=1, or use --json.")
    except OSError as error:
        drop_unwritten_output()
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
        return _fail(f"{cause}.")
    return status


def _fail(message: str) -> int:
    tell(f"Error: {message}")
    return _BAD_INPUT
