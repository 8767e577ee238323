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
    feature: str | None = None,
    group_column: str | None = None,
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
    roles = Roles(features=evidence.rule._columns(feature, group_column), evidence=evidence)
    with file_errors():
        files = as_files(frame) if names_files(frame) else _as_a_file(frame)
        return Predictions(evidence.rule, files, roles, declared)


def _as_a_file(frame: Any) -> Files:
    """A copy in Parquet, which keeps every type, so that frames and files are read by the same code."""
    table = nw.from_native(native_frame(frame), eager_only=True, pass_through=True)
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
