"""What every command does beyond Typer's defaults."""

import glob
import os
import shlex
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from maxwidth._cli.output import drop_unwritten_output, tell
from maxwidth._files.paths import find_files, readable


class Command(TyperCommand):
    cut_short = False  # whether a command ended well, but before its output did
    typed = ""  # the command that is running, as a shell would take it, but with no folders
    _inputs: tuple[str, ...] = ()

    @classmethod
    def files(cls) -> list[str]:
        """The paths of the files that the command reads, as its notices name them."""
        return list(map(readable, find_files(cls._inputs)))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Say when a flag that takes one value was given several, of which only the last is used."""
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(order).items():
            if times > 1 and not flag.multiple and not getattr(flag, "is_flag", True):
                last = values[flag.name or ""]
                last = last if isinstance(last, str) else " ".join(last)
                tell(f"Note: {flag.opts[0]} was given {times} times. Only the last value, {last}, is used.")
        Command._inputs = tuple(values.get("files") or ())
        of_files = [one for one in self.params if str(one.metavar).startswith(("FILE", "RULE"))]
        flags = {name for one in of_files for name in one.opts if name.startswith("-")}
        words = _without_folders(args, [*Command._inputs, values.get("rule_file")], flags)
        Command.typed = shlex.join([*ctx.command_path.split(), *words])
        return super().parse_args(ctx, args)

    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if isinstance(one, TyperArgument))]

    def invoke(self, ctx: Any) -> Any:
        """A reader that has what it wanted, as with `| head`, is no failure. Typer would exit with 1."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            drop_unwritten_output()
            Command.cut_short = True
            return None


class Program(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))


def _without_folders(
    words: list[str], paths: Collection[str | None], flags: Collection[str]
) -> Iterator[str]:
    """`paths` are the arguments that name files, and `flags` those that take a path."""
    for before, word in zip(["", *words], words, strict=False):
        flag, equals, value = word.partition("=")
        if word in paths or before in flags:
            yield _file_name(word)
        elif equals and flag in flags:
            yield f"{flag}={_file_name(value)}"
        else:
            yield word


def _file_name(path: str) -> str:
    """A folder of data, or a glob of such folders, is only called FOLDER."""
    if os.path.isdir(path) or any(map(os.path.isdir, glob.iglob(path))):
        return "FOLDER"
    return os.path.basename(path)


def _without_type_names(params: list[Any]) -> list[Any]:
    """Typer's help would show <bool> beside a switch, and <list[str]> beside the files."""
    for param in params:
        if isinstance(param, TyperArgument) or param.is_flag:
            param.display_type_rich = lambda ctx: None
    return params
