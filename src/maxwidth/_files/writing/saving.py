"""Write a file so that nothing is lost: only one of the same kind is replaced, and only by a complete one."""

import errno
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from maxwidth._base.errors import InputError
from maxwidth._files.writing.file_kinds import FileKind


def json_text(data: Any) -> str:
    return json.dumps(data, indent=2, allow_nan=False)


def check_replaceable(path: Path, kind: FileKind) -> None:
    """An empty file, a pipe or a device holds nothing to lose."""
    with _naming(path):
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.is_file() and path.stat().st_size and not kind.fits(path):
            raise InputError(
                f"{path} exists already and is not {kind.name}, so it was left as it is. "
                "Choose another name, or delete it."
            )


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(f"{text}\n".encode())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file and rename at the end, so that a failure leaves what was there untouched."""
    with _naming(path):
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


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror or error}.") from None
