"""Temporary copies, which are deleted when the command ends."""

import errno
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import TypeAlias

from maxwidth._base.errors import InputError

# A new path in the temporary folder.
Scratch: TypeAlias = Callable[[], Path]


@contextmanager
def scratch_files() -> Iterator[Scratch]:
    """The folder is made on first use, so a tidy file can be read where nothing is writable."""
    with ExitStack() as stack:
        folder = cache(lambda: Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="maxwidth-"))))
        numbers = count()
        yield lambda: folder() / str(next(numbers))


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
