"""A known table, written in any layout, gives the clean result, and every other line is named."""

import csv
import io
import random
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import maxwidth as mw

FIT = "fit a --json --label sick --feature conc"
CONC = [8.4, 4.3, 9.3, 7.5, 2.8, 1.0, 6.3, 3.4, 1.6, 7.8, 2.2, 8.7]
ROWS = "".join(f"{100 + place},{x},{int(x > 5)}\n" for place, x in enumerate(CONC))
NAMED = "".join(f"p{place},{x},{'ill' if x > 5 else 'well'}\n" for place, x in enumerate(CONC))
RATED = re.sub(r"p\d*[02468],", "good,", re.sub(r"p\d*[13579],", "average,", NAMED))
COLUMNS = {
    "id": lambda rng, place: str(100 + place),
    "code": lambda rng, place: f"p{place}",
    "name": lambda rng, place: f"{rng.choice(['Ann', 'Max'])} {chr(65 + place % 26)}{place}",
    "site": lambda rng, place: rng.choice(["north", "south"]),
    "taken": lambda rng, place: f"2024-03-{1 + place % 28:02} {rng.randrange(24):02}:30:00",
    "age": lambda rng, place: str(rng.randrange(18, 90)),
}
UNITS = {"conc": "mg/dL", "age": "years"}


def random_layout(rng, form):
    """The table's values and labels, its lines as (what the line is, its cells), and the flags that read it."""
    names = [*rng.sample(sorted(COLUMNS), rng.randrange(4)), "conc", "sick"]
    if rng.random() < 0.5:
        rng.shuffle(names)
    labels = rng.choice([("0", "1"), ("no", "yes")])
    y = [place % 2 == 0 or rng.random() < 0.2 for place in range(rng.choice([12, 30, 450]))]
    x = [
        None if place > 3 and rng.random() < 0.1 else round(rng.gauss(9 + 3 * one, 2), 1)
        for place, one in enumerate(y)
    ]
    own = {"conc": lambda _, place: str(x[place] or "NA"), "sick": lambda _, place: labels[y[place]]}
    data = [("row", [(COLUMNS | own)[name](rng, place) for name in names]) for place in range(len(y))]
    header, row_names = rng.random() < 0.75, rng.random() < 0.15
    if row_names := row_names and header and form != "workbook":
        data = [("row", [str(place), *cells]) for place, (_, cells) in enumerate(data, 1)]
    top = [
        ("named", [title])
        for title in rng.sample(["Study 5", "# exported by LabSys", "conc"], rng.randrange(3))
    ]
    top += [("empty", [])] * (bool(top) and rng.random() < 0.5) + [("header", names)] * header
    if header and not row_names and rng.random() < 0.3:
        top.append(("named", [UNITS.get(name, "-") for name in names]))
    if header and rng.random() < 0.3:
        place = rng.randrange(4, len(y) - 3)
        again = [(kind.replace("header", "named"), cells) for kind, cells in top]
        data[place:place] = [("empty", [])] * (rng.random() < 0.5) + again
    if names[0] not in ("conc", "sick") and not row_names and rng.random() < 0.4:
        for word in rng.choice([["Total"], ["Mean", "SD", "N"], ["Min", "Max", "Average"]]):
            data.append(
                (
                    "named",
                    [
                        word,
                        *(f"{rng.random():.3f}" if name in (*UNITS, "sick") else "NA" for name in names[1:]),
                    ],
                )
            )
    if rng.random() < 0.3:
        data += [("empty", []), ("named", ["Source: the ward's own records"])]
    feature, label = (name if header else f"#{names.index(name) + 1}" for name in ("conc", "sick"))
    return x, [labels[one] for one in y], top + data, feature, label


def write(lines, form):
    if form == "workbook":
        book = openpyxl.Workbook()
        for _, cells in lines:
            book.active.append([float(cell) if re.fullmatch(r"[\d.]+", cell) else cell for cell in cells])
        book.save("a")
    elif form == " ":
        quoted = (
            [f'"{cell}"' if kind == "row" and re.match(r"\D+ ", cell) else cell for cell in cells]
            for kind, cells in lines
        )
        Path("a").write_text("".join("  ".join(cell.rjust(5) for cell in cells) + "\n" for cells in quoted))
    else:
        with Path("a").open("w", newline="") as file:
            csv.writer(file, delimiter=form).writerows(cells for _, cells in lines)


def rows_named(text):
    spans = (
        span
        for found in re.findall(r"Rows? ([\d, to]+) (?:is|are|hold|repeat|\()", text)
        for span in found.split(", ")
    )
    return {row for span in spans for row in range(int(span.split()[0]), int(span.split()[-1]) + 1)}


@pytest.mark.parametrize("seed", range(250))
def test_every_line_is_a_row_or_is_named(cli, seed):
    rng = random.Random(seed)
    form = rng.choice([",", ";", "\t", "|", " ", "workbook"])
    x, y, lines, feature, label = random_layout(rng, form)
    write(lines, form)
    clean, others = mw.fit(x, y), {row for row, (kind, _) in enumerate(lines, 1) if kind == "named"}
    found = cli(f"fit a --json --label {label} --feature {feature} --save rule.json").json
    assert found["rule"]["cuts"] == clean.rule.cuts.tolist()
    assert found["certificate"] == clean.certificate.to_dict()
    assert rows_named(" ".join(found["notices"])) == others

    predicted = cli(f"predict rule.json a --feature {feature} --output out.tsv")
    calls = [
        row["prediction"] for row in csv.DictReader(io.StringIO(Path("out.tsv").read_text()), delimiter="\t")
    ]
    assert calls == clean.rule.predict(x, missing="").tolist()
    assert rows_named(predicted.err) == others


@pytest.mark.parametrize(
    ("text", "flags", "notice"),
    [
        (ROWS, "--label #3 --feature #2", "The file has no header"),
        (ROWS, "--label #3 --feature #2 --header-row 0", None),
        (ROWS.replace("106,", "106,4.0,lost\n106,"), "--label #3 --feature #2 --missing lost", "1 row with a missing"),
        ("100,,1\n" + ROWS, "--label #3 --feature #2", "1 row with a missing"),
        ("100,?,1\n" + ROWS, "--label #3 --feature #2 --missing ?", "1 row with a missing"),
        ("7,400,410\n" + ROWS, "--label 410 --feature 400", None),
        ("0,1,2\n" + ROWS, "--label 2 --feature 1", None),
        ("name,400,state\n" + NAMED, "--label #3 --feature #2 --positive ill", "but looks like data"),
        (",400,ill\n" + NAMED, "--label ill --feature 400 --positive ill", None),
        (",400,ill\n" + NAMED, "--label ill --positive ill", None),
        ("# id conc sick\n" + ROWS.replace(",", " "), "", None),
        ("id conc sick\n" + ROWS.replace(",", " \t "), "", None),
        ("date time conc sick\n" + re.sub(r"\d{3},", "2024-01-31 14:05 ", ROWS).replace(",", " "), "", None),
        ("when conc sick\n" + re.sub(r"\d{3},", "1/31/2024 2:05 PM ", ROWS).replace(",", " "), "", None),
        ("home town   conc   sick\n" + re.sub(r"\d{3},", "New York   ", ROWS).replace(",", "   "), "", None),
        ('"conc" "sick"\n' + re.sub(r"(\d{3}),", r'"\1" ', ROWS).replace(",", " "), "", "as in R"),
        ("id,conc,sick\n,mg/dL,\nint,float,bool\n" + ROWS, "", "Rows 2, 3 hold units or further headers"),
        ("id|conc|sick\n---|---|---\n" + ROWS.replace(",", "|") + "(12 rows)\n", "", "Row 15 is a note"),
        ("id,conc,sick\n" + ROWS.replace("106,", '\ufeff"id",CONC,sick\n106,'), "", "Row 8 repeats the header"),
        ("id,conc,sick\n" + ROWS + "Mittel,5.3,0.5\nStreuung,2.9,0.52\n", "", "Rows 14, 15 are summaries"),
        ("id,conc,sick\n" + ROWS + "N,12,12\n", "", "Row 14 is a summary"),
        ("id,conc,sick\n" + ROWS + "Note: one, two, three, four\n", "", "Row 14 is a note"),
        ("id,conc,sick\n" + NAMED.replace("p11", "Max"), "--positive ill", None),
        ("id,conc,sick\n" + NAMED.replace("p11", "SD"), "--positive ill", None),
        ("rating,conc,sick\n" + RATED, "--positive ill", None),
        ("id,conc,sick\n" + NAMED + "p12,,\n", "--positive ill", "1 row with a missing"),
        ("id,conc,sick,remark\n" + ROWS.replace("\n", ",ok\n").replace("111,8.7,1,ok", "111R,8.7,1,rerun"), "", None),
        ("id,site,conc,sick\n"
         + re.sub(r"(p\d+),", r"\1,East,", NAMED).replace("p11,East", "SD,West"), "--positive ill", None),
        ("id,conc,sick\n" + ROWS + "count,12,12\nmin,1,0\n25%,2.6,0\n50%,5.3,0\nmax,9.3,1\n", "",
         "Rows 14 to 18 are summ"),
        ("id,conc,sick\n" + NAMED + ",5.3,Mean\n", "--positive ill", "Row 14 is a summary"),
        ("id,conc,sick\n" + NAMED + "\nz0,,\nz1,,\nJohn Smith,,\n", "--positive ill", "3 rows with a missing"),
        ("id,2019,2020\n" + NAMED.replace("ill", "1").replace("well", "0"), "--label #3 --feature #2", "looks like"),
        ("x^2,conc,sick\n" + ROWS, "", None),
    ],
)  # fmt: skip
def test_layouts_of_instruments_r_and_archives(cli, text, flags, notice):
    Path("a").write_text(text, encoding="utf-8")
    found = cli(f"{'fit a --json' if '--label' in flags else FIT} {flags}").json
    assert (found["rule"]["cuts"], found["certificate"]["tp"], found["certificate"]["tn"]) == ([5.3], 6, 6)
    said = [text for text in found["notices"] if not text.startswith("The guarantee")]
    assert any(notice in text for text in said) if notice else not said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "The file has no header, so its columns are '#1' to '#3'"),
        ("id conc sick\n" + ROWS.replace(",", " ").replace("106 6.3", "106"), "Row 8 has 2 cells"),
        ("conc,sick\n" + re.sub(r"\d{3},(\d)\.", r"\1,", ROWS), "Row 2 has 3 cells"),
        ("conc,sick\n" + re.sub(r"\d{3},", "", ROWS).replace("\n", ",7\n"), "Row 2 has 3 cells"),
        ("id,conc,sick\n" + NAMED.replace("p0,8.4,ill", "p0,ND,"), "Row 2 of column 'conc' holds 'ND'"),
        ("id,conc,sick\n" + ROWS + "Smith, Jo,5.2,1\n", "Row 14 has 4 cells"),
        ("id,conc,sick\n" + ROWS.replace("106,", "id,sick,conc\n106,"), "in another order"),
        ("id,conc,sick\n" + ROWS.replace("100,8.4", "100,ND"), "Row 2 of column 'conc' holds 'ND'"),
    ],
)
def test_a_layout_that_cannot_be_read_safely_is_refused(cli, text, message):
    Path("a").write_text(text.replace("ill", "1").replace("well", "0"))
    assert message in cli(FIT).error


def test_a_time_between_spaces_is_one_cell(cli):
    Path("a").write_text(
        "".join(f"2024-03-01 {hour:02}:00:00   {int(hour > 10)}\n" for hour in range(2, 22, 2))
    )
    assert cli("fit a --label #2 --feature #1 --json").json["rule"]["cuts"] == ["2024-03-01T11:00:00"]


def test_two_whole_numbers_after_a_row_name_are_two_cells(cli):
    Path("a").write_text('"height" "weight"\n"1" 58 115\n"2" 59 117\n"3" 70 150\n')
    Path("rule.json").write_text(mw.Rule([135], False, feature="weight").to_json())
    assert cli("predict rule.json a").out.splitlines()[1::2] == ["1,58,115,0,-20.0", "3,70,150,1,15.0"]


def test_what_numpy_saves(cli):
    np.savetxt("a", [(x, x > 5) for x in CONC], header="conc sick")
    assert cli(FIT).json["rule"] == mw.Rule([5.3], False, feature="conc").to_dict()


def test_a_row_between_others_is_data_when_the_label_is_the_last_of_many_columns(cli):
    lines = ["name,x," + "".join(f"g{at}," for at in range(60)) + "y"]
    for row in range(30):
        name = "Mean" if row == 20 else f"P{row}"
        lines.append(f"{name},{row}.5," + f"{row}.25," * 60 + ("yes" if row > 14 else "no"))
    Path("wide.csv").write_text("\n".join(lines))
    assert cli("fit wide.csv --label y --feature x").out.count("30 rows: 15 yes, 15 no") == 1


@pytest.mark.parametrize(
    ("names", "summary"),
    [(("1", "2", "3", "4"), "Mean"), (("P1", "P2", "P3", "P4"), "Total:"), (("n", "n", "s", "s"), "n Total")],
)
def test_a_subtotal_among_the_rows_is_left_out(cli, names, summary):
    Path("a.csv").write_text(
        "id,x,y\n{},1,0\n{},7,1\n{summary},4,0.5\n{},3,0\n{},9,1\n".format(*names, summary=summary)
    )
    found = cli("fit a.csv --feature x --label y --json").json
    assert found["certificate"]["rows"] == 4
    assert found["notices"][0].startswith("Row 4 is a summary")


def test_total_may_be_the_name_of_a_test(cli):
    Path("a.csv").write_text("test,x,y\n" + "Direct,1,0\nTotal,7,1\nTotal,8,1\nDirect,2,0\n" * 3)
    assert cli("fit a.csv --feature x --label y --json").json["certificate"]["rows"] == 12


@pytest.mark.parametrize("line", ["{site},{x},{y}\n", "{x},{site},{y}\n", "{x},{y},{site}\r\n"])
def test_ditto_marks_do_not_swallow_rows(cli, line):
    def fit(sites):
        rows = [line.format(site=site, x=x, y=int(x > 2)) for x, site in enumerate(sites)]
        Path("a.csv").write_text(line.format(site="site", x="x", y="y") + "".join(rows), newline="")
        return cli("fit a.csv --feature x --label y --json")

    assert 'Row 3 has a lone " for a cell' in fit(["n", '"', "s", '"', "w", "e"]).error
    assert fit(["n", '"\nsee, also\n"', "s", '","', "w", "e"]).json["certificate"]["rows"] == 6
