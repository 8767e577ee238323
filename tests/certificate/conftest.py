import numpy as np
import pytest

from maxwidth._sources.engines import wide
from maxwidth._tally import dealing


@pytest.fixture
def same_draw(monkeypatch):
    """The seed alone decides which rows are held out, so that a test can change their labels and keep the draw."""
    monkeypatch.setattr(dealing, "generator", lambda seed, *contents: np.random.default_rng(seed))
    monkeypatch.setattr(wide, "seed_for", lambda seed, *contents: seed)
