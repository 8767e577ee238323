"""`Predictions`: a table's rows with a rule's calls added, and the writing of them."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted, listed, printable, shown, unused_name
from maxwidth._columns.coding import Coding
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.groups import NO_GROUP, spelling
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._data.classes import one_class
from maxwidth._data.read import Files
from maxwidth._data.roles import Roles
from maxwidth._files.cells.durations import duration_texts
from maxwidth._files.damage import file_errors
from maxwidth._files.formats.parquet import sink
from maxwidth._files.paths import identity_of
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.table import Table, key, number_key
from maxwidth._files.writing.file_kinds import PREDICTIONS
from maxwidth._files.writing.saving import check_replaceable, replacing
from maxwidth._fit.notices.missing_codes import refuse_codes
from maxwidth._rules.exports.engines import label_series
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.several_columns import unseen_notices
from maxwidth._tally.rows import UNLABELLED, read_rows
from maxwidth._tally.sorting import sorted_tally

# The endings of formats that are not written. Any other that is not Parquet's gets separated text.
_REFUSED = (".xls", ".ods", ".gz", ".zip", ".json", ".jsonl", ".sav", ".dta", ".sas7bdat", ".xpt")

_FORMULA = r"^(\s*[=+@-]|[\t\r])"
_HARMLESS = r"^\s*([+-]+|[+-][0-9.,:]+([eE][+-]?[0-9]+)?( ?%| [a-z]{1,3})?)\s*$"
# Among fewer readings, a code cannot be told from a wild value.
_FEW_VALUES = 10


class Predictions:
    """A table's rows with the columns prediction and width added. `predict` gives them.

    A panel adds reasons too, risk bands add the risk, and a score adds points, band, risk and reasons. They are worked
    out as they are written, so a table may be larger than memory.

    Attributes
    ----------
    notices
        Sentences about anything that deserves a second look.
    """

    __module__ = "maxwidth"

    def __init__(self, rule: RuleKind, files: Files, roles: Roles, declared: Declarations) -> None:
        self._rule, self._files = rule, files
        self._table, self._scratch = files._open(roles, declared)
        table = self._table
        self._columns = rule_columns(table, rule, roles.features)
        added = [*rule._added_names, "prediction", "width", *(["reasons"] if rule._gives_reasons else [])]
        self._added = {name: unused_name(name, table.names) for name in added}
        self._names = [*table.names, *self._added.values()]
        self._refuse_codes()
        self.notices = tuple(self._notices())

    def to_polars(self) -> pl.DataFrame:
        """All the rows, in memory. The cells of a text file stay as they were written."""
        with file_errors():
            return self._table.collect(self._named_rows("A data frame"))

    def save(self, path: str | PathLike[str], *, progress: Progress | None = None) -> None:
        """Write a .csv, .tsv, .xlsx or .parquet file. It replaces earlier predictions, and no other file.

        While text is written, `progress` is called with the rows so far, and with all the rows if that is known.
        """
        file = Path(path)
        ending = file.suffix.lower()
        if ending in _REFUSED:
            raise InputError(
                f"predict does not write {ending} files. End the name in .csv, .tsv, .xlsx or .parquet."
            )
        if identity_of(file) in map(identity_of, self._files.paths):
            raise InputError(f"Writing {file} would overwrite the input. Choose another name.")
        check_replaceable(file, PREDICTIONS)
        with file_errors(), replacing(file) as stream:
            if ending in (".parquet", ".pq"):
                with self._table.display():
                    sink(self._named_rows("Parquet"), stream)
            elif ending == ".xlsx":
                self._write_workbook(stream)
            else:
                self._write_text(stream, ending, progress)

    def __repr__(self) -> str:
        return f"<Predictions of: {self._rule}>"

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

    def _notices(self) -> Iterator[Notice]:
        for usual, name in self._added.items():
            if name != usual:
                yield Notice(
                    "column_renamed",
                    f"The file has a column {shown(usual)} already, so the new one is {shown(name)}.",
                )
        yield from (*self._table.account(), *self._columns.notices)
        yield from self._new_category_notices()
        if self._rule._calls_blanks:
            yield from self._no_call_notices()
        if self._rule._by is not None:
            yield from self._pooled_notices(self._rule)

    def _new_category_notices(self) -> Iterator[Notice]:
        known = self._rule._seen
        for name, values in zip(map(str, self._rule.features), self._columns.values, strict=True):
            if name in known:
                cells = self._table.collect(self._table.frame.group_by(cell=values).len().drop_nulls()).rows()
                seen = set(map(spelling, known[name]))
                yield from unseen_notices(
                    self._rule, {name: sum(rows for cell, rows in cells if spelling(cell) not in seen)}
                )

    def _no_call_notices(self) -> Iterator[Notice]:
        blanks = [one.is_null() for one in self._columns.values]
        if blanks and self._table.survey(any=pl.any_horizontal(blanks).any())["any"]:
            calls = self._rows(self._rule._predictions).select(pl.col("prediction").null_count())
            if rows := self._table.collect(calls).item():
                yield Notice("no_call", self._rule._no_call_text(rows))

    def _pooled_notices(self, rule: RuleKind) -> Iterator[Notice]:
        """A group that is misspelt would otherwise lose its own cut unnoticed."""
        groups = (
            self._table.frame.filter(self._columns.values[0].is_not_null())
            .group_by(group=self._columns.values[1])
            .len()
            .sort("group", nulls_last=True)
        )
        found = self._table.collect(groups)
        named = rule._groups_in(found["group"])
        sizes = np.bincount(named.places, found["len"], len(named.names)).astype(int).tolist()
        pooled = {
            NO_GROUP if name is None else name: rows
            for name, rows in zip(named.names, sizes, strict=True)
            if rows and rule._answering(1, (name,))[1] is rule._pooled
        }
        if pooled:
            yield (
                Notice(
                    "pooled_cut",
                    f"The pooled cut applies to {counted(sum(pooled.values()), 'row')}, since the rule has no cut for "
                    f"{listed(pooled)}.",
                )
            )

    def _named_rows(self, form: str) -> pl.LazyFrame:
        names = self._names
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise InputError(f"{form} cannot hold two columns named {shown(repeated)}. Write a .csv file.")
        rows = self._rows(self._rule._predictions)
        return rows.rename(dict(zip(rows.collect_schema(), names, strict=True)))

    def _write_text(self, output: BinaryIO, ending: str, progress: Progress | None) -> None:
        """A cell that was text in a workbook or a typed file stays text. One from a CSV file is written as it was."""

        def write(text: str) -> None:
            output.write((printable(text, keep="\n\t") if output.isatty() else text).encode())

        table, names, typed = self._table, self._names, self._table.form != "text"
        separator = _separator(table, ending)
        rows = self._rows(tuple(map(str, self._rule._predictions)))
        for name, (column, dtype) in zip(names, rows.collect_schema().items(), strict=True):
            if isinstance(dtype, pl.Duration):
                rows = rows.with_columns(duration_texts(pl.col(column), dtype.time_unit).alias(column))
            elif dtype.is_nested() or dtype == pl.Binary:
                raise InputError(f"Text cannot hold the type of column {shown(name)}. Write a .parquet file.")
            elif dtype in (pl.String, pl.Categorical, pl.Enum) and (typed or column in self._added):
                rows = rows.with_columns(_as_text(pl.col(column).cast(pl.String)).alias(column))
        if typed:
            names = pl.select(_as_text(pl.lit(pl.Series(names)))).to_series().to_list()
        if self._decimal_comma():
            fractions = [name for name in ("risk", "width") if name in self._added]
            rows = rows.with_columns(pl.col(fractions).cast(pl.String).str.replace(".", ",", literal=True))
        header = io.StringIO()
        csv.writer(header, delimiter=separator).writerow(names)
        write(header.getvalue().removesuffix("\r\n") + "\n")
        done = 0
        total = None if table.is_text else table.survey(rows=pl.len())["rows"]
        for batch in rows.collect_batches():
            write(batch.write_csv(include_header=False, separator=separator))
            done += len(batch)
            if progress and table.large:
                progress(done, total)

    def _write_workbook(self, output: BinaryIO) -> None:
        from maxwidth._files.writing.sheet import MOST_SHEET_ROWS, write_sheet
        from maxwidth._files.writing.sheet_cells import stored_cells, text_cells, typed_cells

        table = self._table
        mark = "," if self._decimal_comma() else "."
        rows = table.collect(self._rows(self._rule._predictions).head(MOST_SHEET_ROWS + 1))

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
        """The rest of the file shows the mark where the rule's own measurements, if it has any, do not."""
        table, measurements = self._table, self._columns.measurements
        if any(one.decimal_comma for one in measurements.values()):
            return True
        if table.reading.decimal or not table.decimal_commas or table.separator == ",":
            return table.reading.decimal == "comma"
        return not measurements or not all(_has_points(table, index) for index in measurements)

    def _rows(self, labels: tuple[Any, ...]) -> pl.LazyFrame:
        table = self._table
        values = self._columns.values or [pl.col(key(0))]
        answer = partial(_answers, self._rule, label_series(labels))
        columns = pl.struct(one.alias(f"x{place}") for place, one in enumerate(values))
        # A row with each value shows the answers' types, and whether the rule is for these kinds of column at all.
        samples = [table.frame.filter(one.is_not_null()).select(columns).head(1) for one in values]
        dtype = answer(pl.concat(map(table.collect, samples)).to_series()).dtype
        answers = columns.map_batches(lambda batch: answer(batch).cast(dtype), dtype, is_elementwise=True)
        return table.frame.select(*table.cell_keys, answers=answers).unnest("answers")


def _separator(table: Table, ending: str) -> str:
    """Semicolons stay in a .csv file, since the spreadsheet that wrote them expects them.

    Spaces give way to commas, since between spaces an empty cell could not be seen.
    """
    if ending == ".tsv":
        return "\t"
    return "," if table.separator == " " or (ending == ".csv" and table.separator != ";") else table.separator


def _answers(rule: RuleKind, labels: pl.Series, rows: pl.Series) -> pl.Series:
    answers = rule._answers(rows.struct.unnest().get_columns())
    calls = labels.gather(answers.calls % len(labels))
    widths = answers.widths()
    if widths.dtype.kind == "m" and np.datetime_data(widths.dtype)[0] not in ("us", "ns"):
        widths = widths.astype("m8[ms]")
    added = {
        name: _series(name, values)
        for name, values in rule._added(answers).items()
        if name in rule._added_names
    }
    added |= {"prediction": calls, "width": pl.Series(widths, nan_to_null=True)}
    if rule._gives_reasons:
        texts = [pl.when(pl.Series(held)).then(pl.lit(text)) for text, held in rule._reasons(answers)]
        reasons = pl.concat_str(texts or pl.lit(""), separator="; ", ignore_nulls=True).replace("", None)
        return pl.DataFrame(added).with_columns(reasons=reasons).to_struct()
    return pl.DataFrame(added).to_struct()


def _series(name: str, values: Array) -> pl.Series:
    """With the same type in every batch, whether or not it has blanks."""
    if values.dtype == object:
        return pl.Series(values.tolist(), dtype=pl.String)
    series = pl.Series(values, nan_to_null=True)
    return series.cast(pl.Int64) if name == "points" else series


def _has_points(table: Table, index: int) -> bool:
    return bool(table.survey(points=pl.col(key(index)).str.contains(r"\.").any())["points"])


def _as_text(cells: pl.Expr) -> pl.Expr:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    would_run = cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS)
    return pl.when(would_run).then("'" + cells).otherwise(cells)
