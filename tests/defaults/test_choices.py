"""Where the rows can be read in two ways, the analysis stops and names the choice, on either face."""

import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import maxwidth as mw


def visits(name="patient_id", ids=lambda number: number, alike=True, seed=0):
    rng, patient = np.random.default_rng(seed), np.arange(400) // 10
    unit = patient if alike else np.arange(400)
    y = rng.integers(0, 2, 400)[unit]
    x = y + rng.normal(size=400)[unit] + rng.normal(0, 0.3, 400)
    return pl.DataFrame({name: [ids(int(one)) for one in patient], "x": x, "y": y})


def study(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, rows)
    return pl.DataFrame({"noise": rng.normal(size=rows), "x": np.exp(rng.normal(2 * y + 1)).round(2), "y": y})


RULE = mw.Rule.where(above=0.5, feature="x")
ANALYSES = {
    "fit --feature x --label y": lambda t, **more: mw.fit_table(t, feature="x", label="y", **more),
    "fit --label y": lambda t, **more: mw.screen(t, label="y", **more),
    "panel --label y": lambda t, **more: mw.fit_panel(t, label="y", **more),
    "grade --feature x --label y --order 0 --order 1": lambda t, **more: mw.grade(
        t, feature="x", label="y", order=[0, 1], **more
    ),
    "limits --feature x --coverage 0.5": lambda t, **more: mw.limits(t, feature="x", coverage=0.5, **more),
    "certify --feature x --label y --above 0.5": lambda t, **more: mw.certify(RULE, t, label="y", **more),
}


def run(cli, command, table, flags=""):
    table.write_csv("rows.csv")
    return cli(f"{command} rows.csv {flags}")


@pytest.mark.parametrize("command", ANALYSES)
def test_rows_that_share_an_identifier_and_are_alike(cli, command):
    table, analysis = visits(), ANALYSES[command]
    assert (
        "say --cluster patient_id. If the rows are independent all the same, say --independent."
        in " ".join(run(cli, command, table).error.split())
    )
    for frame in (table, table.lazy(), table.to_pandas(), duckdb.from_arrow(table.to_arrow())):
        with pytest.raises(
            mw.InputError, match=r"40 values in 400 rows.*cluster='patient_id'.*independent=True"
        ):
            analysis(frame)
    for flags, more in (
        ("--cluster patient_id", {"cluster": "patient_id"}),
        ("--independent", {"independent": True}),
    ):
        assert run(cli, command, table, flags).status == 0
        analysis(table, **more)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        *(
            (name, int)
            for name in ("record_id", "Study ID", "PatientNo", "lot", "subject", "USUBJID", "id_paciente")
        ),
        ("Teilnehmer", "P{:03}".format),
        ("patient_nbr", int),
        ("who", "P{}".format),
        ("who", lambda number: f"P{number:03}" if number else None),
        ("who", lambda number: f"P{number:03}" if number else "NA"),
        ("contact", "user{}@example.org".format),
    ],
)
def test_the_names_of_identifiers(cli, name, ids):
    assert "--cluster" in run(cli, "fit --feature x --label y", visits(name, ids)).error
    for frame in (visits(name, ids), visits(name, ids).lazy()):
        with pytest.raises(mw.InputError, match="looks like an identifier"):
            mw.fit_table(frame, feature="x", label="y")


@pytest.mark.parametrize("form", ["{:%Y-%m-%dT%H:%M:%S}", "{:%d %b %Y}", "{:%B %d, %Y}", "{:%d%b%Y}"])
def test_dates_that_fix_the_class_are_no_identifier(cli, form):
    table = visits("seen", lambda day: form.format(pd.Timestamp(2024, 1, 1) + pd.Timedelta(days=day)))
    assert run(cli, "fit --feature x --label y", table).status == 0
    assert mw.fit_table(table, feature="x", label="y").certificate.rows == 400


def test_rows_that_share_an_identifier_but_are_not_alike_pass():
    for seed in range(50):
        assert mw.fit_table(visits(alike=False, seed=seed), feature="x", label="y").certificate.rows == 400


def test_visits_that_lie_far_apart_in_a_long_table(cli):
    rng, patient = np.random.default_rng(0), np.tile(np.arange(60_000), 2)
    table = pl.DataFrame({"id": patient, "x": rng.normal(size=60_000)[patient], "y": patient % 2})
    assert "--cluster id" in run(cli, "fit --feature x --label y", table).error
    with pytest.raises(mw.InputError, match="cluster='id'"):
        mw.fit_table(table.lazy(), feature="x", label="y")


@pytest.mark.parametrize("ids", [int, "P{:03}".format])
def test_an_identifier_is_never_a_condition(cli, ids):
    table = visits(ids=ids).with_columns(x=np.random.default_rng(1).normal(size=400))
    assert "patient_id" in run(cli, "panel --label y", table, "--independent --json").json["skipped"]
    assert "patient_id" in mw.fit_panel(table, label="y", independent=True).skipped
    with pytest.raises(mw.InputError, match=r"looks like an identifier.*categories=\['patient_id'\]"):
        mw.fit_panel(table, label="y", features=["patient_id", "x"], independent=True)
    with pytest.raises(mw.InputError, match="Pass it to fit as groups, or set independent=True"):
        mw.PanelClassifier().fit(table.drop("y").to_pandas(), table["y"])


@pytest.mark.parametrize("command", ANALYSES)
@pytest.mark.parametrize(("code", "share"), [(-999, 0.08), (-500, 0.6), (99999, 0.03)])
def test_an_unmistakable_code(cli, command, code, share):
    coded = pl.Series(np.random.default_rng(1).random(600) < share)
    table, analysis = study().with_columns(x=pl.when(coded).then(code).otherwise("x")), ANALYSES[command]
    said = " ".join(run(cli, command, table).error.split())
    assert f"If it is, say --missing x={code}. If it is a reading, say --real x={code}." in said
    with pytest.raises(mw.InputError, match=rf"missing=\{{'x': \[{code}\]\}}.*real="):
        analysis(table)
    blank = analysis(table.with_columns(x=pl.when(~coded).then("x")))
    for declared in ([code], {"x": code}):
        assert str(analysis(table, missing=declared)) == str(blank)
    assert "look" not in str(analysis(table, real=[code]))
    assert all(run(cli, command, table, f"--{flag} x={code}").status == 0 for flag in ("missing", "real"))


def test_a_code_among_many_columns_and_in_arrays():
    rng = np.random.default_rng(0)
    wide = pl.DataFrame(rng.normal(size=(200, 120))).with_columns(y=np.arange(200) % 2)
    wide = wide.with_columns(
        column_7=pl.when(pl.int_range(200) < 20).then(-999).otherwise(pl.col("column_7") + 9 * pl.col("y"))
    )
    with pytest.raises(mw.InputError, match="-999, in 20 rows of 'column_7'") as stop:
        mw.screen(wide, label="y")
    assert str(pickle.loads(pickle.dumps(stop.value))) == str(stop.value)
    best = mw.screen(wide, label="y", missing=-999).best
    assert (best.rule.feature, best.rule.missing_codes, best.certificate.missing) == ("column_7", (-999,), 20)
    x, y = wide["column_7"].to_numpy(), wide["y"].to_numpy()
    with pytest.raises(mw.InputError, match=r"pass missing=\[-999\]"):
        mw.fit(x, y)
    assert mw.certify(mw.fit(x, y, real=[-999]), x, y).rows == 200
    with pytest.warns(UserWarning, match="looks like a code"):
        assert mw.WidthClassifier().fit(x[:, None], y).certificate_.rows == 200


def test_a_doubtful_code_is_only_noticed():
    table = study().with_columns(x=pl.when(pl.int_range(600) < 50).then(-1).otherwise("x"))
    assert "looks like a code" in mw.fit_table(table, feature="x", label="y").notices[0]


@pytest.mark.parametrize(
    ("no", "yes", "word"), [("no", "yes", "unknown"), ("no", "yes", "NOT_DONE"), (0, 1, 9)]
)
def test_a_label_for_unknown_must_be_assigned(cli, no, yes, word):
    labels = [word if row < 30 else (no, yes)[label] for row, label in enumerate(study()["y"])]
    table, fit = (
        study().with_columns(y=pl.Series(labels)),
        f"fit rows.csv --feature x --label y --positive {yes}",
    )
    table.write_csv("rows.csv")
    assert all(flag in cli(fit).error for flag in ("--missing", "--negative"))
    with pytest.raises(mw.InputError, match=r"class is not known.*missing=.*negative="):
        mw.fit_table(table, feature="x", label="y", pos_label=yes)
    for answer, rows in (("missing", 570), ("negative", 600)):
        saved = cli(f"{fit} --json --save rule.json --{answer}", str(word)).json
        assert (saved["certificate"]["rows"], saved["rule"]["labels"]) == (rows, [no, yes])
        assert cli("certify rows.csv --rule rule.json --json").json["certificate"]["rows"] == rows
        assert cli("watch rule.json rows.csv --label y").status == 0
        for frame in (table, table.lazy()):
            found = mw.fit_table(frame, feature="x", label="y", pos_label=yes, **{answer: [word]})
            assert found.to_dict()["certificate"] == saved["certificate"]
            assert mw.certify(found, frame).rows == rows
            assert not mw.watch(found, frame, label="y").alarms


def test_other_classes_still_merge(cli):
    table = study().with_columns(y=pl.Series(["flu", "cold", "none"] * 200))
    assert run(cli, "fit --feature x --label y --positive flu --json", table).json["rule"]["labels"] == [
        "not flu",
        "flu",
    ]


@pytest.mark.parametrize("command", ["fit --label y", "panel --label y"])
@pytest.mark.parametrize("word", ["?", "haemolysed"])
def test_one_word_does_not_cost_a_column(cli, command, word):
    table = study().with_columns(
        x=pl.when(pl.int_range(600) == 300).then(pl.lit(word)).otherwise(pl.col("x").cast(pl.String))
    )
    analysis, flags, more = ANALYSES[command], "", {}
    if word != "?":
        assert f"--missing x={word}" in " ".join(run(cli, command, table).error.split())
        with pytest.raises(mw.InputError, match=f"Column 'x' holds numbers, but also '{word}'"):
            analysis(table.to_pandas())
        flags, more = f"--missing {word}", {"missing": [word]}
    assert run(cli, command, table, f"{flags} --save rule.json").status == 0
    found = analysis(table.to_pandas(), **more)
    for rule in (mw.load("rule.json"), getattr(found, "best", found).rule):
        assert "x" in rule.features
        calls = rule.predict(table if isinstance(rule, mw.Panel) else table["x"], missing=0)
        assert np.mean(calls == table["y"].to_numpy()) > 0.8


@pytest.mark.parametrize("cells", [["<=20", "20-50", ">50"], ["<=20", ">20", ">20"], ["1", "2", "3+"]])
def test_ranges_are_categories(cli, cells):
    table = pl.DataFrame({"size": cells * 100}).with_columns(y=pl.col("size") == cells[0])
    saved = run(cli, "panel --label y --feature size --json", table).json
    assert saved["certificate"]["misclassified"] == 0
    assert "one_of" in saved["rule"]["conditions"][0]


def test_numbers_that_are_declared_categories(cli):
    table = pl.DataFrame({"ward": list(range(1, 9)) * 50}).with_columns(y=pl.col("ward") % 2)
    assert run(cli, "panel --label y --category ward --json", table).json["certificate"]["misclassified"] == 0
    assert mw.fit_panel(table, label="y", categories=["ward"]).certificate.misclassified == 0
    table.to_pandas().astype({"ward": pd.CategoricalDtype()}).to_parquet("rows.parquet")
    assert cli("panel rows.parquet --label y --json").json["certificate"]["misclassified"] == 0
    assert "A panel takes them" in run(cli, "fit --label y --feature ward --category ward", table).error


def test_a_code_for_one_column_leaves_the_others(cli):
    table = pl.DataFrame({"age": [39 + row * 7 % 61 for row in range(600)], "packs": [0, 1, 2, 3, 99] * 120})
    table = table.with_columns(y=((pl.col("age") > 90) | pl.col("packs").is_in([2, 3])).cast(int))
    assert run(cli, "panel --label y --missing packs=99 --save rule.json", table).status == 0
    for rule in (mw.load("rule.json"), mw.fit_panel(table, label="y", missing={"packs": [99]}).rule):
        assert rule.predict(table).tolist() == table["y"].to_list()
    assert "There is no column 'pack'" in run(cli, "panel --label y --missing pack=99", table).error


def test_a_code_of_zero_for_every_column_takes_no_class_away(cli):
    table, fit = (
        study().with_columns(y=pl.Series([0, 1, 2] * 200)),
        "fit --feature x --label y --positive 2 --json",
    )
    assert run(cli, fit, table, "--missing 0").json["certificate"]["rows"] == 600
    assert run(cli, fit, table, "--missing y=0").json["certificate"]["rows"] == 400


def test_predict_stops_at_a_code_or_a_type_that_the_rule_does_not_know(cli):
    table = study().with_columns(site=pl.Series(["north", "south"] * 300))
    mw.fit_by(table, feature="x", label="y", by="site").save("rule.json")
    coded = table.with_columns(x=pl.when(pl.int_range(600) < 9).then(-999).otherwise("x"))
    assert "--missing x=-999" in run(cli, "predict rule.json", coded).error
    assert run(cli, "predict rule.json", coded, "--missing x=-999").out.splitlines()[1].endswith(",,")
    numbered = table.with_columns(site=pl.Series([1, 2] * 300))
    assert "Has its type changed?" in run(cli, "predict rule.json", numbered).error
    with pytest.raises(mw.InputError, match="the rule knows 'north', 'south'. Has its type changed"):
        mw.load("rule.json").predict(numbered)


def test_what_cannot_be_saved_or_ranked_is_refused(cli):
    table = study().with_columns(site=pl.Series(["north", "south"] * 300))
    zone = "fit --feature x --label y --grey-zone --min-sensitivity 0.9 --min-specificity 0.9 --by site"
    assert "would keep only the pooled one" in run(cli, zone, table, "--save rule.json").error
    censored = table.with_columns(
        x=pl.when(pl.int_range(600) == 0).then(pl.lit("<0.5")).otherwise(pl.col("x").cast(str))
    )
    compared = run(cli, "fit --feature x --feature noise --label y", censored).out
    assert "The AUCs were not compared" in compared


def test_another_spelling_of_yes_is_no_negative(cli):
    table = study().with_columns(y=pl.Series(["yes", "no", "Y"] * 200))
    assert (
        "'Y', which seems to be positive too"
        in run(cli, "fit --feature x --label y --positive yes", table).error
    )
    assert (
        run(cli, "fit --feature x --label y --positive yes --positive Y --json", table).json["rule"][
            "labels"
        ][0]
        == "no"
    )


@pytest.mark.parametrize("cell", ["<LOD", "BLQ", "not detected"])
def test_nobody_is_advised_to_leave_censored_readings_out(cli, cell):
    table = study().with_columns(
        x=pl.when(pl.col("x") < 1).then(pl.lit(cell)).otherwise(pl.col("x").cast(str))
    )
    said = run(cli, "limits --feature x --coverage 0.9", table).error
    assert "beyond the instrument's range" in said
    assert "--missing" not in said
    with pytest.raises(mw.InputError, match="to leave such rows out would bias the result"):
        mw.limits(table["x"], coverage=0.9)
