"""A rule that gives every row one call raises an alarm, whatever is known of the labels. A healthy one does not."""

import json
from functools import cache

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from drifting import BEFORE, KINDS, fitted, label_of, readings

FITS = {name: make for name, make in KINDS.items() if name != "limits"} | {
    "sensitivity": lambda: fitted(min_sensitivity=0.9),
    "specificity": lambda: fitted(min_specificity=0.9, margin=0.2),
    "ppv": lambda: fitted(min_ppv=0.8),
    "budget": lambda: fitted(max_flagged=0.25),
    "prevalence": lambda: fitted(prevalence=0.3, min_sensitivity=0.9, margin=0.1),
    "clusters": lambda: fitted(cluster="patient", min_sensitivity=0.9, margin=0.1),
    "clusters, budget": lambda: fitted(cluster="patient", max_flagged=0.25),
    "clusters, prevalence": lambda: fitted(cluster="patient", prevalence=0.3, objective="youden", margin=0.1),
    "groups, target": lambda: mw.fit_by(
        BEFORE, feature="x", by="site", label="y", pos_label="ill", min_sensitivity=0.9
    ),
    "panel, target": lambda: mw.fit_panel(
        BEFORE, features=["x", "z"], label="y", pos_label="ill", min_sensitivity=0.9
    ),
}
LABELS = {
    "all": lambda rows, label: rows,
    "some": lambda rows, label: rows.with_columns(
        pl.when(pl.col("patient") % 20 == 0).then(label).name.keep()
    ),
    "ill alone": lambda rows, label: rows.filter(y="ill"),
    "well alone": lambda rows, label: rows.filter(y="well"),
}


@cache
def fit_of(name):
    return FITS[name]()


def weeks(shifts, size=400):
    return pl.concat(
        readings(size, week, shift).with_columns(week=week, patient=pl.int_range(size) + week * size)
        for week, shift in enumerate(shifts, 1)
    )


def two_classes(rng, sizes, prevalences, shifts=0.0):
    week = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    y = rng.random(len(week)) < np.broadcast_to(prevalences, len(sizes))[week - 1]
    x = rng.normal(2.5 * y + np.broadcast_to(shifts, len(sizes))[week - 1])
    return pl.DataFrame({"week": week, "x": x, "y": y})


@pytest.mark.parametrize("shift", [-50, 50])
@pytest.mark.parametrize("name", FITS)
def test_a_dead_rule_raises_an_alarm_with_any_labels(name, shift):
    rows, label = weeks([0, shift, shift, shift]), label_of(name)
    options = {"batch": "week", "cluster": "patient" if "clusters" in name else None}
    assert not mw.watch(fit_of(name), rows.filter(week=1), label=label, **options).alarms
    assert mw.watch(fit_of(name), rows, **options).alarms[0].began == 2
    for known, keep in LABELS.items():
        dead = keep(rows.filter(pl.col("week") > 1), label)
        assert mw.watch(fit_of(name), dead, label=label, **options).alarms, known


@pytest.mark.parametrize("shift", [-50, 50])
def test_labels_do_not_delay_the_alarm_where_the_limits_are_next_to_nothing(tmp_path, shift):
    rule = mw.Rule.where(above=11.25, feature="x")
    found = mw.certify(rule, BEFORE["x"][:60], BEFORE["y"][:60] == "ill", margin=6).certificate.to_dict()
    found |= {name: found[name] | {"bound": 0.001} for name in ("sensitivity", "specificity")}
    result = tmp_path / "rule.json"
    result.write_text(json.dumps({"rule": rule.to_dict(), "certificate": found}))
    rows = weeks([0] * 3 + [shift] * 12, 20).with_columns(pl.col("y") == "ill")
    blind, [alarm] = (mw.watch(result, rows, batch="week", label=label).alarms for label in (None, "y"))
    assert (alarm.check, alarm.batch, alarm.began) == ("flagged", blind[0].batch, 4)
    assert "the labels do not explain that" in alarm.sentence


@pytest.mark.parametrize("prevalence", [0, 0.01, 0.7, 1])
def test_a_change_of_prevalence_with_all_the_labels_is_quiet(prevalence):
    rng, runs, alarms, changed = np.random.default_rng(0), 30, 0, 0
    for _ in range(runs):
        study = two_classes(rng, [300], 0.3)
        result = mw.fit_table(study, feature="x", label="y", min_sensitivity=0.8)
        rows = two_classes(rng, [5] * 20 + [200] * 10, prevalence)
        seen = mw.watch(result, rows, batch="week", label="y")
        alarms += bool(seen.alarms)
        changed += any("share flagged has changed" in one for one in seen.notices)
    assert (alarms <= 1, changed > runs * 0.8) == (True, True)


def test_a_rule_that_has_got_better_is_quiet():
    rows = weeks([0] * 4).with_columns(x=pl.col("x") - 3 * (pl.col("y") == "well"))
    assert not mw.watch(fit_of("sensitivity"), rows, batch="week", label="y").alarms


def test_a_new_group_is_held_to_the_pooled_limits():
    def seen(shift):
        return mw.watch(fit_of("groups"), weeks([shift]).with_columns(site=pl.lit("c")), label="y")

    assert (seen(0).alarms, seen(0).notices) == ((), ())
    assert [(one.check, one.part) for one in seen(-50).alarms] == [("sensitivity", "any other site")]


@pytest.mark.parametrize("size", [150, 3000])
@pytest.mark.parametrize("step", [-0.7, 0.7])
def test_a_shift_is_dated_from_the_week_in_which_it_began(size, step):
    rng, result = (
        np.random.default_rng(1),
        mw.fit_table(
            two_classes(np.random.default_rng(0), [3000], 0.3), feature="x", label="y", min_sensitivity=0.9
        ),
    )
    found = [
        mw.watch(result, two_classes(rng, [size] * 8, 0.3, [0] * 3 + [step] * 5), batch="week", label="y")
        for _ in range(10)
    ]
    assert sum(one.shift.since == 4 for one in found) >= 8
    assert sum(one.alarms[0].began == 4 for one in found if one.alarms) >= 8


def test_a_shift_is_not_dated_from_an_earlier_one_the_other_way():
    seen = mw.watch(fit_of("cut"), weeks([0] * 4 + [-2] * 6 + [0.3], 2000), batch="week")
    assert (seen.shift.since, seen.shift.distance) == (11, pytest.approx(0.3, abs=0.15))


def test_a_shift_that_raises_no_alarm_is_dated_too():
    seen = mw.watch(fitted(BEFORE[:60], objective="youden"), weeks([0] * 3 + [0.5] * 3), batch="week")
    assert (seen.alarms, seen.shift.since) == ((), 4)


@pytest.mark.parametrize("batch", ["week", "patient"])
@pytest.mark.parametrize("flagged", [True, False])
def test_labels_that_follow_the_call_raise_no_false_alarm_and_give_no_false_comfort(flagged, batch):
    def seen(name):
        rows = weeks([0] * 4)
        followed = (pl.col("x") > fit_of(name).rule.cuts[0]) == flagged
        rows = rows.with_columns(y=pl.when(followed | (pl.col("patient") % 10 == 0)).then("y"))
        return mw.watch(fit_of(name), rows, batch=batch, label="y")

    for name in ("cut", "ppv"):
        quiet = seen(name)
        assert (quiet.alarms, quiet.checks[0].observed, quiet.checks[0].active) == ((), None, False)
        assert quiet.checks[2].name == "ppv"
        assert quiet.checks[2].active
        assert "labels biased" in str(quiet)
    with pytest.raises(
        mw.InputError, match="sensitivity cannot be watched: whether a row has a label depends"
    ):
        seen("sensitivity")


def test_labels_that_stop_as_the_readings_shift_do_not_follow_the_call():
    rows = weeks([0, 0, -3, -3]).with_columns(y=pl.when(pl.col("week") < 3).then("y"))
    assert mw.watch(fit_of("sensitivity"), rows, batch="week", label="y").notices == ()
