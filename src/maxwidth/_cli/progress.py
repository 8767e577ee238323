"""Progress on standard error, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from maxwidth._base.progress import ScanDisplay

_showing = False


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[int, int | None], object]]:
    """Gives a function to call with the work done, and with all the work if that is known.

    A bar that opens inside another shows nothing.
    """
    global _showing
    if _showing or not wanted or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = title, BarColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task, _showing = display.add_task("", total=None), True
        try:
            yield lambda done, total: display.update(
                task,
                completed=done,
                total=total,
                description=f"{done:,}" + (f" of {total:,}" if total else ""),
            )
        finally:
            _showing = False


def passes() -> ScanDisplay:
    """An engine does not say how far a scan has got, so each shows its number and its time."""
    numbers = count(1)
    return lambda: progress_bar(f"Reading, pass {next(numbers)}")
