"""Write a table's rows back out with a rule's prediction and width added, for `maxwidth predict`."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from maxwidth._analyses.groups.fitting import uses
from maxwidth._analyses.limits.tolerance import one_class
from maxwidth._base.errors import InputError
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted, listed, printable, shown, unused_name
from maxwidth._columns.coding import Coding
from maxwidth._columns.groups import NO_GROUP, spelling
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._files.cells.durations import duration_texts
from maxwidth._files.formats.parquet import sink
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.table import Table, key, number_key
from maxwidth._fit.notices.missing_codes import refuse_codes
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.exports.engines import label_series
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.panel import Panel, unseen_notices
from maxwidth._tally.rows import UNLABELLED, read_rows
from maxwidth._tally.sorting import sorted_tally

_ADDED = ("prediction", "width", "reasons")

_FORMULA = r"^(\s*[=+@-]|[\t\r])"
_HARMLESS = r"^\s*([+-]+|[+-][0-9.,:]+([eE][+-]?[0-9]+)?( ?%| [a-z]{1,3})?)\s*$"
# Among fewer readings, a code cannot be told from a wild value.
_FEW_VALUES = 10


class Predictions:
    """A rule applied to some columns of a table. What it cannot answer is refused before anything is written."""

    def __init__(self, rule: RuleKind, table: Table, columns: Sequence[str]) -> None:
        self._rule, self._table, self._columns = rule, table, rule_columns(table, rule, columns)
        self._added = [unused_name(name, table.names) for name in _ADDED[: 2 + isinstance(rule, Panel)]]
        self._names = [*table.names, *self._added]
        self._refuse_codes()

    def _refuse_codes(self) -> None:
        """A rule would call -999 as if it were a very low reading."""
        for index, measurement in self._columns.measurements.items():
            first = self._table.frame.select(measurement.values).drop_nulls().head(SAMPLED_ROWS)
            values = self._table.collect(first).to_series()
            if (
                values.dtype.is_numeric()
                and values.n_unique() > _FEW_VALUES
                and not measurement.coding.levels
            ):
                coding = Coding(real=measurement.coding.real)
                rows = read_rows(values.cast(pl.Float64).to_numpy(), UNLABELLED, one_class, coding=coding)
                refuse_codes(sorted_tally(rows), replace(rows.info, feature=self._table.unique_name(index)))

    def notices(self) -> Iterator[str]:
        for usual, name in zip(_ADDED, self._added, strict=False):
            if name != usual:
                yield f"The file has a column {shown(usual)} already, so the new one is {shown(name)}."
        yield from (*self._table.account(), *self._columns.notices)
        if isinstance(self._rule, Panel):
            yield from self._panel_notices(self._rule)
        if isinstance(self._rule, GroupRule):
            yield from self._pooled_notices(self._rule)

    def _panel_notices(self, rule: Panel) -> Iterator[str]:
        for name, values in zip(map(str, rule.features), self._columns.values, strict=True):
            if name in rule._seen:
                cells = self._table.collect(self._table.frame.group_by(cell=values).len().drop_nulls()).rows()
                seen = set(map(spelling, rule._seen[name]))
                yield from unseen_notices(
                    {name: sum(rows for cell, rows in cells if spelling(cell) not in seen)}
                )
        if (
            self._columns.values
            and self._table.survey(
                any=pl.any_horizontal(one.is_null() for one in self._columns.values).any()
            )["any"]
        ):
            calls = self._rows(rule.labels).select(pl.col("prediction").null_count())
            if rows := self._table.collect(calls).item():
                yield rule._no_call_text(rows)

    def _pooled_notices(self, rule: GroupRule) -> Iterator[str]:
        """A group that is misspelt would otherwise lose its own cut unnoticed."""
        groups = (
            self._table.frame.filter(self._columns.values[0].is_not_null())
            .group_by(group=self._columns.values[1])
            .len()
            .sort("group", nulls_last=True)
        )
        pooled = {
            NO_GROUP if name is None else name: rows
            for name, rows in self._table.collect(groups).rows()
            if uses(rule, name) == "pooled"
        }
        if pooled:
            yield (
                f"The pooled cut applies to {counted(sum(pooled.values()), 'row')}, since the rule has no cut for "
                f"{listed(pooled)}."
            )

    def write_parquet(self, output: BinaryIO) -> None:
        names = self._names
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise InputError(f"Parquet cannot hold two columns named {shown(repeated)}. Write a .csv file.")
        rows = self._rows(self._rule.labels)
        with self._table.display():
            sink(rows.rename(dict(zip(rows.collect_schema(), names, strict=True))), output)

    def write_text(self, output: BinaryIO, separator: str, progress: Progress) -> None:
        """A cell that was text in a workbook or a typed file stays text. One from a CSV file is written as it was."""

        def write(text: str) -> None:
            output.write((printable(text, keep="\n\t") if output.isatty() else text).encode())

        table, names, typed = self._table, self._names, self._table.form != "text"
        rows = self._rows(tuple(map(str, self._rule.labels)))
        for name, (column, dtype) in zip(names, rows.collect_schema().items(), strict=True):
            if isinstance(dtype, pl.Duration):
                rows = rows.with_columns(duration_texts(pl.col(column), dtype.time_unit).alias(column))
            elif dtype.is_nested() or dtype == pl.Binary:
                raise InputError(
                    f"Text cannot hold the type of column {shown(name)}. Use --output FILE.parquet."
                )
            elif dtype in (pl.String, pl.Categorical, pl.Enum) and (typed or column in _ADDED):
                rows = rows.with_columns(_as_text(pl.col(column).cast(pl.String)).alias(column))
        if typed:
            names = pl.select(_as_text(pl.lit(pl.Series(names)))).to_series().to_list()
        if self._decimal_comma():
            rows = rows.with_columns(pl.col("width").cast(pl.String).str.replace(".", ",", literal=True))
        header = io.StringIO()
        csv.writer(header, delimiter=separator).writerow(names)
        write(header.getvalue().removesuffix("\r\n") + "\n")
        done, total = 0, None if table.is_text else table.survey(rows=pl.len())["rows"]
        for batch in rows.collect_batches():
            write(batch.write_csv(include_header=False, separator=separator))
            progress(done := done + len(batch), total)

    def write_workbook(self, output: BinaryIO) -> None:
        from maxwidth._files.writing.sheet import MOST_SHEET_ROWS, write_sheet
        from maxwidth._files.writing.sheet_cells import stored_cells, text_cells, typed_cells

        table, mark = self._table, "," if self._decimal_comma() else "."
        rows = table.collect(self._rows(self._rule.labels).head(MOST_SHEET_ROWS + 1))

        def for_excel(index: int, cells: pl.Series) -> Any:
            name = self._names[index]
            if not table.is_text or index >= len(table.names):
                return typed_cells(name, cells)
            if number_key(index) in table.schema:
                numbers = table.collect(table.frame.select(number_key(index))).to_series()
                return stored_cells(name, cells, numbers)
            return text_cells(name, cells, mark, measured=index in self._columns.measurements)

        write_sheet(output, self._names, len(rows), starmap(for_excel, enumerate(rows.iter_columns())))

    def _decimal_comma(self) -> bool:
        return any(
            one.decimal_comma or _has_decimal_commas(self._table, index)
            for index, one in self._columns.measurements.items()
        )

    def _rows(self, labels: tuple[Any, ...]) -> pl.LazyFrame:
        table, values = self._table, self._columns.values or [pl.col(key(0))]
        answer, columns = (
            partial(_answers, self._rule, label_series(labels)),
            pl.struct(one.alias(f"x{place}") for place, one in enumerate(values)),
        )
        # A row with each value shows the answers' types, and whether the rule is for these kinds of column at all.
        samples = [table.frame.filter(one.is_not_null()).select(columns).head(1) for one in values]
        dtype = answer(pl.concat(map(table.collect, samples)).to_series()).dtype
        answers = columns.map_batches(lambda batch: answer(batch).cast(dtype), dtype, is_elementwise=True)
        return table.frame.select(*table.cell_keys, answers=answers).unnest("answers")


def _answers(rule: RuleKind, labels: pl.Series, rows: pl.Series) -> pl.Series:
    answers = rule._answers(columns := rows.struct.unnest().get_columns())
    calls, widths = labels.gather(answers.calls % len(labels)), answers.widths()
    if widths.dtype.kind == "m" and np.datetime_data(widths.dtype)[0] not in ("us", "ns"):
        widths = widths.astype("m8[ms]")
    added = {"prediction": calls, "width": pl.Series(widths, nan_to_null=True)}
    if isinstance(rule, Panel):
        met = zip(rule.conditions, rule._met(rule._read(columns), len(rows)), strict=True)
        texts = [pl.when(pl.Series(held)).then(pl.lit(str(one))) for one, held in met]
        reasons = pl.concat_str(texts or pl.lit(""), separator="; ", ignore_nulls=True).replace("", None)
        return pl.DataFrame(added).with_columns(reasons=reasons).to_struct()
    return pl.DataFrame(added).to_struct()


def _has_decimal_commas(table: Table, index: int) -> bool:
    """Whether the rest of the file shows the mark, where a column of whole numbers does not."""
    if table.reading.decimal or not table.decimal_commas or table.separator == ",":
        return table.reading.decimal == "comma"
    return not table.survey(points=pl.col(key(index)).str.contains(r"\.").any())["points"]


def _as_text(cells: pl.Expr) -> pl.Expr:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    would_run = cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS)
    return pl.when(would_run).then("'" + cells).otherwise(cells)
