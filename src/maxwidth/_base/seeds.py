"""Random draws that are the same each time for one table, and unrelated between two.

A guarantee that rests on a draw is true over the draw too. With `seed` alone, every study that kept the default would
make the same draw, and a lopsided one would mislead them all.
"""

import hashlib

import numpy as np

from maxwidth._base.compiled import Array


def generator(seed: int, *contents: Array) -> np.random.Generator:
    digest = hashlib.sha256(str(seed).encode())
    for part in contents:
        # One type and byte order, and one zero, whatever machine or library the numbers came from.
        numbers = part if part.dtype == np.uint8 else (part + 0.0).astype("<f8")
        digest.update(len(numbers).to_bytes(8, "little") + numbers.tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest(), "little"))
