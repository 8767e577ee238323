"""How many panels a search could have found, so that the search bound covers them all. See docs/proofs/panels.md."""

import math
from collections.abc import Sequence

from maxwidth._bounds.search import cuts_share


def panel_lists(cuts_each: Sequence[int], columns: int) -> float:
    """The `lists` for `search_bound`, for panels on so many columns whose conditions have so many cuts each."""
    size = len(cuts_each)
    cuts = sum(cuts_each)
    extra = cuts - size
    # Delta is shared among the numbers of conditions and of further cuts, and then among the ways to deal those out.
    sharing = (
        (size + 1) * (size + 2) * (extra + 1) * (extra + 2) * math.comb(max(cuts - 1, 0), max(size - 1, 0))
    )
    # Each condition has a column, one of four forms, and an answer for a missing value. The panel has its j.
    forms = (8 * columns) ** size * max(size, 2)
    # The bound counts the cells of all the cuts as one multiset, and gives that a share of its own.
    dealt = math.lgamma(cuts + 1) - sum(math.lgamma(own + 1) for own in cuts_each)
    return math.log(sharing * forms) + dealt + math.log(cuts_share(cuts) / 2)
