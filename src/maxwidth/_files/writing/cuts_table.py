"""Write the table of every cut. It holds numbers and fixed words, and none of the user's text."""

from pathlib import Path

import polars as pl

from maxwidth._files.writing.file_kinds import FileKind, header_of
from maxwidth._files.writing.saving import replacing

TABLE_ENDINGS = (".csv", ".xlsx", ".parquet")
CUTS = FileKind("a table of cuts", lambda path: header_of(path).startswith("cut,tp,fp,fn,tn,"))


def save_cuts(path: Path, table: pl.DataFrame) -> None:
    from maxwidth._files.writing.sheet import write_sheet
    from maxwidth._files.writing.sheet_cells import typed_cells

    with replacing(path) as file:
        if path.suffix.lower() == ".parquet":
            table.write_parquet(file)
        elif path.suffix.lower() == ".xlsx":
            write_sheet(file, table.columns, len(table), (typed_cells(one.name, one) for one in table))
        else:
            table.with_columns(pl.col(pl.Duration).dt.to_string("iso")).write_csv(file)
