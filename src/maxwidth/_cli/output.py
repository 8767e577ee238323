"""Results to standard output or to a file, and everything else to standard error."""

import errno
import json
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from maxwidth._base.errors import InputError
from maxwidth._base.wording import printable
from maxwidth._sources.files.paths import identity_of


def json_text(data: Any) -> str:
    return json.dumps(data, indent=2, allow_nan=False)


def show(result: Any, as_json: bool) -> None:
    print(json_text(result.to_dict()) if as_json else result)


def tell(message: str) -> None:
    print(printable(message, keep="\n"), file=sys.stderr)


def drop_unwritten_output() -> None:
    """Python flushes once more on its way out, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(f"{text}\n".encode())


def check_outputs(inputs: Sequence[str | Path], *outputs: Path | None) -> None:
    """Refuse, before any work is done, to write over the input or to write two things to one file."""
    taken = [identity_of(path) for path in inputs]
    for output in filter(None, outputs):
        if identity_of(output) in taken:
            raise InputError(
                f"Writing {output} would overwrite the input or another output. Choose another name."
            )
        taken.append(identity_of(output))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file and rename at the end, so that a failure leaves what was there untouched."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be renamed over
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        draft = target.with_name(f".maxwidth-{secrets.token_hex(8)}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror or error}.") from None
