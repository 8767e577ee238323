"""Open the files that a command was given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from maxwidth._cli.delivery import Outputs
from maxwidth._cli.output import check_outputs
from maxwidth._cli.progress import passes
from maxwidth._files.opening import open_table
from maxwidth._files.paths import find_files
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch, scratch_files
from maxwidth._files.table.table import Table


@contextmanager
def opened(
    files: list[str],
    reading: Reading,
    columns: Sequence[str | None],
    outputs: Outputs,
    rule_file: Path | None = None,
    optional: str | None = None,
) -> Iterator[tuple[Table, Scratch]]:
    """The table, and its scratch files. The `columns` that the user named help to find its header."""
    files = find_files(files)
    check_outputs([*files, *filter(None, [rule_file])], outputs.save, outputs.plot, outputs.report)
    with scratch_files() as scratch:
        yield open_table(files, reading, list(filter(None, columns)), scratch, passes(), optional), scratch
