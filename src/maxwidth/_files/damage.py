"""The error for a file that Polars cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager

from maxwidth._base.errors import InputError


@contextmanager
def file_errors() -> Iterator[None]:
    """Polars reads a file only when its rows are needed, so it may find the damage in any step of an analysis."""
    from polars.exceptions import PolarsError

    try:
        yield
    except PolarsError as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"The file cannot be read: {cause}") from None
