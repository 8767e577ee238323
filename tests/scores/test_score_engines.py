"""Scores and risk bands on lazy frames that are sampled, beside plain counts of the same rows in memory."""

import duckdb
import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._sources.engines import wide
from planted import planted

ROWS = planted(3000, flipped=0.05).with_columns(
    pl.col("a").replace(9, None),
    pl.col("b").replace(0, None),
    lot=np.arange(3000) % 1000,
    n=np.arange(3000) % 3,
    week=np.arange(3000) % 1000 // 250,
)
FEATURES = ["a", "b", "job"]
RULES = {
    "score": mw.Score(
        [
            mw.Item("a", [1, -1, 2], cuts=[1, 5], missing=2),
            mw.Item("b", [2, 0], cuts=[4], equal="above"),
            mw.Item("job", {"none": 2, "temp": 2}, others=["own"]),
        ],
        3,
        bands=[2, 5],
    ),
    "empty score": mw.Score([], 1),
    "falling risks": mw.RiskRule([3, 6], ["C", "B", "A"], "b", order=["A", "B", "C"], if_missing="missing"),
    "no band for blanks": mw.RiskRule([5], ["A", "B"], "a"),
}
ROLES = {
    "rows": {"independent": True},
    "counts": {"counts": "n", "independent": True},
    "clusters": {"cluster": "lot"},
}
PAIRS = [
    pytest.param(kind, ROLES[role], id=f"{kind}, {role}")
    for kind, role in [
        ("score", "counts"),
        ("score", "clusters"),
        ("falling risks", "rows"),
        ("falling risks", "counts"),
        ("no band for blanks", "clusters"),
        ("empty score", "rows"),
    ]
]


@pytest.fixture(scope="module", params=[pl.scan_parquet, duckdb.read_parquet], ids=["polars", "duckdb"])
def frame(request, tmp_path_factory):
    ROWS.write_parquet(path := str(tmp_path_factory.mktemp("rows") / "rows.parquet"), row_group_size=1001)
    return request.param(path)


@pytest.fixture(autouse=True)
def sampling(monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 1000)


@pytest.fixture
def samples(monkeypatch):
    """The rows of each sample that an engine draws."""
    found, collect = [], wide.collected

    def kept(*arguments):
        found.append(table := collect(*arguments))
        return table

    monkeypatch.setattr(wide, "collected", kept)
    return found


def by_band(rule, rows):
    """The rows and the positives in each band."""
    is_score = isinstance(rule, mw.Score)
    bands = rule.band(rows) if is_score else rule.predict(rows[rule.feature], missing=None)
    sizes = rows["counts"].to_numpy() if "counts" in rows.columns else np.ones(len(rows), int)
    positives = sizes * rows["y"].to_numpy()
    return np.array([[sizes @ (bands == name), positives @ (bands == name)] for name in rule._band_names])


def held_out(rule, sample, features):
    """All the rows, less those of the sample."""
    names = {f"x{place}": name for place, name in enumerate(features)}
    return (by_band(rule, ROWS) - by_band(rule, sample.to_polars().rename(names))).tolist()


def counted(bands):
    return bands.table.select("rows", "positives").to_numpy().tolist()


@pytest.mark.parametrize("cluster", [None, "lot"])
def test_a_score_is_counted_on_the_rows_outside_its_sample(frame, samples, cluster):
    found = mw.fit_score(frame, label="y", features=FEATURES, cluster=cluster)
    assert sorted(found.rule.features) == FEATURES
    assert counted(found.bands) == held_out(found.rule, samples[-1], FEATURES)
    assert found.certificate.rows == 3000 - found.learned_on == 3000 - len(samples[-1])
    assert found.certificate.clusters == found.bands.clusters == (cluster and found.certificate.rows / 3)


@pytest.mark.parametrize("cluster", [None, "lot"])
def test_risk_bands_are_counted_on_the_rows_outside_their_sample(frame, samples, cluster):
    found = mw.risk_bands(frame, feature="b", label="y", cluster=cluster)
    assert (found.rule.labels[-1], found.rule.if_missing, found.basis) == ("A", "missing", "held-out")
    assert counted(found) == held_out(found.rule, samples[-1], ["b"])
    assert found.clusters == (cluster and (3000 - found.learned_on) / 3)


def test_lines_with_counts_are_not_held_out(frame):
    bands = mw.risk_bands(frame, feature="b", label="y", **ROLES["counts"])
    assert (counted(bands), bands.basis) == (
        by_band(bands.rule, ROWS.rename({"n": "counts"})).tolist(),
        "search",
    )
    score = mw.fit_score(frame, label="y", features=FEATURES, **ROLES["counts"])
    assert (score.cross_validated, score.bands.basis) == (True, None)


def test_a_blank_that_the_sample_lacks_still_gets_a_band():
    rows = planted(3000).with_columns(a=pl.when(pl.int_range(3000) > 0).then("a"))
    found = [mw.risk_bands(rows.lazy(), feature="a", label="y", seed=seed) for seed in range(3)]
    assert {one.rule.if_missing for one in found} == {"missing"}
    assert (1, None) in [one.table.select("rows", "risk").row(-1) for one in found]


def certified(rule, rows, **roles):
    margin = {"margin": {"a": 1.5}} if rule is RULES["score"] else {}
    return mw.certify(rule, rows, label="y", held_out=True, **margin, **roles)


@pytest.mark.parametrize(("kind", "roles"), PAIRS)
def test_certify_gives_the_result_in_memory(frame, kind, roles):
    found, expected = (certified(RULES[kind], rows, **roles) for rows in (frame, ROWS))
    assert found.to_dict() == expected.to_dict()
    rows = ROWS.rename({"n": "counts"}) if "counts" in roles else ROWS
    assert counted(getattr(found, "bands", found)) == by_band(RULES[kind], rows).tolist()


def watched(rule, rows, **roles):
    """Against the promises of rows with lower readings, and no blanks."""
    promised = certified(rule, ROWS.with_columns(pl.col("a", "b").fill_null(4) / 2), **roles)
    return mw.watch(promised, rows, label="y", batch="week", **roles).to_dict() | {"shift": None}


@pytest.mark.parametrize(("kind", "roles"), PAIRS[:-1])
def test_the_watch_gives_the_result_in_memory(frame, kind, roles):
    found, expected = (watched(RULES[kind], rows, **roles) for rows in (frame, ROWS))
    assert expected["alarms"]
    assert found == expected


@pytest.mark.parametrize("levels", [["low", "mid", "high"], ["1", "2", "3+"], [False, False, True]], ids=str)
@pytest.mark.parametrize("form", ["polars", "pandas", "lazy", "file", "small file"])
def test_risk_bands_take_an_ordered_column_in_any_table(form, levels, tmp_path):
    rng = np.random.default_rng(0)
    places = rng.integers(0, 4, 900 if form == "small file" else 3000)
    y = rng.random(len(places)) < np.array([0.1, 0.4, 0.8, 0.5])[places]
    dtype = pl.Boolean if levels[0] is False else pl.Enum(levels)
    rows = pl.DataFrame({"x": pl.Series([[*levels, None][place] for place in places], dtype=dtype), "y": y})
    rows.write_parquet(path := tmp_path / "rows.parquet")
    table = {"polars": rows, "pandas": rows.to_pandas(), "lazy": rows.lazy()}.get(form, path)
    found = mw.risk_bands(table, feature="x", label="y", holdout=0)
    assert counted(found) == by_band(found.rule, rows).tolist()
    assert counted(found) == counted(mw.risk_bands(rows["x"], y, holdout=0))
    assert counted(found) == counted(mw.certify(found, table, label="y"))
    if dtype != pl.Boolean:
        assert found.rule.predict(levels).tolist() == ["A", "B", "C"]
        assert f"x is '{levels[1]}'" in str(found)
