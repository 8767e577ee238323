"""Compile the inner loops, called *kernels*, with Numba, in such a way that Ctrl-C still works.

Python runs a signal's handler in the main thread, at the next Python code that it meets. Numba runs Python code
where it cannot survive an exception: while it compiles or loads a kernel, and while it turns a kernel's array into
a Python object. So kernels are compiled in another thread, and one that Python calls returns only numbers: the
caller passes in the arrays to fill. A kernel cannot be stopped, so long work is done in `steps` or in threads.
"""

import atexit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numba
from numba.core.compiler_lock import global_compiler_lock
from numpy.typing import NDArray

from maxwidth._base.threads import off_main_thread

Array: TypeAlias = NDArray[Any]

_Function = TypeVar("_Function", bound=Callable[..., Any])

# About a tenth of a second of a kernel's innermost loop.
_WORK_PER_STEP = 2**25


def kernel(function: _Function) -> _Function:
    """Compile on first use, without fast-math: open ends are infinite and comparisons must be exact."""
    compiled: Any
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # Numba found no folder to write its cache to
        compiled = numba.njit(nogil=True, error_model="numpy")(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        compiled.compile = partial(off_main_thread, compiled.compile)
    return compiled


def identical(first: Array, second: Array) -> bool:
    """`np.array_equal` would answer False to an exception from a signal's handler, and drop it."""
    return first.shape == second.shape and bool((first == second).all())


def steps(items: int, work_each: int) -> Iterator[tuple[int, int]]:
    """Split `range(items)` into (start, stop) pairs, between which Python can handle a signal."""
    size = max(1, _WORK_PER_STEP // work_each)
    return ((start, min(start + size, items)) for start in range(0, items, size))


@atexit.register
def _let_the_compiler_finish() -> None:
    """An interrupted caller leaves it running, and LLVM would crash if it were unloaded meanwhile."""
    with global_compiler_lock:
        pass
