"""Progress on standard error, if that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from maxwidth._base.progress import Progress

if TYPE_CHECKING:
    import rich.progress


class Bar:
    """A command's one line of progress, which appears when there is something to show."""

    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._passes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hide()

    def counting(self, title: str) -> Progress:
        """A function to call with the work done, and with all the work if that is known."""
        return lambda done, total: self.show(title, done, total)

    @contextmanager
    def scan(self) -> Iterator[None]:
        """An engine does not say how far a scan has got, so each shows its number and its time."""
        self._passes += 1
        if self._display:
            yield
            return
        self.show(f"Reading, pass {self._passes}")
        try:
            yield
        finally:
            self.hide()

    def show(self, title: str, done: int = 0, total: int | None = None) -> None:
        if not (sys.stderr and sys.stderr.isatty()):
            return
        if self._display is None:
            from rich import console, progress

            columns = (
                "{task.description}",
                progress.BarColumn(),
                "{task.fields[count]}",
                progress.TimeElapsedColumn(),
            )
            stderr = console.Console(stderr=True)
            self._display = progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False)
            self._display.add_task(title, total=None, count="")
            self._display.start()
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        task = self._display.task_ids[0]
        self._display.update(task, completed=done, total=total, description=title, count=count)

    def hide(self) -> None:
        if self._display:
            self._display.stop()
        self._display = None
