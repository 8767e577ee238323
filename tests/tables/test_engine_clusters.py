"""An engine weighs and counts clusters as memory does."""

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import maxwidth as mw
from samples import visits

X, Y, PATIENT = visits(150)
X[3] = np.nan
COLUMNS = {
    "x": X,
    "y": np.where(Y, "ill", "well"),
    "who": PATIENT.astype(str),
    "n": 1 + np.arange(len(X)) % 3,
}
ROLES = {"feature": "x", "label": "y", "pos_label": "ill", "cluster": "who"}


@pytest.mark.parametrize(
    "options", [{"margin": 0.1, "counts": "n"}, {"min_sensitivity": 0.8}, {"holdout": 0.5}], ids=str
)
def test_the_rule_and_certificate_of_memory(lazy, options):
    found, expected = (
        mw.fit_table(frame, **ROLES, **options) for frame in (lazy(**COLUMNS), pa.table(COLUMNS))
    )
    assert (found.rule, found.certificate) == (expected.rule, expected.certificate)


def test_a_large_table_returns_only_the_patterns_of_its_clusters(lazy, scans, as_if_large):
    x, y, patient = visits(20_000)
    rule = mw.Rule([0, 1], False, feature="x")
    found = mw.certify(rule, lazy(x=x, y=y, who=patient), label="y", cluster="who")
    assert found == mw.certify(rule, x, y, cluster=patient)
    assert max(scans) < 2000


def test_a_missing_name_is_shown_by_its_cells(lazy):
    with pytest.raises(mw.InputError, match="no cluster in the row where x is 2.5 and y is 1"):
        mw.fit_table(
            lazy(x=[1.5, 2.5, 3.5], y=[0, 1, 1], who=["a", None, "b"]), feature="x", label="y", cluster="who"
        )


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("cluster", [None, "lot"])
def test_a_large_table_holds_out_rows_that_play_no_part(cluster, lazy):
    rng = np.random.default_rng(0)
    noise = pl.DataFrame({"x": rng.random(3000), "lot": np.arange(3000) // 3, "y": rng.random(3000) < 0.5})
    found = mw.fit_table(
        lazy(noise.to_arrow()),
        feature="x",
        label="y",
        cluster=cluster,
        holdout=0.3,
        max_cuts=60,
        method="min-error",
    )
    held = found.certificate
    assert (held.error.basis, 750 < held.rows < 1050) == ("held-out", True)
    assert held.clusters == (cluster and held.rows / 3)
    assert f"chosen on {3000 - held.rows:,} rows" in " ".join(found.notices)
    assert mw.certify(found.rule, noise, label="y").error.observed < 0.45 < held.error.observed
