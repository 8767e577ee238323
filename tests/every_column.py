"""A table with a column of every kind, for a fit and as new rows, and the same in each format of file."""

from datetime import UTC, date, datetime, timedelta

import numpy as np
import openpyxl
import polars as pl
import pyreadstat

LEVELS = ["none", "mild", "bad", "severe", "critical"]
CODE = -999
START = datetime(1969, 12, 20)


def day(number):
    return date(2024, 2, 27) + timedelta(number)


# Each measurement, from a reading between 0 and 100.
MEASURES = {
    "floats": (pl.Float64, lambda z: z / 7 - 3),
    "singles": (pl.Float32, lambda z: z / 7),
    "whole": (pl.Int64, int),
    "dates": (pl.Date, lambda z: day(int(z))),
    "times": (pl.Datetime("us"), lambda z: START + timedelta(seconds=int(z * 20_000))),
    "durations": (pl.Duration("us"), lambda z: timedelta(seconds=int(z * 2000))),
    "coded": (pl.Float64, lambda z: CODE if int(z * 10) % 13 == 0 else z),
    "worded": (pl.String, lambda z: ["NA", "?", " n/a"][int(z) % 3] if int(z * 10) % 13 == 0 else str(z)),
    "per_cent": (pl.String, lambda z: f"{z}%"),
    "ordered": (pl.Enum(LEVELS), lambda z: LEVELS[int(z / 20)]),
    "spelt_as_numbers": (pl.Enum(["5", "10", "20", "40", "80"]), lambda z: str(5 * 2 ** int(z / 20))),
    "gaps": (pl.Float64, lambda z: [None, np.nan][int(z) % 2] if int(z * 10) % 11 == 0 else z),
}
# The cells that spell each of four categories, and then some that only new rows have.
NAMES = {
    "mixed": (
        pl.String,
        ["Temp", "temp", "Temp "],
        ["Perm"],
        ["Été", "été"],
        ["o'h"],
        ["PERM ", "ÉTÉ", "Ete", "new"],
    ),
    "apart": (pl.String, ["mM"], ["mm"], ["kg"], ["g"], ["MM", " KG", "NA"]),
    "lacking": (pl.String, ["NA", "n/a", None], ["red"], ["blue"], ["green"], ["?", "", "Null", "RED"]),
    "truth": (pl.Boolean, [True], [False], [True], [False], []),
    "yes_no": (pl.String, ["yes"], ["no"], ["yes"], ["no"], ["true", "False", "YES"]),
    "truth_text": (pl.String, ["TRUE"], ["FALSE"], ["TRUE"], ["FALSE"], ["true", "False", "1", "0", "NA"]),
    "numbered": (pl.Int64, [0], [1], [20_000_000], [-3], [7]),
    "fractions": (pl.Float64, [1.0], [2.5], [np.nan, CODE], [0.0], [0.5]),
    "digits": (pl.String, ["0"], ["01"], ["1"], ["A"], ["B", "1.0", " 0"]),
    "days": (pl.Date, *([day(number)] for number in range(5))),
    "shifts": (pl.Datetime("us"), *([START + timedelta(hours=12 * number)] for number in range(5))),
    "zoned": (
        pl.Datetime("us", "UTC"),
        *([START.replace(tzinfo=UTC) + timedelta(hours=12 * n)] for n in range(5)),
    ),
    "ranked": (pl.Enum(LEVELS), *([level] for level in LEVELS)),
}
CODED = ("coded", "fractions")


def rows(random, size, are_new):
    """New rows have blanks and new spellings, and lack the first level of "ordered"."""
    z, group = random.integers(1, 1000, size) / 10, np.arange(size) % 4
    other, noisy = random.integers(0, 100, size), z + random.normal(0, 2, size)

    def column(name, dtype, cells):
        cells = [None if are_new and random.random() < 0.08 else cell for cell in cells]
        return pl.Series(name, cells, dtype, strict=False)

    columns = [column(name, dtype, map(cell, z.tolist())) for name, (dtype, cell) in MEASURES.items()]
    for name, (dtype, *spellings, new) in NAMES.items():
        own = [spellings[one] + new if are_new else spellings[one] for one in group]
        columns.append(column(name, dtype, [cells[random.integers(len(cells))] for cells in own]))
    table = pl.DataFrame(columns).with_columns(
        column("other", pl.Int64, other.tolist()),
        place=np.arange(size),
        high=(noisy > 40).astype(int),
        middle=((noisy > 20) & (noisy < 60)).astype(int),
        grade=np.digitize(noisy, [20, 60]),
        vague=(z + random.normal(0, 15, size) > 50).astype(int),
        high_for_group=(noisy > np.array([20, 80, 40, 60])[group]).astype(int),
        high_or_other=((noisy > 60) | (other > 70)).astype(int),
        group_or_other=((group % 2 == 0) | (other > 70)).astype(int),
    )
    if not are_new:
        return table
    return table.with_columns(pl.col("ordered").cast(pl.String).cast(pl.Enum(LEVELS[1:]), strict=False))


def with_blanks(table):
    """Enough of them in each column for a fit to give them points, or a band."""
    return table.with_columns(pl.when(pl.col("place") % 9 > 0).then(name) for name in (*MEASURES, *NAMES))


def as_text(table, *dtypes):
    """Durations as hours, minutes and seconds, and the other `dtypes` as Polars prints them."""
    seconds = pl.col("durations").dt.total_seconds()
    parts = (
        part.cast(pl.String).str.zfill(2) for part in (seconds // 3600, seconds // 60 % 60, seconds % 60)
    )
    names = [name for name, dtype in table.schema.items() if dtype in dtypes]
    return table.with_columns(pl.col(names).cast(pl.String), durations=pl.concat_str(*parts, separator=":"))


def in_a_sheet(table):
    """The cells of a workbook, which holds 7.5% as 0.075, text that spells a number as that, and no time zones."""
    return table.with_columns(
        pl.col("zoned").cast(pl.String),
        pl.col("singles").cast(pl.Float64),
        pl.col("worded", "spelt_as_numbers").cast(pl.String).cast(pl.Float64, strict=False),
        (pl.col("per_cent").str.strip_chars("%") + "e-2").cast(pl.Float64),
    )


def write_xlsx(table, path):
    book = openpyxl.Workbook()
    book.active.append(table.columns)
    for row in in_a_sheet(table).rows():
        book.active.append(["#N/A" if cell != cell else cell for cell in row])
    for row in book.active.iter_rows(min_row=2):
        row[table.columns.index("per_cent")].number_format = "0.0%"
    book.save(path)


def write_sav(table, path):
    """The file itself declares the codes, and names the levels by value labels."""
    frame = table.with_columns(
        pl.col("ordered", "ranked").to_physical().cast(pl.Float64),
        pl.col("zoned", "spelt_as_numbers").cast(pl.String),
        pl.col("truth", "singles").cast(pl.Float64),
        pl.col("durations").dt.total_seconds(),
    ).to_pandas(date_as_object=True)
    pyreadstat.write_sav(
        frame,
        path,
        missing_ranges={name: [CODE] for name in CODED},
        variable_value_labels={
            name: dict(enumerate(table.schema[name].categories)) for name in ("ordered", "ranked")
        },
        variable_measure={"ordered": "ordinal", "ranked": "ordinal"},
        variable_format={"durations": "TIME10"},
    )


WRITERS = {
    "csv": lambda table, path: as_text(table).write_csv(path),
    "parquet": pl.DataFrame.write_parquet,
    "xlsx": write_xlsx,
    "sav": write_sav,
}
