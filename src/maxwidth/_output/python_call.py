"""The call that would make a result again, for a report that no command line made."""

from typing import Any

from maxwidth._base.declared import checked_options
from maxwidth._columns.domain import Domain
from maxwidth._columns.margin import Margin
from maxwidth._fit.evaluation import Evaluation
from maxwidth._fit.options import Options
from maxwidth._studies.grey_zone import Zone


def python_call(result: Evaluation | Zone) -> str:
    """A result does not know what its data were called, so they are named as in the manual."""
    options, rule = (
        getattr(result, "_options", None),
        result.rule_in if isinstance(result, Zone) else result.rule,
    )
    arguments = {"pos_label": repr(rule.labels[1])}
    if options is None:  # a grey zone from release 0.1 did not keep them
        arguments |= {"min_sensitivity": "...", "min_specificity": "..."}
    else:
        plain = checked_options(Options, {}) | {"min_recall": None, "min_precision": None}
        given = {name: getattr(options, name) for name in plain} | {"max_cuts": options.fixed_cuts}
        arguments |= {name: _spelt(value) for name, value in given.items() if value != plain[name]}
        if options.clustered or result._tally.weight is not None:
            name = "cluster" if options.clustered else "sample_weight"
            arguments[name] = name
    screened = options and options.searches > 1
    call = (
        "screen(frame, label=label"
        if screened
        else "grey_zone(x, y"
        if isinstance(result, Zone)
        else "fit(x, y"
    )
    listed = "".join(f", {name}={value}" for name, value in arguments.items())
    return f"maxwidth.{call}{listed}){f'[{rule.feature!r}]' if screened else ''}"


def _spelt(value: Any) -> str:
    if isinstance(value, Margin):
        return repr(str(value)) if value.is_duration else str(value)
    return (
        repr(tuple(value.scale.user_values(value.scale.as_keys([value.low, value.high])).tolist()))
        if isinstance(value, Domain)
        else repr(value)
    )
