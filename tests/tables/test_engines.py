"""Each engine gives what the same rows give in memory."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import maxwidth as mw
from common import real_frames
from samples import normals

X, Y = normals(6000)


def in_memory(x, y, **options):
    return mw.fit_table(pa.table({"x": x, "y": y}), feature="x", label="y", **options)


def check_same(lazy, x, y, **options):
    found, wanted = (
        mw.fit_table(lazy(x=x, y=y), feature="x", label="y", **options),
        in_memory(x, y, **options),
    )
    assert (found.rule, found.certificate) == (wanted.rule, wanted.certificate)


@pytest.fixture(scope="module")
def real():
    return dict(real_frames())


def test_the_real_columns_with_their_missing_values(lazy, real, scans):
    for name, frame in real.items():
        scans.clear()
        found = mw.fit_table(lazy(frame), feature="x", label="y")
        assert found == mw.fit(frame["x"], frame["y"]), name
        assert found.certificate.missing == frame.isna().any(axis=1).sum()
        assert len(scans) <= 5


@pytest.mark.usefixtures("dask_workers")
def test_many_distinct_values_come_back_as_counts(lazy, scans):
    x, y = normals(400_000)
    check_same(lazy, x, y, method="min-error", margin=0.05)
    assert len(scans) <= 5
    assert max(scans) < len(x) / 3


@pytest.mark.usefixtures("as_if_large")
def test_nan_nulls_infinities_and_wild_values(lazy, scans):
    x = X + 1e6
    x[:9] = [np.nan, np.inf, -np.inf, 1.7e308, 1.69e308, -1.7e308, -1.69e308, 5e-324, 1e-323]
    y = pa.array(np.where(Y, "ill", "well"), mask=np.arange(len(Y)) % 50 == 20)
    check_same(lazy, pa.array(x, mask=np.arange(len(x)) % 70 == 30), y, method="min-error", pos_label="ill")
    assert len(scans) <= 5


TICKS = (X * 3000).astype(np.int64)
TYPES = {
    "float32": (X.astype(np.float32), ()),
    "int32": (TICKS.astype(np.int32), ()),
    "int64": (np.where(X < -2.5, -(2**62) * 3 // 2, 2**62) + TICKS, ()),
    "uint64": ((2**62 + TICKS).astype(np.uint64) + 2**63, ("spark",)),
    "decimal": (pa.array([Decimal(tick) / 100 for tick in TICKS.tolist()], pa.decimal128(12, 2)), ("dask",)),
    "huge decimal": (
        pa.array([Decimal(2**60 + tick) for tick in TICKS.tolist()], pa.decimal128(38, 0)),
        ("dask",),
    ),
    "unsigned decimal": (
        pa.array([Decimal(2**63 + tick) for tick in TICKS.tolist()], pa.decimal128(38, 0)),
        ("dask",),
    ),
    "date": (pa.array(TICKS.astype(np.int32) + 20_000, pa.date32()), ()),
    "time": (pa.array(TICKS + 17 * 10**14, pa.timestamp("us")), ()),
    "zoned": (pa.array(TICKS + 17 * 10**14, pa.timestamp("us", "UTC")), ()),
    "nanoseconds": (pa.array(TICKS + 17 * 10**17, pa.timestamp("ns")), ("spark",)),
    "duration": (pa.array(TICKS, pa.duration("us")), ("duckdb", "spark")),
}


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(
    ("engine", "kind"),
    [
        (engine, kind)
        for engine in ("polars", "duckdb", "dask", "spark")
        for kind, (_, unread_by) in TYPES.items()
        if engine not in unread_by
    ],
)
def test_each_type_that_the_engine_reads_from_parquet(lazy, kind):
    x = pa.array(TYPES[kind][0]).take(pa.array(np.arange(len(X)), mask=np.arange(len(X)) == 5))
    margin = {"date": "2 d", "nanoseconds": "9 ns"}.get(kind, "9 us") if pa.types.is_temporal(x.type) else 0.5
    check_same(lazy, x, Y == 1, method="min-error", margin=margin)


@pytest.mark.parametrize("engine", ["duckdb", "spark"])
def test_an_interval_of_sql(lazy, engine):
    frame = lazy(ticks=TICKS, y=Y)
    if engine == "duckdb":
        frame = frame.select("to_microseconds(ticks) AS x, y")
    else:
        frame = frame.selectExpr("make_dt_interval(0, 0, 0, cast(ticks as decimal(12)) / 1000000) AS x", "y")
    assert mw.fit_table(frame, feature="x", label="y") == in_memory(TYPES["duration"][0], Y)


@pytest.mark.usefixtures("as_if_large")
def test_counts_weights_and_certify(lazy):
    counts, weights = np.arange(len(X)) % 3, (np.arange(len(X)) % 5) / 4
    frame = lazy(
        **{"lev.el [mg/dL]": X, "ill": pa.array(Y.astype(str)).dictionary_encode(), "n": counts, "w": weights}
    )
    names = {"feature": "lev.el [mg/dL]", "label": "ill", "counts": "n"}
    found = mw.fit_table(frame, **names, sample_weight="w", method="min-error")
    wanted = mw.fit(X, Y.astype(str), counts=counts, sample_weight=weights, method="min-error")
    assert (found.rule.cuts, found.certificate) == (wanted.rule.cuts, wanted.certificate)
    rule, options = mw.Rule.where(at_least=X[1], below=4), {"held_out": True, "margin": 0.1}
    assert mw.certify(rule, frame, **names, **options) == mw.certify(rule, X, Y, counts=counts, **options)


def test_compare(lazy):
    columns = {
        "a.b": X,
        "other": np.round(X + np.sin(np.arange(len(X)))),
        "ill": Y,
        "id": np.arange(len(X)) // 3,
    }
    names = {"label": "ill", "features": ["a.b", "other"], "cluster": "id"}
    assert mw.compare(lazy(**columns), **names).z == pytest.approx(mw.compare(pa.table(columns), **names).z)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": ["1", "2"]}, "Column 'x' must hold numbers, dates, timestamps or durations"),
        ({"n": [1, 0.5]}, "counts must be whole numbers, 0 or more; column 'n' holds 0.5"),
        ({"n": [1, None]}, "column 'n' holds a missing value"),
        ({"n": [1, np.inf]}, "column 'n' holds inf"),
        ({"n": [0, 0]}, "every row has a count or weight of 0"),
        ({"x": [np.nan, None]}, "every row has a missing value or label"),
        ({"y": ["a", "b"]}, "Say which label is positive"),
    ],
)
def test_bad_rows_get_an_error_that_names_the_cause(lazy, columns, message):
    with pytest.raises(mw.InputError, match=message):
        mw.fit_table(
            lazy(**{"x": [1, 2], "y": [0, 1], "n": [1, 1]} | columns), feature="x", label="y", counts="n"
        )


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("middle", [2**63, 2**64 - 2**20])
@pytest.mark.parametrize(("sql", "dtype"), [("HUGEINT", pl.Int128), ("UHUGEINT", pl.UInt128)])
def test_integers_of_128_bits(duckdb_engine, tmp_path, middle, sql, dtype):
    x = np.array([middle + tick for tick in TICKS.tolist()], np.uint64)
    pq.write_table(pa.table({"x": x, "y": Y}), path := str(tmp_path / "a.parquet"))
    options = {"method": "min-error", "margin": 2}
    wanted = in_memory(x, Y, **options)
    for frame in (duckdb_engine(path).select(f"x::{sql} AS x, y"), pl.scan_parquet(path).cast({"x": dtype})):
        found = mw.fit_table(frame, feature="x", label="y", **options)
        assert (found.rule, found.certificate) == (wanted.rule, wanted.certificate)


@pytest.mark.parametrize("engine", ["polars", "duckdb", "spark"])
def test_integers_that_no_64_bits_hold_are_refused(lazy):
    x = pa.array([Decimal(2**70 + 1), Decimal(2**70 + 3)], pa.decimal128(38, 0))
    with pytest.raises(mw.InputError, match="no 64-bit type holds it"):
        mw.fit_table(lazy(x=x, y=[0, 1]), feature="x", label="y")


@pytest.fixture
def with_nan(engine, request, tmp_path):
    """A file of Polars' with one NaN in a column, which its least and greatest values leave out."""

    def load(column, values):
        table = pl.DataFrame({"x": X, "y": Y, column: np.where(np.arange(len(X)) == 5, np.nan, values)})
        table.write_parquet(path := str(tmp_path / "nan.parquet"), row_group_size=2000)
        return request.getfixturevalue(f"{engine}_engine")(path), table

    return load


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(("column", "values"), [("x", X), ("x", X.astype(np.float32)), ("y", Y)])
def test_a_nan_that_parquets_statistics_hide_is_missing(with_nan, column, values):
    found, wanted = (
        mw.fit_table(frame, feature="x", label="y", method="min-error", margin=0.1)
        for frame in with_nan(column, values)
    )
    assert (found.rule, found.certificate) == (wanted.rule, wanted.certificate)
    assert found.certificate.missing == 1


@pytest.mark.parametrize("role", ["counts", "sample_weight"])
@pytest.mark.parametrize("values", [Y + 1, 1, 0], ids=["uneven", "ones", "zeros"])
def test_a_nan_that_parquets_statistics_hide_is_no_amount(with_nan, role, values):
    with pytest.raises(mw.InputError, match=r"column 'n' holds (nan|a missing value)"):
        mw.fit_table(with_nan("n", values)[0], feature="x", label="y", **{role: "n"})


@pytest.mark.parametrize("name", ["Sepal.Length", 'a"b`c', "*", "^x$"])
def test_a_name_is_never_read_as_a_path_or_a_pattern(lazy, engine, name):
    frame = lazy(x=X, y=Y, z=-X)
    if engine == "duckdb":
        frame = frame.select('x AS "{}", y, z AS "o.p"'.format(name.replace('"', '""')))
    elif engine == "spark":
        frame = frame.toDF(name, "y", "o.p")
    else:
        names = {"x": name, "z": "o.p"}
        frame = frame.rename(names) if engine == "polars" else frame.rename(columns=names)
    assert mw.fit_table(frame, feature=name, label="y").rule == mw.fit(pd.Series(X, name=name), Y).rule


@pytest.mark.parametrize("engine", ["pandas", "pyarrow", "duckdb", "dask", "spark"])
def test_a_repeated_name_matters_only_if_it_is_used(engine, request, tmp_path):
    table = pa.table([-X, Y, X, Y], names=["note", "note", "x", "y"])
    if engine in ("duckdb", "spark"):
        pq.write_table(table.select([2, 3]), path := str(tmp_path / "a.parquet"))
        frame, columns = request.getfixturevalue(f"{engine}_engine")(path), ["-x note", "y note", "x", "y"]
        frame = frame.select(", ".join(columns)) if engine == "duckdb" else frame.selectExpr(*columns)
    elif engine == "dask":
        request.getfixturevalue("dask_engine")
        import dask.dataframe as dd

        frame = dd.from_pandas(table.to_pandas(), 2)
    else:
        frame = table.to_pandas() if engine == "pandas" else table
    assert mw.fit_table(frame, feature="x", label="y") == in_memory(X, Y)
    for names in ({"feature": "note", "label": "y"}, {"feature": "x", "label": "note"}):
        with pytest.raises(mw.InputError, match="2 columns named 'note'"):
            mw.fit_table(frame, **names)
    screening = mw.screen(frame, label="y")
    assert (screening.best.rule.feature, [name for name, _ in screening.skipped]) == ("x", ["note"])


def test_a_join_in_duckdb(duckdb_engine, tmp_path):
    pq.write_table(pa.table({"k": np.arange(len(X)), "x": X, "y": Y}), path := str(tmp_path / "a.parquet"))
    left, right = (duckdb_engine(path).select(f"k, {name}, 1 AS note").set_alias(name * 2) for name in "xy")
    assert mw.fit_table(left.join(right, "k"), feature="x", label="y") == in_memory(X, Y)


def test_duckdbs_coarse_timestamps(duckdb_engine, tmp_path):
    pq.write_table(pa.table({"t": TICKS, "y": Y}), path := str(tmp_path / "a.parquet"))
    for unit, per_tick in (("s", 10**6), ("ms", 1000)):
        frame = duckdb_engine(path).select(f"make_timestamp(t * {per_tick})::TIMESTAMP_{unit} AS x, y")
        assert mw.fit_table(frame, feature="x", label="y") == in_memory(TICKS.astype(f"M8[{unit}]"), Y)


@pytest.mark.usefixtures("dask_engine", "as_if_large")
def test_dask_with_numpy_types_and_a_named_index():
    import dask.dataframe as dd

    frame = pd.DataFrame({"a": TICKS.astype("M8[s]"), "b": Y.astype(float)}).rename_axis("y")
    frame.loc[3, "a"] = frame.loc[4, "b"] = None
    found, wanted = (
        mw.fit_table(rows, feature="a", label="b", method="min-error")
        for rows in (dd.from_pandas(frame, 3), frame)
    )
    assert (found.rule, found.certificate) == (wanted.rule, wanted.certificate)
