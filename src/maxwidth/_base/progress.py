"""The types of the callbacks by which the library reports progress, and the command line shows it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

# Gives the context in which a scan runs, such as a progress display.
ScanDisplay: TypeAlias = Callable[[], AbstractContextManager[object]]
# Called with the work done so far, and with all the work if that is known.
Progress: TypeAlias = Callable[[int, int | None], object]
