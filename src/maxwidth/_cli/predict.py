"""`maxwidth predict`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, OUTPUT, flag
from maxwidth._cli.output import check_outputs, replacing, tell
from maxwidth._cli.progress import passes, progress_bar
from maxwidth._output.predictions import ADDED, added_names, measure_for, write_parquet, write_text
from maxwidth._sources.files.cells.text import Measurement
from maxwidth._sources.files.opening import open_table
from maxwidth._sources.files.paths import find_files
from maxwidth._sources.files.table.reading import Reading
from maxwidth._sources.files.table.scratch import scratch_files
from maxwidth._sources.files.table.table import Table

_NOT_WRITTEN = (
    ".xlsx",
    ".xls",
    ".ods",
    ".gz",
    ".zip",
    ".json",
    ".jsonl",
    ".sav",
    ".dta",
    ".sas7bdat",
    ".xpt",
)


@with_flags("reading", Reading)
def predict(
    rule_file: flags.RuleFile,
    files: flags.Files,
    *,
    feature: Annotated[str | None, flag("The column, if its name is not the rule's.", COLUMNS, "COL")] = None,
    output: Annotated[Path | None, flag("Write here: .csv, .tsv or .parquet.", OUTPUT, "FILE")] = None,
    reading: dict[str, Any],
) -> None:
    """Write a file's rows with the columns prediction and width added."""
    rule = flags.load_saved(rule_file).rule
    feature = flags.feature_for(rule, feature)
    files, ending = find_files(files), output.suffix.lower() if output else ""
    check_outputs([rule_file, *files], output)
    if ending in _NOT_WRITTEN:
        raise InputError(f"predict does not write {ending} files. End --output in .csv, .tsv or .parquet.")
    with scratch_files() as scratch:
        table = open_table(files, Reading.of(reading), [feature], scratch, passes())
        measurement = measure_for(rule, table, feature)
        for note in _notes(table, measurement):
            tell(f"Note: {note}")
        with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
            if ending in (".parquet", ".pq"):
                write_parquet(rule, table, measurement, stream)
            else:
                # A bar would get in the way of rows that go to the terminal.
                with progress_bar("Rows written", table.large and not stream.isatty()) as progress:
                    write_text(rule, table, measurement, stream, feature, _separator(table, ending), progress)


def _notes(table: Table, measurement: Measurement) -> Iterator[str]:
    for usual, name in zip(ADDED, added_names(table), strict=True):
        if name != usual:
            yield f"The file has a column {shown(usual)} already, so the new one is {shown(name)}."
    yield from (*table.account(), *measurement.notices)


def _separator(table: Table, ending: str) -> str:
    """Semicolons stay in a .csv file, since the spreadsheet that wrote them expects them.

    Spaces give way to commas, since between spaces an empty cell could not be seen.
    """
    if ending == ".tsv":
        return "\t"
    return "," if table.separator == " " or (ending == ".csv" and table.separator != ";") else table.separator
