"""Turn what a public function was given into `Data`. Narwhals and Polars are loaded only for those who need them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from maxwidth._base.errors import InputError
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.ranges import split_by
from maxwidth._columns.series import check_same_index
from maxwidth._data.array_data import ArrayData
from maxwidth._data.data import Data, TableData
from maxwidth._data.read import as_files, is_a_path, names_files
from maxwidth._data.roles import Roles
from maxwidth._tally.rows import UNLABELLED

if TYPE_CHECKING:
    from maxwidth._sources.engines.frames import Frame


def labelled_data(x: Any, y: Any, roles: Roles, declared: Declarations) -> Data:
    """One measurement with labels: two arrays, or two columns of a table."""
    if (y is None) == (roles.label is None) or (y is not None and roles.features):
        raise InputError("Give either x and y, or a table with label= and perhaps feature=.")
    if y is not None and roles.by is not None:
        raise InputError("by names a column, so give a table with feature= and label=, and no y.")
    if y is not None:
        return ArrayData(x, y, roles, declared)
    return feature_data(x, roles, declared)


def feature_data(table: Any, roles: Roles, declared: Declarations) -> TableData:
    """As `table_data`, for an analysis of the one column that is named."""
    if not roles.features:
        raise InputError("Say which column to use with feature=.")
    return table_data(table, roles, declared)


def unlabelled_data(x: Any, roles: Roles, declared: Declarations) -> Data:
    """One measurement alone: an array, or a column of a table."""
    if roles.features:
        return _opened(x, roles, declared)
    if is_a_path(x) or hasattr(x, "collect") or len(getattr(x, "columns", ())) > 1:
        raise InputError("x is a table. Say which column to use with feature=.")
    return ArrayData(x, UNLABELLED, roles, declared)


def table_data(table: Any, roles: Roles, declared: Declarations) -> TableData:
    """Files, a data frame or a mapping from names to arrays, with a column of labels."""
    if roles.label is None:
        raise InputError("Say which column has the labels, with label=.")
    return _opened(table, roles, declared)


def _opened(table: Any, roles: Roles, declared: Declarations) -> TableData:
    by, edges = split_by(roles.by)
    roles = replace(roles, by=by, edges=edges)
    if names_files(table):
        from maxwidth._data.file_data import FileData

        return FileData(as_files(table)._open(roles, declared), roles)
    from maxwidth._data.frame_data import FrameData

    return FrameData(frame_of(table, declared), roles)


def frame_of(table: Any, declared: Declarations | None = None) -> "Frame":
    from maxwidth._sources.engines.frames import Frame

    return Frame(native_frame(table), declared)


def native_frame(table: Any) -> Any:
    """A mapping from names to arrays becomes a frame of Polars."""
    if not isinstance(table, Mapping):
        return table
    import polars as pl

    columns = {str(name): values for name, values in table.items()}
    check_same_index(**columns)
    try:
        return pl.DataFrame(columns, strict=False)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"The arrays do not make a table: {str(error).splitlines()[0]}.") from None
