"""`maxwidth predict`: apply a saved rule to the rows of a file."""

import sys
from pathlib import Path
from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, OUTPUT, flag
from maxwidth._cli.job import Job
from maxwidth._cli.output import tell
from maxwidth._cli.outputs import Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._show.spelling import with_flag_names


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
    with Job(files, reading, Outputs(predictions=output), rule_file) as job:
        found = mw.predict(
            rule_file,
            job.files,
            feature=feature,
            group_column=group_column,
            by_group=by_group,
            **job.declared,
        )
        for notice in found.notices:
            tell(f"Note: {with_flag_names(notice)}")
        progress = job.bar.counting("Rows written")
        if output:
            found.save(output, progress=progress)
        else:  # a bar would get in the way of rows that go to the terminal
            found._write_text(sys.stdout.buffer, "", None if sys.stdout.isatty() else progress)
