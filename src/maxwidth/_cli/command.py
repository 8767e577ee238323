"""What every command does beyond Typer's defaults."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterator
from contextvars import ContextVar
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from maxwidth._cli.output import drop_unwritten_output, tell
from maxwidth._files.paths import without_folders

# The command that is running, as a shell would take it, but with no folders.
TYPED: ContextVar[str] = ContextVar("typed")


class CutShort(Exception):
    """The reader of the output has what it wanted, as with `| head`. That is no failure."""


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Say when a flag that takes one value was given several, of which only the last is used."""
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(order).items():
            if times > 1 and not flag.multiple and not getattr(flag, "is_flag", True):
                last = values[flag.name or ""]
                last = last if isinstance(last, str) else " ".join(last)
                tell(f"Note: {flag.opts[0]} was given {times} times. Only the last value, {last}, is used.")
        of_files = [one for one in self.params if str(one.metavar).startswith(("FILE", "RULE"))]
        flags = {name for one in of_files for name in one.opts if name.startswith("-")}
        words = _shown_words(args, [*(values.get("files") or ()), values.get("rule_file")], flags)
        TYPED.set(shlex.join([*ctx.command_path.split(), *words]))
        return super().parse_args(ctx, args)

    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if isinstance(one, TyperArgument))]

    def invoke(self, ctx: Any) -> Any:
        """For a broken pipe, Typer would exit with 1."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            drop_unwritten_output()
            raise CutShort from None


class Program(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))


def _shown_words(words: list[str], paths: Collection[str | None], flags: Collection[str]) -> Iterator[str]:
    """`paths` are the arguments that name files, and `flags` those that take a path."""
    for before, word in zip(["", *words], words, strict=False):
        flag, equals, value = word.partition("=")
        if word in paths or before in flags:
            yield without_folders(word)
        elif equals and flag in flags:
            yield f"{flag}={without_folders(value)}"
        else:
            yield word


def _without_type_names(params: list[Any]) -> list[Any]:
    """Typer's help would show <bool> beside a switch, and <list[str]> beside the files."""
    for param in params:
        if isinstance(param, TyperArgument) or param.is_flag:
            param.display_type_rich = lambda ctx: None
    return params
