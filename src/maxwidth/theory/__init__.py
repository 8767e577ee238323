"""The results of two texts, and the certificate's own bounds. docs/proofs/papers.md maps each to its function.

M. Anthony and J. Ratsaby, Maximal Width Learning of Binary Functions, LSE-CDAM-2006-11.
M. Magdon-Ismail, Learning From Data, lecture 6: Bounding the Growth Function.
"""

from maxwidth.theory._certificate_bounds import held_out_bound, one_cut_bound, predictive_bound, search_bound
from maxwidth.theory._comparison import compare_bounds, rows_needed
from maxwidth.theory._cover import (
    CoverMember,
    cover,
    cover_lower_bound,
    cover_size,
    fat_shattered_set,
    fat_shattering,
    snap,
)
from maxwidth.theory._finite import FiniteSet
from maxwidth.theory._hypotheses import HypothesisSet
from maxwidth.theory._line import Intervals, PositiveRays
from maxwidth.theory._one_cut import (
    cluster_bound,
    direction_level,
    one_cut_error_bound,
    one_cut_predictive_bound,
    passing_ranks,
    range_bound,
    range_target_bound,
    ratio_bound,
    ray_bound,
)
from maxwidth.theory._perceptrons import Perceptrons
from maxwidth.theory._rectangles import PositiveRectangles
from maxwidth.theory._sample import BestBound, best_bounds, regularity, sample_width, width_error
from maxwidth.theory._sauer import (
    polynomial_bound,
    sauer_bound,
    sauer_dichotomies,
    sauer_recursion,
    sharp_polynomial_bound,
    split_dichotomies,
)
from maxwidth.theory._theorems import regular_epsilon, sharp_width_bound, width_epsilon, zero_error_bound
from maxwidth.theory._vc import vc_epsilon, vc_probability, vc_sample_size

__all__ = [
    "BestBound", "CoverMember", "FiniteSet", "HypothesisSet", "Intervals", "Perceptrons", "PositiveRays",
    "PositiveRectangles", "best_bounds", "cluster_bound", "compare_bounds", "cover", "cover_lower_bound",
    "cover_size", "direction_level", "fat_shattered_set", "fat_shattering", "held_out_bound", "one_cut_bound",
    "one_cut_error_bound", "one_cut_predictive_bound", "passing_ranks", "polynomial_bound", "predictive_bound",
    "range_bound", "range_target_bound", "ratio_bound", "ray_bound", "regular_epsilon", "regularity", "rows_needed",
    "sample_width", "sauer_bound", "sauer_dichotomies", "sauer_recursion", "search_bound", "sharp_polynomial_bound",
    "sharp_width_bound", "snap", "split_dichotomies", "vc_epsilon", "vc_probability", "vc_sample_size",
    "width_epsilon", "width_error", "zero_error_bound",
]  # fmt: skip
