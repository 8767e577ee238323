"""Temporary copies of a table."""

import errno
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from maxwidth._base.errors import InputError


class Scratch:
    """Gives new paths in a temporary folder, which is deleted at the latest when this is dropped.

    The folder is made on first use, so a tidy file can be read where nothing is writable.
    """

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._paths = 0
        self.delete: Callable[[], object] = lambda: None

    def __call__(self) -> Path:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="maxwidth-"))
            self.delete = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._paths += 1
        return self._folder / str(self._paths)


@contextmanager
def naming_scratch() -> Iterator[None]:
    """Around work that writes only temporary files, say where the room ran out."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        raise InputError(
            f"Could not write a temporary copy in {tempfile.gettempdir()}: {error.strerror}. "
            "Set TMPDIR to a folder with more room."
        ) from None
