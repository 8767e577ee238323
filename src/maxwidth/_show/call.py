"""The call that would make a result again, for a report that no command line made."""

from typing import Any

from maxwidth._analyses.cutoff.result import Evaluation
from maxwidth._analyses.grey_zone.cuts import Zone
from maxwidth._base.declared import checked_options
from maxwidth._columns.domain import Domain
from maxwidth._columns.margin import Margin
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options


def python_call(result: Evaluation | Zone) -> str:
    """A result does not know what its data were called, so they are named as in the manual."""
    options, rule = (
        getattr(result, "_options", None),
        result.rule_in if isinstance(result, Zone) else result.rule,
    )
    listed = f", pos_label={rule.labels[1]!r}"
    if options is None:  # a grey zone from release 0.1 did not keep them
        listed += ", min_sensitivity=..., min_specificity=..."
    else:
        listed += spelt_options(
            options, result.rule_in_certificate if isinstance(result, Zone) else result.certificate
        )
    screened = options and options.searches > 1
    call = (
        "screen(frame, label=label"
        if screened
        else "grey_zone(x, y"
        if isinstance(result, Zone)
        else "fit(x, y"
    )
    return f"maxwidth.{call}{listed}){f'[{rule.feature!r}]' if screened else ''}"


def spelt_options(options: Options, found: Certificate) -> str:
    """The arguments that differ from their defaults, each after a comma."""
    plain = checked_options(Options, {}) | {"min_recall": None, "min_precision": None}
    given = {name: getattr(options, name) for name in plain} | {"max_cuts": options.fixed_cuts}
    listed = "".join(f", {name}={spelt(value)}" for name, value in given.items() if value != plain[name])
    return listed + _amounts(found)


def certify_call(rows: str, found: Certificate) -> str:
    given = {
        "held_out": found._is_held_out,
        "margin": found.margin if isinstance(found.margin, dict) else Margin.of(found.margin),
        "confidence": found.confidence,
    }
    given |= {name: getattr(found, name) for name in ("prevalence", "direction", "max_cuts")}
    listed = "".join(f", {name}={spelt(value)}" for name, value in given.items() if value)
    return f"maxwidth.certify(rule, {rows}{listed}{_amounts(found)})"


def _amounts(found: Certificate) -> str:
    weighted = found.error.weighted is not None
    return ", cluster=cluster" if found.clusters else ", sample_weight=sample_weight" * weighted


def spelt(value: Any) -> str:
    if isinstance(value, Margin):
        return repr(str(value)) if value.is_duration else str(value)
    return (
        repr(tuple(value.scale.user_values(value.scale.as_keys([value.low, value.high])).tolist()))
        if isinstance(value, Domain)
        else repr(value)
    )
