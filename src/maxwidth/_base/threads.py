"""Share a pass over many rows between cores, while the main thread stays free to handle Ctrl-C.

These are plain threads that end with their job. Numba's own pool would make a later fork unsafe, and the locks of
`threading` can be left in a wrong state by an interruption. If the caller is interrupted it does not wait: each
thread finishes the item in hand, and its result is dropped.
"""

import _thread
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import numba

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Held while a setting of Matplotlib, or the filter of warnings, is changed. Those belong to the whole process.
LIBRARY_SETTINGS = threading.RLock()
# Starting a thread costs about as much as a pass over this many rows.
ROWS_PER_THREAD = 250_000
# The passes wait on memory, which more threads than this do not make faster.
_MOST_THREADS = 8
# On Windows a wait ignores Ctrl-C, so it is broken off this often.
_WAIT_SECONDS = 0.1


def in_threads(job: Callable[[_Item], _Result], items: Sequence[_Item], rows: int) -> list[_Result]:
    """Run `job` on each item: side by side if `rows` are enough to pay for the threads, else here."""
    if rows < 2 * ROWS_PER_THREAD:
        return [job(item) for item in items]
    return _run(job, items, min(_threads(rows), len(items)))


def in_parts(job: Callable[[slice], _Result], rows: int) -> list[_Result]:
    """Run `job` on one slice of the rows for each thread. The results come in the rows' order."""
    parts = _threads(rows)
    ends = [rows * part // parts for part in range(parts + 1)]
    return in_threads(job, [slice(*pair) for pair in pairwise(ends)], rows)


def off_main_thread(job: Callable[[_Item], _Result], item: _Item) -> _Result:
    """Run one job where no signal's handler can land in it."""
    if _thread.get_ident() != threading.main_thread().ident:
        return job(item)
    return _run(job, [item], 1)[0]


def _threads(rows: int) -> int:
    return max(1, min(numba.config.NUMBA_NUM_THREADS, _MOST_THREADS, rows // ROWS_PER_THREAD))


def _run(job: Callable[[_Item], _Result], items: Sequence[_Item], threads: int) -> list[_Result]:
    results: list[Any] = [None] * len(items)
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def work(first: int) -> None:
        try:
            for index in range(first, len(items), threads):
                results[index] = job(items[index])
            endings.put(None)
        except BaseException as error:
            endings.put(error)

    for first in range(threads):
        _thread.start_new_thread(work, (first,))
    running = threads
    while running:
        with suppress(Empty):
            if (error := endings.get(timeout=_WAIT_SECONDS)) is not None:
                raise error
            running -= 1
    return results
