"""One table, saved in many ways, gives one result."""

import csv
import gzip
import io
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

import maxwidth as mw
from samples import normals

X, Y = normals(60)
LEVELS = [*np.round(X * 700 + 600, 2).tolist(), None]
DAYS = [*(date(2024, 3, 1) + timedelta(days=round(20 * x)) for x in X), None]
LABELS = [*np.where(Y, "très ill", "well").tolist(), "well"]
HEADER = ["id", "level", "taken", "note", "result"]
FIT = "--label result --json --positive"


def rows(number=str, day=str, missing="", label=str):
    return [
        HEADER,
        *(
            [
                index,
                missing if x is None else number(x),
                missing if x is None else day(d),
                'a, "b"; c',
                label(y),
            ]
            for index, (x, d, y) in enumerate(zip(LEVELS, DAYS, LABELS, strict=True))
        ),
    ]


def saved(table=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(table or rows())
    return text.getvalue().encode()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def german(x):
    return f"{x:,}".translate(str.maketrans(",.", ".,"))


NATIVE = rows(float, lambda day: day, None)
FORMS = {
    "clean": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "byte order mark": b"\xef\xbb\xbf" + saved(quoting=csv.QUOTE_ALL),
    "windows": saved(lineterminator="\r\n"),
    "old mac": saved(lineterminator="\r"),
    "mixed line ends": saved().replace(b"\n", b"\r", 3),
    "no last line end": saved().rstrip(),
    "title": b'Study 5" pipes\nColumn,level\n\n' + saved(),
    "padded title": saved([["Results", "", "", "", ""], [""] * 5, *rows()], delimiter=";"),
    "separator hint": b"sep=;\n" + saved(delimiter=";"),
    "empty rows": saved([*rows()[:9], [], [" "], [""] * 5, *rows()[9:], [], [""] * 5]),
    "empty columns": saved([[*row, "", ""] for row in rows()]),
    "trailing separators": saved([HEADER, *([*row, ""] for row in rows()[1:])]),
    "spaces": saved([[f" {cell}\xa0" for cell in row] for row in rows()]),
    "spaces before quotes": saved(delimiter="\t", quoting=csv.QUOTE_ALL).replace(b"\t", b", "),
    "stray quotes": saved().replace(b'"a, ""b""; c"', b'5" pipe', 3),
    "line break in a cell": saved().replace(b"; c", b"\r\nc"),
    "letter case": saved([*rows()[:9], *rows(label=str.upper)[9:14], *rows()[14:]]),
    "full stops": saved([*rows()[:9], *rows(label="{}.".format)[9:14], *rows()[14:]]),
    "separate accents": saved().replace("è".encode(), "e\u0300".encode(), 2),
    **{f"missing as {word}": saved(rows(missing=word)) for word in ("NA", "N/A", "null", "#N/A", ".", "-")},
    "decimal commas": saved(rows(lambda x: str(x).replace(".", ",")), delimiter=";"),
    "thousands commas": saved(rows("{:,}".format)),
    "thousands points": saved(rows(german), delimiter=";"),
    "thousands spaces": saved(rows(lambda x: german(x).replace(".", "\u202f"))),
    "per cent": saved(rows("{} %".format)),
    "dollars": saved(rows(lambda x: f"${x:,}" if x > 0 else f"(${-x:,})")),
    "euros": saved(rows(lambda x: f"{german(x)} €".replace("-", "−")), delimiter=";"),
    "exponents": saved(rows("{:.6E}".format)),
    **{
        form: saved(rows(day=f"{{:{form}}}".format))
        for form in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d")
    },
    **{form: saved(rows(day=f"{{:{form}}}".format)) for form in ("%d %b %Y", "%B %d, %Y", "%Y-%m-%d 00:00")},
    "gzip": gzip.compress(saved(lineterminator="\r")),
    "workbook": workbook(notes=[["Read me"]], data=[["Title"], [], *NATIVE]),
    "workbook of text": workbook(data=rows(german)),
    "workbook of both": workbook(data=[*NATIVE[:9], *rows(german)[9:]]),
}
LEFT_OUT = {
    "title": ["Rows 1, 2 are titles, and were left out: 'Study 5\" pipes', 'Column level'."],
    "padded title": ["Row 1 is a title, and was left out: 'Results'."],
    "empty rows": ["3 empty rows among the data were left out."],
    "workbook": ["Row 1 is a title, and was left out: 'Title'."],
}


@pytest.mark.parametrize(("feature", "values"), [("level", LEVELS), ("taken", DAYS)])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_result_of_the_values_themselves(cli, form, feature, values):
    Path("d[1].dat").write_bytes(FORMS[form])
    expected = mw.fit(pl.Series(feature, values), LABELS, pos_label="très ill").to_dict()
    expected["notices"][:0] = LEFT_OUT.get(form, [])
    expected["roles"] = {"label": "result"}
    if (form, feature) == ("per cent", "level"):
        for name in ("rule", "best_observed"):
            expected[name]["read_as"] = {"per_cent": "points"}
    assert cli(f"fit d[1].dat --feature {feature.upper()} {FIT}", "Très Ill").json == expected


@pytest.mark.parametrize("form", FORMS)
def test_predict_reads_every_form(cli, form):
    rule = mw.Rule([1200.5], False, feature="level")
    Path("data").write_bytes(FORMS[form])
    Path("rule.json").write_text(rule.to_json())
    assert cli("predict rule.json data --output out.parquet").status == 0
    written = pl.read_parquet("out.parquet")
    assert [name.strip() for name in written.columns] == [*HEADER, "prediction", "width"]
    assert written["prediction"].to_list() == rule.predict(LEVELS, missing=None).tolist()


def test_another_encoding_must_be_named(cli):
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        Path("a.csv").write_bytes(saved().decode().encode(encoding))
        assert "--encoding" in cli(f"fit a.csv --feature level {FIT} well").error
        result = cli(f"fit a.csv --feature level --encoding {encoding} {FIT} well").json
        assert result["rule"]["labels"] == ["très ill", "well"]
    Path("late.csv").write_bytes(b"x,result\n" + b"1,well\n" * 50_000 + b"2,tr\xe8s\n")
    assert "--encoding" in cli(f"fit late.csv --feature x {FIT} well").error
    assert "no --encoding zip." in cli(f"fit a.csv --encoding zip {FIT} well").error


def test_two_sheets_with_the_columns_need_a_choice(cli):
    Path("a.xlsx").write_bytes(workbook(north=NATIVE, south=NATIVE[:21]))
    assert "--sheet north." in cli(f"fit a.xlsx --feature level {FIT} well").error
    assert "Did you mean 'south'" in cli(f"fit a.xlsx --feature level --sheet sout {FIT} well").error
    assert cli(f"fit a.xlsx --feature level --sheet South {FIT} well").json["certificate"]["rows"] == 20


def test_a_workbook_keeps_tiny_numbers_and_durations(cli):
    hours = [timedelta(hours=count) for count in (1, 2, 28, 30)]
    Path("a.xlsx").write_bytes(
        workbook(a=[["x", "t", "y"], *zip([2e-12, 3e-12, 7e-12, 9e-12], hours, [0, 0, 1, 1], strict=True)])
    )
    assert cli("fit a.xlsx --feature x --label y --method min-error --json").json["rule"]["cuts"] == [5e-12]
    assert cli("fit a.xlsx --feature t --label y --method min-error --json").json["rule"]["cuts"] == ["15 h"]


def test_two_columns_of_one_name_are_told_apart_by_number(cli):
    Path("a.csv").write_text("x,y,X ,x\n1,0,1,10\n2,0,1,20\n7,1,1,70\n8,1,1,80\n")
    assert (
        "Columns 1, 4 are all named 'x'. Say which by its number, as in '#1'"
        in cli("fit a.csv --label y --feature x").error
    )
    assert cli("fit a.csv --label y --feature #4 --method min-error --json").json["rule"]["cuts"] == [40]


def test_a_total_is_left_out_and_said(cli):
    Path("a.csv").write_text("id,x,y\na,1,0\nb,2,0\nc,7,1\nd,8,1\nTotal,18,2\n\n")
    result = cli("fit a.csv --label y --feature x --json").json
    assert (result["certificate"]["rows"], result["notices"][0]) == (4, "Row 6 is a total, and was left out.")


@pytest.mark.parametrize(
    ("first", "said"), [("1.5,well", True), ("2024,result", False), ("level,ill", False), (",ill", False)]
)
def test_a_row_of_data_taken_as_the_header_is_said(cli, first, said):
    Path("a.csv").write_text(f"{first}\n1,well\n2,well\n7,ill\n8,ill\n")
    result = cli("fit a.csv --feature #1 --label #2 --positive ill --header-row 1 --json").json
    assert result["certificate"]["rows"] == 4
    assert any("looks like data" in notice for notice in result["notices"]) == said


def test_folders_and_globs_are_one_table(cli):
    Path("parts").mkdir()
    Path("parts/a.csv").write_bytes(saved(rows()[:30]))
    Path("parts/b.csv.gz").write_bytes(
        gzip.compress(saved([row[::-1] for row in [HEADER, *rows()[30:]]], delimiter=";"))
    )
    Path("parts/_SUCCESS.csv").touch()
    Path("all.csv").write_bytes(saved())
    whole, *others = (
        cli(f"fit {files} --feature level {FIT} well").json
        for files in ("all.csv", "parts", "parts/[ab].*", "parts/a.csv parts/b.csv.gz parts/a.csv")
    )
    assert others == [whole] * 3
    Path("parts/c.csv").write_bytes(saved([HEADER, [1, "high", "", "", "well"]]))
    assert "Row 2 of parts/c.csv of column 'level'" in cli(f"fit parts --feature level {FIT} well").error
    Path("parts/c.csv").write_text("level,result\n1,well\n")
    assert "only one has the column 'id'" in cli(f"fit parts --feature level {FIT} well").error
    assert "leads to no CSV" in cli(f"fit none*.csv {FIT} well").error


def test_a_partitioned_folder_gives_its_column(cli):
    pl.DataFrame({"x": X, "y": Y}).write_parquet("parts", partition_by="y")
    for path in Path("parts").rglob("*.parquet"):
        pl.read_parquet(path, hive_partitioning=False).select("x").write_parquet(path)
    assert (
        cli("fit parts --feature x --label y --json").json["rule"]["cuts"] == mw.fit(X, Y).rule.cuts.tolist()
    )


def test_predict_leaves_other_cells_as_they_were_and_labels_as_text(cli):
    Path("a.csv").write_text('code;x;note;width\n007;1,5;"a;b";NA\n 1e5 ;;=1+1;\n0.10;2,25;"say ""hi""";-\n')
    Path("rule.json").write_text(mw.Rule([2], False, ("-", "=cmd()"), "x").to_json())
    assert cli("predict rule.json a.csv").out == (
        'code;x;note;width;prediction;width_2\n007;1,5;"a;b";NA;-;-0,5\n 1e5 ;;=1+1;;;\n'
        '0.10;2,25;"say ""hi""";-;\'=cmd();0,25\n'
    )
    assert "does not write .ods" in cli("predict rule.json a.csv --output b.ods").error


def test_a_lone_column_keeps_its_blank_lines_and_its_commas(cli):
    Path("a.csv").write_text("x\n1,5\n\n3\n\n")
    Path("rule.json").write_text(mw.Rule([2], False, feature="x").to_json())
    assert cli("predict rule.json a.csv").out == "x;prediction;width\n1,5;0;-0,5\n;;\n3;1;1,0\n"
