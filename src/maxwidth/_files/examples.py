"""Tables to try maxwidth on, which need no file and no network."""

import numpy as np
import polars as pl


def breast_cancer() -> pl.DataFrame:
    """The Wisconsin breast-cancer data (Wolberg, Street and Mangasarian), which scikit-learn ships."""
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    frame = pl.DataFrame(data.data, [name.replace(" ", "_") for name in data.feature_names], orient="row")
    return frame.with_columns(diagnosis=data.target_names[data.target])


def follow_up() -> pl.DataFrame:
    """Simulated patients, whose hazard is 2.5 times as high where a marker is above 30."""
    rng, size = np.random.default_rng(0), 400
    marker = rng.lognormal(3.2, 0.5, size).round(1)
    death, end = rng.exponential(np.where(marker > 30, 24, 60)), rng.uniform(12, 72, size)
    months = np.minimum(death, end).round(1)
    return pl.DataFrame(
        {"marker": marker, "age": rng.integers(40, 85, size), "months": months, "died": (death <= end) * 1}
    )
