import json
import pickle
import pickletools
from datetime import datetime
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import maxwidth as mw
from samples import normals

X, Y = normals(640)
SITE = np.array(["north"] * 300 + ["south"] * 300 + ["tiny"] * 12 + ["well"] * 28)
FRAME = pl.DataFrame({"x": (X + 3 * (SITE == "south")).round(2), "y": Y * (SITE != "well"), "site": SITE})
COLUMNS = {"feature": "x", "label": "y", "by": "site"}


def test_each_group_has_its_own_fit_or_falls_back():
    found = mw.fit_by(FRAME.to_pandas(), **COLUMNS, max_cuts=1)
    assert found.fits == {
        name: mw.fit_table(FRAME.filter(site=name), feature="x", label="y", max_cuts=1)
        for name in ("north", "south")
    }
    assert found.pooled == mw.fit_table(FRAME, feature="x", label="y", max_cuts=1)
    assert found.rule.rule_for("tiny") == found.rule.rule_for("elsewhere") == found.pooled.rule
    assert [notice.split(",")[0] for notice in found.notices] == ["For site tiny", "For site well"]
    assert "in its own group" in " ".join(str(found).split())
    content = pickle.dumps(found)
    assert pickle.loads(content) == found
    assert not [text for _, text, _ in pickletools.genops(content) if str(text).startswith("maxwidth._")]


def test_joint_limits_share_delta_among_the_groups():
    joint, alone = (
        mw.fit_by(FRAME, **COLUMNS, joint=True),
        mw.fit_by(FRAME, **COLUMNS, confidence=1 - 0.05 / 4),
    )
    for name, one in joint.certificates.items():
        assert one.specificity.bound == pytest.approx(alone.certificates[name].specificity.bound)
    assert "hold in all the groups at once" in " ".join(str(joint).split())


def test_a_group_that_cannot_meet_a_target_is_not_said_to():
    found = mw.fit_by(FRAME, **COLUMNS, min_sensitivity=0.9)
    assert found.certificates["tiny"].sensitivity.basis == "search"
    assert found.notices[0].startswith("For site tiny, the pooled cut is used.")
    assert found.notices[0].endswith("The target is not guaranteed there.")
    assert "tiny\n12 rows" in [text.get_text() for text in found.plot(Figure().subplots()).texts]


def test_only_held_out_rows_get_a_limit_on_all_the_groups():
    rule = mw.fit_by(FRAME, **COLUMNS).rule
    assert mw.certify(rule, FRAME, label="y").overall is None
    overall = mw.certify(rule, FRAME, label="y", held_out=True).overall
    calls = mw.certify(mw.Rule([0.5], False), rule.predict(FRAME), FRAME["y"], held_out=True)
    assert (overall.error, overall.ppv) == (calls.error, calls.ppv)


def test_a_file_from_fit_by_uses_its_groups_unless_told_not_to(cli):
    FRAME.write_csv("rows.csv")
    cli("fit rows.csv --label y --feature x --by site --save rule.json")
    found = mw.fit_by(FRAME, **COLUMNS)
    assert mw.load("rule.json") == mw.load("rule.json", by_group=True) == found.rule
    assert mw.load("rule.json", by_group=False) == found.pooled.rule
    for flag, rule, rows in (("", found.rule, FRAME), ("--pooled", found.pooled.rule, FRAME["x"])):
        calls = pl.read_csv(cli(f"predict rule.json rows.csv {flag}").out.encode())["prediction"]
        assert calls.to_list() == rule.predict(rows).tolist()
        assert cli(f"export rule.json --to python {flag}").out == rule.export("python")
    assert cli("export rule.json --to sql --by-group").err == ""
    FRAME.head(600).write_csv("known.csv")
    assert cli("predict rule.json known.csv --by-group").err == ""
    assert cli("export rule.json --to python --by-group").out == found.rule.export("python")
    FRAME.with_columns(place=pl.col("site").str.to_uppercase()).drop("site").write_csv("new.csv")
    cli("predict rule.json new.csv --by-group --group-column place --output out.csv")
    assert pl.read_csv("out.csv")["prediction"].to_list() == found.rule.predict(FRAME).tolist()
    again = cli(
        "certify rows.csv --label y --rule rule.json --by-group --json --report r.html --plot p.png"
    ).json
    assert again["groups"] == found.to_dict()["groups"]
    assert "no column 'site'" in cli("predict rule.json new.csv --by-group").error


def test_a_file_that_does_not_say_which_cut_a_group_uses(cli):
    """As release 0.1 wrote it."""
    FRAME.write_csv("rows.csv")
    saved = cli("fit rows.csv --label y --feature x --by site --json").json
    saved["groups"] = [
        {key: one[key] for key in ("group", "fit", "pooled", "reason")} for one in saved["groups"]
    ]
    del saved["group_rule"]
    for part in (saved, *(one["fit"] for one in saved["groups"] if one["fit"])):
        part["rule"] = {key: one for key, one in part["rule"].items() if key not in ("kind", "read_as")}
        part["rule"]["format"] = 1
    Path("old.json").write_text(json.dumps(saved))
    assert list(mw.load("old.json", by_group=True).rules) == ["north", "south", "tiny"]


def test_small_groups_share_one_notice():
    rows = pl.DataFrame({"x": range(28), "y": [0, 1] * 14, "site": sorted("abcdefghijklab" * 2)})
    (notice,) = mw.fit_by(rows, **COLUMNS).notices
    assert "site i, site j and 2 more," in notice


@pytest.mark.parametrize("engine", [pd.DataFrame, duckdb.from_df])
@pytest.mark.parametrize(("step", "zone"), [("D", None), ("h", None), ("h", "Europe/Paris")])
def test_a_time_names_one_group_wherever_it_is_read(engine, step, zone, cli):
    rows = FRAME.to_pandas()
    rows["site"] = pd.Timestamp("2020-01-01", tz=zone) + pd.to_timedelta(1 * (SITE != "south"), step)
    rule = mw.fit_by(engine(rows), **COLUMNS).rule
    south, own = rows[SITE == "south"], next(iter(rule.rules.values()))
    expected = own.predict(south["x"]).tolist()
    assert expected != rule.pooled.predict(south["x"]).tolist()
    assert rule.predict(south).tolist() == rule.predict(rows)[SITE == "south"].tolist() == expected
    exec(rule.export("python"), exported := {})
    assert list(map(exported["predict"], south["x"], south["site"])) == expected
    assert duckdb.from_df(south).select(rule.expression("duckdb")).df().iloc[:, 0].tolist() == expected
    Path("rule.json").write_text(rule.to_json())
    south.to_parquet("south.parquet")
    cli("predict rule.json south.parquet --output out.csv")
    assert pl.read_csv("out.csv")["prediction"].to_list() == expected


def test_true_and_false_in_a_file_are_the_groups_of_a_frame(cli):
    rows = FRAME.with_columns(site=pl.col("site") == "south")
    rows.write_csv("rows.csv")
    cli("fit rows.csv --label y --feature x --by site --save rule.json")
    assert mw.load("rule.json", by_group=True) == mw.fit_by(rows, **COLUMNS).rule


@pytest.mark.parametrize("options", [{"min_sensitivity": 0.8}, {"holdout": 0.5}])
def test_a_fallback_on_another_basis_has_limits_only_if_they_are_joint(options):
    frame = pl.DataFrame({"x": [1, 9, 1, 9], "y": [0, 1, 0, 1], "site": list("aabb"), "n": [99, 99, 5, 5]})
    alone, joint = (
        mw.fit_by(frame, feature="x", label="y", by="site", counts="n", joint=joint, **options)
        for joint in (False, True)
    )
    assert alone.certificates["b"].error.bound is None
    assert "only if you ask for joint ones" in alone.notices[-1]
    assert None not in (alone.certificates["a"].error.bound, joint.certificates["b"].error.bound)


def test_predict_counts_the_rows_that_take_the_pooled_cut(cli):
    Path("rule.json").write_text(mw.fit_by(FRAME, **COLUMNS).rule.to_json())
    Path("new.csv").write_text("x,site\n1,NORTH\n2,nrth\n3,nrth\n4,\n5,tiny\n")
    note = " ".join(cli("predict rule.json new.csv").err.split())
    assert "applies to 4 rows, since the rule has no cut for 'nrth', 'tiny'" in note


def test_the_command_draws_each_group_with_its_cut(cli):
    FRAME.write_csv("rows.csv")
    cli("fit rows.csv --label y --feature x --by site --plot p.svg --plot-kind groups --report r.html")
    assert all(name in Path("p.svg").read_text() for name in ("north", "south", "tiny", "the pooled cut"))
    assert 'alt="The classes in each group, with its cut"' in Path("r.html").read_text()
    assert "got 'groups'" in cli("fit rows.csv --label y --feature x --plot p.svg --plot-kind groups").error


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
@pytest.mark.parametrize("fitted", ["rows.csv", "rows.parquet"])
def test_groups_that_are_times_keep_their_cuts_in_either_format(cli, fitted, zone):
    starts = {"north": datetime(2024, 1, 1), "south": datetime(2024, 1, 1, 8)}
    rows = FRAME.head(600).with_columns(pl.col("site").replace_strict(starts).dt.replace_time_zone(zone))
    rows.write_csv("rows.csv")
    rows.write_parquet("rows.parquet")
    expected = mw.fit_by(rows, **COLUMNS).rule.predict(rows).tolist()
    cli(f"fit {fitted} --label y --feature x --by site --save rule.json")
    for file in ("rows.csv", "rows.parquet"):
        assert "pooled" not in cli(f"predict rule.json {file} --by-group --output out.csv").err
        assert pl.read_csv("out.csv")["prediction"].to_list() == expected
        Path("out.csv").unlink()
    assert (
        mw.load("rule.json", by_group=True).predict(pl.read_csv(fitted) if "csv" in fitted else rows).tolist()
        == expected
    )


def test_two_spellings_of_a_moment_are_one_group(cli):
    days = ["2024-01-01", "2024-01-01 00:00:00", "2024-01-01T01:00+01:00", "2024-01-02"]
    FRAME.with_columns(site=np.resize(days, len(FRAME))).write_csv("rows.csv")
    groups = json.loads(cli("fit rows.csv --label y --feature x --by site --json").out)["groups"]
    assert {one["group"]: one["pooled"]["rows"] for one in groups} == {"2024-01-01": 480, "2024-01-02": 160}


@pytest.mark.parametrize(("groups", "calls"), [([False, "other"], [1, 0, 1]), ([False], [1, 1, 1])])
def test_a_zero_is_the_group_false_only_in_a_column_of_truth_values(cli, groups, calls):
    """SQLite and MySQL keep such a column as 0 and 1."""
    own, pooled = mw.Rule([0], False, feature="x"), mw.Rule([9], False, feature="x")
    rule = mw.GroupRule(dict.fromkeys(groups, own), pooled, "g")
    assert rule.predict({"x": [5, 5, 5], "g": ["false", "0", "FALSE"]}).tolist() == calls
    Path("rule.json").write_text(rule.to_json())
    Path("new.csv").write_text("x,g\n5,false\n5,0\n5,FALSE\n")
    assert pl.read_csv(cli("predict rule.json new.csv").out.encode())["prediction"].to_list() == calls


def test_the_plot_tells_long_names_apart_and_draws_only_own_cuts():
    rows = FRAME.with_columns(site="Hospital of the University, " + pl.col("site"))
    ax = mw.fit_by(rows, **COLUMNS).plot(Figure().subplots())
    assert "Hospital of the University,\nnorth\n300 rows" in [text.get_text() for text in ax.texts]
    assert sum(len(lines.get_segments()) > 0 for lines in ax.collections) == 2
