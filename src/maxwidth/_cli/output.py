"""Results to standard output, everything else to standard error, and a check of the files to be written."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from maxwidth._base.errors import InputError
from maxwidth._base.text_layout import as_text, with_all_figures
from maxwidth._base.wording import printable
from maxwidth._files.paths import identity_of
from maxwidth._files.writing.file_kinds import FileKind
from maxwidth._files.writing.saving import check_replaceable, json_text
from maxwidth._show.page import reworded
from maxwidth._show.result import Result
from maxwidth._show.spelling import with_flag_names


def show(result: Result, as_json: bool, all_figures: bool = False) -> None:
    if as_json:
        print(json_text(result.to_dict()))
    else:
        parts = reworded(result._page().summary(), with_flag_names)
        print(as_text(with_all_figures(parts) if all_figures else parts))


def tell(message: str) -> None:
    print(printable(message, keep="\n"), file=sys.stderr)


def drop_unwritten_output() -> None:
    """Python flushes once more on its way out, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def check_outputs(inputs: Sequence[str | Path], outputs: Sequence[tuple[Path | None, FileKind]]) -> None:
    """Refuse, before any work is done, to write over the input, another output, or a file of another kind."""
    taken = [identity_of(path) for path in inputs]
    for output, kind in outputs:
        if output is None:
            continue
        if identity_of(output) in taken:
            raise InputError(
                f"Writing {output} would overwrite the input or another output. Choose another name."
            )
        check_replaceable(output, kind)
        taken.append(identity_of(output))
