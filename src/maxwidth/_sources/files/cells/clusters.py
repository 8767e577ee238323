"""The column that names each row's patient or lot, and the warning when there seems to be one that was not named."""

import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import replace

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._sources.files.cells.text import cell_text
from maxwidth._sources.files.table.table import Table, folded
from maxwidth._tally.clusters import NAME_EACH_CLUSTER

_UNIT = (
    "patient|pat|pt|subject|subj|participant|person|individual|animal|mouse|donor|customer|client|user|household|"
    "family|lot|batch|wafer|cluster|mrn|usubjid|pid|id"
)
_NAME = re.compile(rf"({_UNIT})[ _.-]?(id|no|nr|num|number|code|name|key|#)?\.?")
# Enough rows to show that a name repeats.
_SAMPLE = 100_000


def cluster_names(table: Table, index: int) -> pl.Expr:
    """Spaces and letter case do not matter, since to part one cluster in two would tighten the limits."""
    if table.dtype(index).is_nested():
        raise InputError(
            f"Column {shown(table.name(index))} has the type {table.dtype(index)}, which names no cluster."
        )
    names = _names(table, index)
    if table.survey(lacking=names.is_null().any())["lacking"]:
        raise table.bad_cell(index, names.is_null(), f"which names no cluster. {NAME_EACH_CLUSTER}")
    return names


def repeated_names_notices(table: Table, taken: Collection[int]) -> Iterator[str]:
    for index, name in enumerate(table.names):
        if index not in taken and _NAME.fullmatch(folded(name)) and not table.dtype(index).is_nested():
            names = table.collect(
                table.frame.head(_SAMPLE).select(_names(table, index)).drop_nulls()
            ).to_series()
            if names.n_unique() < len(names):
                yield (
                    f"Column {shown(table.name(index))} looks like an identifier, and repeats. Rows "
                    "that share one may not "
                    "be independent, and the limits would then be too tight. If so, say --cluster "
                    f"{shlex.quote(table.unique_name(index))}."
                )
                return


def _names(table: Table, index: int) -> pl.Expr:
    """A code of --missing is for the measurement, so patient 999 keeps that name."""
    return cell_text(replace(table, reading=replace(table.reading, missing=())), index)
