"""A long column of text is read by way of its first cells. Its slow twin is the reader on every cell."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._files.cells import by_sample
from maxwidth._files.cells.measurement import read_measurement
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table, key

AMOUNTS = np.random.default_rng(0).lognormal(6, 2, 60) * np.tile([1, 1, -1], 20)
MOMENTS = np.datetime64("2024-02-26T00:00:00.000") + (np.abs(AMOUNTS) * 1e5).astype("m8[ms]")
COLUMNS = {
    "money": [f"${one:,.2f}".replace("$-", "-$") for one in AMOUNTS],
    "euros": [f"{one:,.2f} €".translate(str.maketrans(",.", ".,")) for one in AMOUNTS],
    "commas": [f"{one:.4f}".replace(".", ",") for one in AMOUNTS],
    "per cent": [f"{one:.1f}%" for one in AMOUNTS],
    "whole per cent": [f"{one:.0f} %" for one in AMOUNTS],
    "padded": [f" {one:.2f} " for one in AMOUNTS],
    "times": [str(one)[:19].replace("T", " ") for one in MOMENTS],
    "zoned times": [f"{one}Z" for one in MOMENTS],
    "dates": [f"{day % 28 + 1}/{day // 28 + 1}/2024" for day in range(60)],
    "durations": [f"{abs(one):.0f} min" for one in AMOUNTS],
}
LATER = [
    None,
    "NA",
    "-999",
    "<0.01",
    "1,5",
    "1.5",
    "1,234",
    "£3.50",
    "7%",
    "(€3,50)",
    "1e400",
    "9007199254740993",
    "what",
]
LATER += [
    "2024-02-29 10:00:00",
    "2023-02-29 10:00:00",
    "2024-03-01",
    "2024-03-01T10:00:00.123456789Z",
    "1/13/2024",
]


def read(cells, **reading):
    table = Table(pl.LazyFrame({key(0): cells}).with_row_index("row", 2), ["x"], Reading.of(reading))
    try:
        found = read_measurement(table, 0)
    except mw.InputError as error:
        return str(error)
    values = table.frame.select(found.values).collect().to_series()
    return values.dtype, values.to_list(), found.notices, found.decimal_comma, found.coding


@pytest.mark.parametrize("name", COLUMNS)
def test_a_late_cell_of_any_kind_is_read_as_if_it_came_first(name, monkeypatch):
    for later in LATER:
        cells, codes = [*COLUMNS[name], later], ("-999",) * (later in ("-999", "NA"))
        expected = read(cells, missing=codes)
        with monkeypatch.context() as patch:
            patch.setattr(by_sample, "_FIRST_CELLS", 25)
            assert read(cells, missing=codes) == expected, later


@pytest.mark.parametrize("name", ["money", "euros", "commas", "per cent", "padded", "times", "zoned times"])
def test_the_usual_cells_are_not_looked_up(name, monkeypatch):
    sizes, of_cells = [], by_sample._of_cells
    monkeypatch.setattr(by_sample, "_FIRST_CELLS", 25)
    monkeypatch.setattr(
        by_sample, "_of_cells", lambda table, cells: sizes.append(len(cells)) or of_cells(table, cells)
    )
    assert None not in read(COLUMNS[name])[1]
    assert sizes[-1] < 40
