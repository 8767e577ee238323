"""The list of the learners, by the name that `method` takes."""

from maxwidth._learners.auto import Auto
from maxwidth._learners.learner import Learner
from maxwidth._learners.max_width import MaxWidth
from maxwidth._learners.min_bound import MinBound
from maxwidth._learners.min_error import MinError

LEARNERS: dict[str, Learner] = {one.name: one for one in (Auto(), MinError(), MaxWidth(), MinBound())}
