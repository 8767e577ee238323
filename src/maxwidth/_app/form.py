"""The questions that the page offers, each with its fields. The page's script draws whatever is listed here."""

from typing import Any, NamedTuple


class Field(NamedTuple):
    """`name` is that of a function's argument, unless `request.py` says otherwise.

    `kind` is one of the page's controls. For a list of columns it says which can serve: "measurement", "outcome",
    "group" or "cluster", or "measurements" and "columns" for several.
    """

    name: str
    label: str
    kind: str
    help: str = ""
    needed: bool = False
    folded: bool = False
    default: Any = None
    choices: tuple[tuple[str, str], ...] = ()  # each value, with its words
    between: tuple[int, int] = (1, 100)  # for a percent. One under 1 could be meant as a share.


class Question(NamedTuple):
    title: str
    help: str
    fields: tuple[Field, ...]


_MEASUREMENT = Field("feature", "Measurement", "measurement", needed=True)
_OUTCOME = Field("label", "Outcome", "outcome", "The column that says what was true.", needed=True)
_POSITIVE = Field("pos_label", "Positive value", "label", "The one to be found, such as ill.", needed=True)
_SENSITIVITY = Field(
    "min_sensitivity", "Least sensitivity (%)", "percent", "The share of positives that must be found."
)
_SPECIFICITY = Field(
    "min_specificity", "Least specificity (%)", "percent", "The share of negatives that must be cleared."
)
_GROUPS = (
    Field("by", "Groups", "group", "Such as sex or site.", folded=True),
    Field("edges", "Edges of the groups", "text", "If that column is a number: such as 40; 60.", folded=True),
)
_CLUSTER = Field(
    "cluster", "Patient or lot", "cluster", "If several rows come from the same one.", folded=True
)
_PREVALENCE = Field(
    "prevalence", "Prevalence (%)", "percent", "Where the rule will be used.", folded=True, between=(0, 100)
)
_CUTS = Field(
    "max_cuts",
    "Number of cuts",
    "choice",
    folded=True,
    choices=(("", "Let the data decide"), ("1", "Only one"), ("2", "At most two")),
)
_MARGIN = Field("margin", "Safety margin", "value", "How far a future reading may be off.", folded=True)
_CONFIDENCE = Field("confidence", "Confidence (%)", "percent", "Usually 95.", folded=True)
_MEASUREMENT_NAME = Field("feature_name", "Name of the measurement", "text", "With its unit.", folded=True)
_OUTCOME_NAME = Field("label_name", "Name of the outcome", "text", "For the report.", folded=True)
_ROWS_ARE = Field("rows_are", "The rows are", "text", "Such as patients.", folded=True)
_NAMES = (_MEASUREMENT_NAME, _OUTCOME_NAME, _ROWS_ARE)


def _direction(label: str, *more: tuple[str, str]) -> Field:
    choices = ("", "Let the data decide"), ("higher", "At higher values"), ("lower", "At lower values"), *more
    return Field("direction", label, "choice", folded=True, choices=choices)


# By the name of each one's command.
QUESTIONS = {
    "fit": Question(
        "Find a cut-off",
        "Which value of a measurement tells two kinds of case apart?",
        (
            *(_MEASUREMENT, _OUTCOME, _POSITIVE, _SENSITIVITY, _SPECIFICITY),
            Field("others", "Compare with", "measurements", folded=True),
            _direction("The positives lie", ("inside", "Inside a range"), ("outside", "Outside a range")),
            *(_CUTS, _PREVALENCE, _MARGIN, *_GROUPS, _CLUSTER, _CONFIDENCE, *_NAMES),
        ),
    ),
    "survival": Question(
        "Find a survival cut",
        "Which value of a marker splits patients by their time to an event?",
        (
            _MEASUREMENT,
            Field("time", "Follow-up time", "measurement", needed=True),
            Field("event", "Event", "outcome", "Whether that time ended in the event.", needed=True),
            Field("horizon", "Survival at time", "value", "In the unit of the follow-up."),
            Field("adjust", "Adjust for", "columns", folded=True),
            Field("min_share", "Smallest group (%)", "percent", "Usually 10.", folded=True, between=(1, 50)),
            *(_direction("The high risk lies"), _CONFIDENCE, _MEASUREMENT_NAME, _ROWS_ARE),
        ),
    ),
    "score": Question(
        "Build a points score",
        "A table of points over a few columns, with the risk for each total.",
        (
            *(_OUTCOME, _POSITIVE),
            Field("features", "Columns to try", "columns", "With none ticked, all are tried."),
            Field("max_columns", "Most columns", "value", "Usually 6.", folded=True),
            Field("max_points", "Highest total", "value", "Usually 20.", folded=True),
            Field(
                "holdout", "Holdout (%)", "percent", "The rows kept to check it on. Usually 30.", folded=True
            ),
            *(_SENSITIVITY._replace(folded=True), _CLUSTER, _CONFIDENCE, _OUTCOME_NAME, _ROWS_ARE),
        ),
    ),
    "bands": Question(
        "Make risk bands",
        "A few ranges of one measurement, with the risk in each.",
        (
            *(_MEASUREMENT, _OUTCOME, _POSITIVE),
            Field("max_bands", "Most bands", "value", "Usually 5."),
            *(_direction("The high risk lies"), _CLUSTER, _CONFIDENCE, *_NAMES),
        ),
    ),
    "limits": Question(
        "Set a reference interval",
        "Which values are usual among healthy people, or good parts?",
        (
            _MEASUREMENT,
            Field(
                "percentiles",
                "Kind of interval",
                "choice",
                choices=(("yes", "Percentiles (CLSI EP28)"), ("", "Guaranteed tolerance limits")),
                default="yes",
            ),
            *(one._replace(folded=False) for one in _GROUPS),
            Field("coverage", "Share within (%)", "percent", "Usually 95.", folded=True),
            Field(
                "direction",
                "Limits",
                "choice",
                folded=True,
                choices=(("", "Both"), ("lower", "Only an upper one"), ("higher", "Only a lower one")),
            ),
            *(_CONFIDENCE, _MEASUREMENT_NAME, _ROWS_ARE),
        ),
    ),
    "certify": Question(
        "Check a rule that I have",
        "How well does a published cut-off, or a saved rule, do on these rows?",
        (
            Field("rule", "Saved rule", "rule", "Or type a cut-off."),
            _MEASUREMENT._replace(needed=False, help="A saved rule knows its own."),
            Field(
                "side",
                "Positive when it is",
                "choice",
                choices=(
                    ("at_least", "At least"),
                    ("above", "Above"),
                    ("at_most", "At most"),
                    ("below", "Below"),
                ),
                default="at_least",
            ),
            Field("cut", "Cut-off", "text"),
            _OUTCOME._replace(needed=False),
            _POSITIVE._replace(needed=False),
            Field(
                "held_out",
                "Did these rows help to choose it?",
                "choice",
                choices=(("", "Yes, or I am not sure"), ("yes", "No, they are new")),
            ),
            *(_PREVALENCE, _MARGIN, *_GROUPS, _CLUSTER, _CONFIDENCE, *_NAMES),
        ),
    ),
}
