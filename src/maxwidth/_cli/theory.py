"""`maxwidth bound` and `maxwidth growth`, and the flags that they share with `maxwidth samples`."""

import math
from typing import Annotated

from maxwidth import theory
from maxwidth._base.errors import share, whole
from maxwidth._cli import flags, theory_text
from maxwidth._cli.flags import flag
from maxwidth._files.writing.saving import json_text
from maxwidth.theory._asked import check_prevalence, domain_length

CutCount = Annotated[int, flag("How many cuts the rule has.", None, "K")]
Width = Annotated[
    float | None, flag("The width, for the paper's bounds.", None, "GAMMA", "--width", "--gamma")
]
Ends = Annotated[tuple[float, float] | None, flag("The least and greatest possible value.", None, "A B")]

# A search of the orders of more points than this would hold up the table.
_SEARCHED_POINTS = 10


def bound(
    rows: Annotated[int, flag("How many rows there are.", None, "M")],
    errors: Annotated[int, flag("How many are wrong, or with --width are width errors.", None, "E")] = 0,
    cuts: CutCount = 1,
    width: Width = None,
    domain: Ends = None,
    prevalence: Annotated[float, flag("The share of positives, for the bound on one cut.", None, "P")] = 0.5,
    confidence: flags.Confidence = 0.95,
    as_json: flags.Json = False,
) -> None:
    """Set all the bounds on a rule's true error side by side."""
    whole("--errors", errors, 0, whole("--rows", rows, 1))
    check_prevalence(prevalence, cuts == 1)
    limits = theory.compare_bounds(
        errors,
        rows,
        cuts,
        1 - share("confidence", confidence),
        width,
        domain_length(width, domain),
        prevalence,
    )
    given = {
        "rows": rows,
        "errors": errors,
        "cuts": cuts,
        "width": width,
        "domain": domain,
        "confidence": confidence,
        "prevalence": prevalence,
    }
    finite = {name: limit if math.isfinite(limit) else None for name, limit in limits.items()}
    print(
        json_text(given | {"bounds": finite})
        if as_json
        else theory_text.bounds_text(limits, errors, rows, confidence, prevalence)
    )


def growth(
    points: Annotated[int, flag("The most points to show.", None, "N")] = 6, as_json: flags.Json = False
) -> None:
    """Print the growth functions of the lecture's hypothesis sets, and its table of B(N, k)."""
    sizes = list(range(1, whole("--points", points, 1, 100) + 1))
    rectangles = theory.PositiveRectangles()
    sets = {
        "positive rays": theory.PositiveRays(),
        "one interval": theory.Intervals(1),
        "two intervals": theory.Intervals(2),
        "perceptrons in the plane": theory.Perceptrons(2),
        "positive rectangles": rectangles,
    }
    tables = {
        "points": sizes,
        "sets": {
            name: {
                "growth": [
                    None if one is rectangles and n > _SEARCHED_POINTS else one.growth(n) for n in sizes
                ],
                "break_point": one.break_point(),
                "vc_dimension": one.vc_dimension(),
            }
            for name, one in sets.items()
        },
        "sauer": [[theory.sauer_bound(n, k) for k in sizes] for n in sizes],
    }
    print(json_text(tables) if as_json else theory_text.growth_text(tables))
