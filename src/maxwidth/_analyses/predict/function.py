"""The public function `predict`."""

from typing import Any

import narwhals as nw

from maxwidth._analyses.predict.predictions import Predictions
from maxwidth._base.errors import InputError
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import native_frame
from maxwidth._data.read import Files, as_files, names_files, read
from maxwidth._data.roles import Roles
from maxwidth._evidence.saved import Evidence
from maxwidth._files.damage import file_errors
from maxwidth._files.table.scratch import Scratch


def predict(
    rule: Any,
    frame: Any,
    *,
    feature: Any = None,
    group_column: Any = None,
    by_group: bool | None = None,
    missing: Any = None,
    real: Any = None,
) -> Predictions:
    """Apply a rule to every row of a table, to write the rows out again with its calls beside them.

    A value that the rule cannot answer, or that is unmistakably a code for a missing one, is refused before anything is
    written. For the labels alone, use the rule's own `predict`; for a lazy frame, its `expression`.

    Parameters
    ----------
    rule
        A rule of any kind, a result that has one, or the path of a saved one.
    frame
        Any table that `fit_table` takes, except a lazy frame.
    feature, group_column, by_group, missing, real
        As in `certify`.

    Examples
    --------
    >>> from maxwidth import Rule
    >>> predict(Rule.where(above=5, feature="x"), {"x": [3, 9]}).to_polars().rows()
    [(3, 0, -2.0), (9, 1, 4.0)]
    """
    evidence = Evidence.of(rule, by_group)
    declared = Declarations.among(locals())
    columns = list(map(str, evidence.rule._columns(feature, group_column)))
    roles = Roles(features=columns, evidence=evidence)
    with file_errors():
        files = as_files(frame) if names_files(frame) else _as_a_file(frame)
        return Predictions(evidence.rule, files, roles, declared)


def _as_a_file(frame: Any) -> Files:
    """A copy in Parquet, which keeps every type, so that frames and files are read by the same code."""
    table = nw.from_native(_from_pandas(native_frame(frame)), eager_only=True, pass_through=True)
    if not isinstance(table, nw.DataFrame):
        raise InputError(
            f"predict takes files, or a data frame that is in memory; got a {type(frame).__name__}. To score a lazy "
            "frame where it lies, use the rule's expression."
        )
    scratch = Scratch()
    table.to_polars().write_parquet(path := scratch())
    files = read(path)
    files._own_folder = scratch
    return files


def _from_pandas(frame: Any) -> Any:
    """An index that says more than a row's place becomes a column, and a column of mixed cells becomes text."""
    if not nw.dependencies.is_pandas_dataframe(frame):
        return frame
    import pandas as pd

    is_plain = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    frame = frame.reset_index(drop=is_plain or set(frame.index.names) <= set(frame.columns)).rename(
        columns=str
    )
    mixed = [
        name for name, cells in frame.items() if pd.api.types.infer_dtype(cells) in ("mixed", "mixed-integer")
    ]
    return frame.astype(dict.fromkeys(mixed, "string"))
