"""`maxwidth predict`: apply a saved rule to the rows of a file."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from maxwidth._analyses.predict.predictions import Predictions
from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, OUTPUT, flag
from maxwidth._cli.output import check_outputs, tell
from maxwidth._cli.progress import passes, progress_bar
from maxwidth._cli.saved_file import columns_for, reading_for
from maxwidth._files.opening import open_table
from maxwidth._files.paths import find_files
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import scratch_files
from maxwidth._files.table.table import Table
from maxwidth._files.writing.saving import replacing
from maxwidth._rules.kinds import load

# The endings of formats that are not written. Any other that is not Parquet's gets separated text.
_REFUSED = (".xls", ".ods", ".gz", ".zip", ".json", ".jsonl", ".sav", ".dta", ".sas7bdat", ".xpt")


@with_flags("reading", Reading, without=("negative", "categories", "independent"))
def predict(
    rule_file: flags.RuleFile,
    files: flags.Files,
    *,
    feature: Annotated[str | None, flag("The column, if its name is not the rule's.", COLUMNS, "COL")] = None,
    by_group: flags.ByGroup = None,
    group_column: flags.GroupColumn = None,
    output: Annotated[Path | None, flag("Write here: .csv, .tsv, .xlsx or .parquet.", OUTPUT, "FILE")] = None,
    reading: dict[str, Any],
) -> None:
    """Write a file's rows with the columns prediction and width added."""
    rule = load(rule_file, by_group=by_group)
    columns = columns_for(rule, feature, group_column)
    files, ending = find_files(files), output.suffix.lower() if output else ""
    check_outputs([rule_file, *files], predictions=output)
    if ending in _REFUSED:
        raise InputError(
            f"predict does not write {ending} files. End --output in .csv, .tsv, .xlsx or .parquet."
        )
    with scratch_files() as scratch:
        table = open_table(files, reading_for(rule, columns, reading), columns, scratch, passes())
        predictions = Predictions(rule, table, columns)
        for note in predictions.notices():
            tell(f"Note: {note}")
        with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
            if ending in (".parquet", ".pq"):
                predictions.write_parquet(stream)
            elif ending == ".xlsx":
                predictions.write_workbook(stream)
            else:
                # A bar would get in the way of rows that go to the terminal.
                with progress_bar("Rows written", table.large and not stream.isatty()) as progress:
                    predictions.write_text(stream, _separator(table, ending), progress)


def _separator(table: Table, ending: str) -> str:
    """Semicolons stay in a .csv file, since the spreadsheet that wrote them expects them.

    Spaces give way to commas, since between spaces an empty cell could not be seen.
    """
    if ending == ".tsv":
        return "\t"
    return "," if table.separator == " " or (ending == ".csv" and table.separator != ";") else table.separator
