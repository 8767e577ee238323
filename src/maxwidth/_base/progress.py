"""How the command line is told that a scan is under way."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

# Gives the context in which a scan runs, such as a progress display.
ScanDisplay: TypeAlias = Callable[[], AbstractContextManager[object]]
