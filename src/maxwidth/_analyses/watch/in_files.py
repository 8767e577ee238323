"""Count a rule's calls in each batch of some files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from maxwidth._base.notice import Notice
from maxwidth._base.wording import unused_name
from maxwidth._columns.declarations import Declarations
from maxwidth._data.file_data import FileData
from maxwidth._data.file_roles import with_saved_roles
from maxwidth._data.read import Files
from maxwidth._data.roles import Roles
from maxwidth._files.batches import batch_cells, files_in_order, is_blank, refuse_repeats
from maxwidth._files.cells.text import cell_text
from maxwidth._files.paths import readable
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.table import Table
from maxwidth._rules.kinds import AnyRule
from maxwidth._sources.calls import Amounts, Calls
from maxwidth._sources.engines.batches import Watched, count_calls
from maxwidth._sources.engines.frames import Frame


@contextmanager
def calls_in_files(
    rule: AnyRule,
    files: Files,
    roles: Roles,
    declared: Declarations,
    label: str | None,
    period: str | None,
    in_order: bool,
    amounts: Amounts | None,
) -> Iterator[tuple[Calls, list[Notice]]]:
    """Also the notices on how they were read. Within the block, the calls can scan a large table again.

    Some files may lack the `label`, which `roles` has only if a promise needs it.
    """
    features, batch = list(roles.features), roles.by
    file_names = {} if batch else files_in_order(files.paths, files._typed, in_order)
    batches = list(file_names.values()) or None
    column = unused_name(batch or "file", features)
    if not (filled := [path for path in files.paths if not is_blank(path)]):
        no_rows = Frame(pl.DataFrame(schema=dict.fromkeys([*features, column], pl.Null)))
        yield count_calls(no_rows, rule, Watched(features, {"batch": column}, list, None, batches, False)), []
        return

    opened = files._only(filled)._open(roles, declared, optional=label)
    table = opened.table
    saved = with_saved_roles(table, roles)
    if saved.cluster is None:
        refuse_repeats(table, roles.label, bool(saved.counts and not batch))
    has_labels = roles.label is not None and _has_any(table, roles.label)
    data = FileData(opened, roles if has_labels else replace(roles, label=None))
    read = rule_columns(table, rule, features)
    columns = dict(zip(features, read.values, strict=True))
    if batch:
        columns[column] = batch_cells(table, table.find(batch), bool(period))
    elif "file" in table.schema:
        columns[column] = pl.col("file").replace(file_names)
    else:
        columns[column] = pl.lit(file_names[readable(filled[0])])
    further = amounts.among(table.names) if amounts else {}
    columns |= {name: data.measurement(name).values for name in further.values()}
    places = data.class_places(len(rule._classes) - 1) if has_labels else pl.lit(None, pl.Int32)
    frame, named = data.as_frame(columns, places)
    asked = Watched(
        features, named | further | {"batch": column}, list, period, batches, False, table.display, amounts
    )
    calls = count_calls(Frame(frame if table.large else table.collect(frame)), rule, asked)
    yield calls, [*data.notices, *read.notices]


def _has_any(table: Table, label: str) -> bool:
    """Whether any label has arrived."""
    labels = table.frame.select(cell_text(table, table.find(label))).drop_nulls()
    return len(table.collect(labels.head(1))) > 0
