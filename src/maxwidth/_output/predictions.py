"""A table's rows, with a rule's prediction and width added."""

import csv
import io
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import printable, shown
from maxwidth._columns.column import read_column
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.prediction import flagged, signed_widths
from maxwidth._sources.files.cells.durations import duration_texts
from maxwidth._sources.files.cells.measurement import read_measurement
from maxwidth._sources.files.cells.text import Measurement
from maxwidth._sources.files.formats.parquet import sink
from maxwidth._sources.files.table.table import Table, key

ADDED = ("prediction", "width")

_FORMULA = r"^(\s*[=+@-]|[\t\r])"
_HARMLESS = r"^\s*([+-]+|[+-][0-9.,:]+([eE][+-]?[0-9]+)?( ?%| [a-z]{1,3})?)\s*$"


def added_names(table: Table) -> list[str]:
    """The names of the new columns. One that the table has already is left alone."""
    names = []
    for name in ADDED:
        free = (name if number == 1 else f"{name}_{number}" for number in range(1, len(table.names) + 2))
        names.append(next(choice for choice in free if choice not in table.names))
    return names


def measure_for(rule: Rule, table: Table, feature: str) -> Measurement:
    """Read the column, and refuse whatever the rule cannot answer before anything is written."""
    measurement = read_measurement(table, table.find(feature))
    if measurement.censoring:
        measurement.censoring.check(rule)
    return measurement


def write_parquet(rule: Rule, table: Table, measurement: Measurement, output: BinaryIO) -> None:
    names = [*table.names, *added_names(table)]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Parquet cannot hold two columns named {shown(repeated)}. Write a .csv file.")
    rows = _predicted(rule, rule.labels, table, measurement)
    with table.display():
        sink(rows.rename(dict(zip(rows.collect_schema(), names, strict=True))), output)


def write_text(
    rule: Rule,
    table: Table,
    measurement: Measurement,
    output: BinaryIO,
    feature: str,
    separator: str,
    progress: Callable[[int, int | None], object],
) -> None:
    """A cell that was text in a workbook or a typed file stays text. One from a CSV file is written as it was."""

    def write(text: str) -> None:
        output.write((printable(text, keep="\n\t") if output.isatty() else text).encode())

    rows = _predicted(rule, tuple(map(str, rule.labels)), table, measurement)
    names = [*table.names, *added_names(table)]
    for name, (column, dtype) in zip(names, rows.collect_schema().items(), strict=True):
        if isinstance(dtype, pl.Duration):
            rows = rows.with_columns(duration_texts(pl.col(column), dtype.time_unit).alias(column))
        elif dtype.is_nested() or dtype == pl.Binary:
            raise InputError(f"Text cannot hold the type of column {shown(name)}. Use --output FILE.parquet.")
        elif dtype in (pl.String, pl.Categorical, pl.Enum) and (
            column == "prediction" or table.form != "text"
        ):
            rows = rows.with_columns(_as_text(pl.col(column).cast(pl.String)).alias(column))
    if table.form != "text":
        names = pl.select(_as_text(pl.lit(pl.Series(names)))).to_series().to_list()
    if measurement.decimal_comma or _has_decimal_commas(table, feature):
        rows = rows.with_columns(pl.col("width").cast(pl.String).str.replace(".", ",", literal=True))
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(names)
    write(header.getvalue().removesuffix("\r\n") + "\n")
    done, total = 0, None if table.is_text else table.survey(rows=pl.len())["rows"]
    for batch in rows.collect_batches():
        write(batch.write_csv(include_header=False, separator=separator))
        progress(done := done + len(batch), total)


def _predicted(rule: Rule, labels: tuple[Any, ...], table: Table, measurement: Measurement) -> pl.LazyFrame:
    answer = partial(_answers, rule, pl.Series(labels, strict=False))
    # One value shows the answers' types, and whether the rule is for this kind of column at all.
    trial = answer(table.collect(table.frame.select(measurement.values).drop_nulls().head(1)).to_series())
    answers = measurement.values.map_batches(
        lambda values: answer(values).cast(trial.dtype), trial.dtype, is_elementwise=True
    )
    return table.frame.select(*map(key, range(len(table.names))), answers=answers).unnest("answers")


def _answers(rule: Rule, labels: pl.Series, values: pl.Series) -> pl.Series:
    segments, column = segments_of(rule), read_column(values, "x")
    calls = labels.gather(flagged(segments, column).astype(np.uint8)).scatter(
        np.flatnonzero(column.absent()), None
    )
    widths = signed_widths(segments, column)
    if widths.dtype.kind == "m" and np.datetime_data(widths.dtype)[0] not in ("us", "ns"):
        widths = widths.astype("m8[ms]")
    return pl.DataFrame(
        dict(zip(ADDED, (calls, pl.Series(widths, nan_to_null=True)), strict=True))
    ).to_struct()


def _has_decimal_commas(table: Table, feature: str) -> bool:
    """Whether the rest of the file shows the mark, where a column of whole numbers does not."""
    if table.reading.decimal or not table.decimal_commas or table.separator == ",":
        return table.reading.decimal == "comma"
    return not table.survey(points=pl.col(key(table.find(feature))).str.contains(r"\.").any())["points"]


def _as_text(cells: pl.Expr) -> pl.Expr:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    return (
        pl.when(cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS))
        .then("'" + cells)
        .otherwise(cells)
    )
