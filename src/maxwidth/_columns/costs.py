"""Check the costs of flagging a row and of clearing it."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import counted

COSTS = ("if_flagged", "if_cleared")


def columns_among(costs: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not one number for every row."""
    return {role: cost for role, cost in costs.items() if not isinstance(cost, Real)}


def check_costs(role: str, costs: Array | float, cap: float | None) -> None:
    """A missing one passes."""
    least, most = (
        np.fmin.reduce(costs, axis=None, initial=np.inf),
        np.fmax.reduce(costs, axis=None, initial=-np.inf),
    )
    if least < 0:
        raise InputError(
            f"{role} is negative in {_rows(costs < 0)}, such as {least:,g}. Write a gain as the "
            "cost of the other action: adding one amount to both of a row's costs moves no cut."
        )
    if most == np.inf:
        raise InputError(f"{role} must be finite.")
    if cap is not None and most > cap:
        raise InputError(
            f"{role} is above the cap of {cap:,g} in {_rows(costs > cap)}, up to {most:,g}. The "
            "cap must be the most that any row could cost. Raise it or, to bound only a part of each cost, clip them."
        )


def _rows(which: Array | bool) -> str:
    return counted(int(np.sum(which)), "row") if np.ndim(which) else "every row"
