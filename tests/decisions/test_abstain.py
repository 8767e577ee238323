"""`abstain` and `SelectiveClassifier`, from the rows to the watch."""

import numpy as np
import polars as pl
import pytest
from sklearn.datasets import make_blobs
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier

import maxwidth as mw


def answers(seed, rows=3000):
    """The model is always right about ants and never about owls. Otherwise its score is its chance of being right."""
    rng = np.random.default_rng(seed)
    score, kind = rng.beta(5, 1, rows), rng.choice(["ant", "cat", "owl"], rows)
    right = np.select([kind == "ant", kind == "owl"], [True, False], rng.random(rows) < score)
    return pl.DataFrame({"score": score, "right": right, "kind": kind})


ROWS = answers(0)
CATS = ROWS.filter(kind="cat")
ASKED = {"feature": "score", "label": "right", "max_error": 0.1}
X, Y = make_blobs(1500, centers=3, random_state=0)
NAMES = np.array(["ant", "cat", "owl"])[Y]


def test_the_figures_are_those_of_the_rules_own_calls():
    found = mw.abstain(CATS, **ASKED)
    accepted = found.rule.predict(CATS["score"]) == "accept"
    assert found.accepted.bound < found.accepted.observed == pytest.approx(accepted.mean())
    assert found.error.observed == pytest.approx(1 - CATS.filter(accepted)["right"].mean())
    assert found.error.observed < found.error.bound == 0.1
    assert mw.abstain(CATS.lazy(), **ASKED).rule == found.rule


@pytest.mark.parametrize("scores", [[1.0], [0.5, 1.0], [1, 2, 3]], ids=str)
def test_the_lowest_score_is_accepted_too_if_it_is_good_enough(scores):
    right = np.arange(600) % 29 > 0
    assert str(mw.abstain(np.resize(scores, 600), right, max_error=0.1).rule) == "always accept"


def test_the_lowest_score_is_deferred_if_it_is_not():
    found = mw.abstain([0, 0, 1, 1], [0, 1, 0, 1], counts=[150, 150, 3, 297], max_error=0.1)
    assert found.rule.cuts.tolist() == [0.5]


def test_a_class_that_is_never_right_or_was_never_seen_is_always_deferred():
    found = mw.abstain(ROWS, by="kind", **ASKED)
    rows = {"score": [0.01, 0.01, 0.999, 0.999, 0.999], "kind": ["ant", "cat", "cat", "owl", "bee"]}
    assert found.rule.predict(rows).tolist() == ["accept", "defer", "accept", "defer", "defer"]
    assert [one.code for one in found.notices] == ["always_deferred"]
    lines = [line.split()[:2] for line in str(found).splitlines()]
    assert ["ant", "always"] in lines
    assert ["owl", "never"] in lines


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS, {}, r"cannot guarantee an error of at most 10%.* They can guarantee \d"),
        (ROWS.filter(kind="owl"), {"by": "kind"}, "No class has enough right answers"),
        (CATS, {"max_error": 10}, "For 10%, pass 0.1"),
        (ROWS.with_row_index("user"), {"by": "kind", "cluster": "user"}, "by= and cluster= contradict"),
    ],
    ids=["out of reach", "never right", "per cent", "clusters"],
)
def test_refusals(rows, options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.abstain(rows, **ASKED | options)


def test_a_class_that_fails_is_found_although_the_whole_meets_the_target():
    found = mw.abstain(ROWS, by="kind", **ASKED)
    later = answers(1, 6000)
    assert not mw.watch(found, later, label="right").alarms
    assert not mw.certify(found, later, held_out=True).broken
    spoilt = (pl.col("kind") == "cat") & (pl.int_range(pl.len()) % 8 == 0)
    later = later.with_columns(pl.col("right") & ~spoilt)
    [alarm] = mw.watch(found, later, label="right").alarms
    assert (alarm.check, alarm.part) == ("wrong", "kind cat")
    [broken] = mw.certify(found, later, held_out=True).broken
    assert "among the accepted for kind cat" in broken


def test_the_error_among_the_accepted_is_watched_in_clusters():
    rows = pl.concat([CATS.with_row_index("user")] * 2)
    found = mw.abstain(rows, **ASKED | {"max_error": 0.13}, cluster="user")
    assert not mw.watch(found, rows, label="right").alarms
    [alarm] = mw.watch(found, rows.with_columns(right=~pl.col("right")), label="right").alarms
    assert (alarm.check, "accepted clusters" in alarm.sentence) == ("wrong", True)


def test_max_error_in_a_watch_is_about_the_accepted_answers():
    seen = mw.watch(mw.abstain(CATS, **ASKED), CATS, label="right", max_error=0.12)
    assert [(one.name, one.high) for one in seen.checks[:-1]] == [("wrong", 0.12)]
    assert not seen.alarms


def test_from_a_file_to_the_watch_where_the_column_marks_the_wrong_answers(cli):
    rows = CATS.select("score", wrong=~pl.col("right"))
    rows.write_csv("old.csv")
    rows.with_columns(pl.col("wrong").reverse()).write_csv("new.csv")
    line = "abstain old.csv --score score --correct wrong --positive false --max-error 0.1"
    saved = cli(f"{line} --save rule.json --json").json
    assert saved["counts"] == mw.abstain(CATS, **ASKED).counts
    assert cli("certify old.csv --rule rule.json --json").json["counts"] == saved["counts"]
    assert "accept" in cli("predict rule.json new.csv").out
    assert "'defer'" in cli("export rule.json --to sql").out
    assert [cli(f"watch rule.json {name}.csv --label wrong").status for name in ("old", "new")] == [0, 3]


@pytest.mark.parametrize("model", [None, RidgeClassifier()], ids=["probabilities", "decisions"])
@pytest.mark.parametrize("by_class", [False, True])
def test_the_classifier_answers_for_three_classes_and_accepts_the_surer(model, by_class):
    fitted = mw.SelectiveClassifier(model, max_error=0.15, by_class=by_class).fit(X, NAMES)
    assert sum(fitted.result_.counts.values()) == 450
    stands, wrong = fitted.accepts(X), fitted.predict(X) != NAMES
    assert stands.mean() > 0.5
    assert wrong[stands].mean() <= wrong.mean()


def test_a_frozen_model_is_kept_and_all_the_rows_choose_its_cut():
    model = LogisticRegression().fit(X[:300], Y[:300])
    selective = mw.SelectiveClassifier(FrozenEstimator(model))
    found = mw.abstain(
        model.predict_proba(X[300:]).max(axis=1), model.predict(X[300:]) == Y[300:], max_error=0.05
    )
    assert selective.fit(X[300:], Y[300:]).rule_ == found.rule
    with pytest.raises(mw.InputError, match="y has none of the model's classes, which are 0, 1, 2"):
        selective.fit(X[300:], NAMES[300:])
