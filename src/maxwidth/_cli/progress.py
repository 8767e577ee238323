"""Progress on standard error, if that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from maxwidth._base.progress import Progress, ScanDisplay

_showing = False


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Progress]:
    """Gives a function to call with the work done, and with all the work if that is known.

    A bar that opens inside another shows nothing.
    """
    global _showing
    if _showing or not wanted or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich import console, progress

    columns = title, progress.BarColumn(), "{task.description}", progress.TimeElapsedColumn()
    stderr = console.Console(stderr=True)
    with progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as display:
        task, _showing = display.add_task("", total=None), True

        def update(done: int, total: int | None) -> None:
            text = f"{done:,} of {total:,}" if total else f"{done:,}"
            display.update(task, completed=done, total=total, description=text)

        try:
            yield update
        finally:
            _showing = False


def passes() -> ScanDisplay:
    """An engine does not say how far a scan has got, so each shows its number and its time."""
    numbers = count(1)
    return lambda: progress_bar(f"Reading, pass {next(numbers)}")
