"""Meet guaranteed targets, or say what these rows can guarantee and how many more it would take."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.wording import counted
from maxwidth._bounds.class_targets import fewest_rows
from maxwidth._columns.scale import Scale
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._evidence.roc import area_under_curve
from maxwidth._fit.options import Options
from maxwidth._fit.sampled_targets import meet_in_a_sample
from maxwidth._fit.sweep import best_swept, swept_rules
from maxwidth._learners.learner import Plan, finest_cells
from maxwidth._learners.predictive_target import doubtful_ranks, turns_on_ties
from maxwidth._learners.problem import allowed_shapes
from maxwidth._learners.targets import (
    BUDGET,
    CLASS_TARGETS,
    ChosenRule,
    directions,
    doubtful_for_targets,
    meet_targets,
)
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally

# The rule for some targets, if each row stood for some number of rows.
_Attempt: TypeAlias = Callable[[Mapping[str, float], float], ChosenRule | None]

_MORE_ROWS = (1.1, 1.25, 1.5, 2, 3, 4, 6, 10, 15, 25, 50, 100, 300, 1000)
# A predictive value of fewer calls than this says little about what more rows would show.
_FEW_CALLS = 20


class HopelessTargetsError(InputError):
    """The targets are out of reach, and more rows like these would not help."""


def try_targets(
    tally: Tally, scale: Scale, options: Options, source: Source | None = None
) -> ChosenRule | None:
    return attempt_on(tally, scale, options, source)(options.targets, 1)


def in_units(tally: Tally, options: Options) -> Tally:
    """A tally that counts what is independent: the rows, or their clusters. With weights, the rows count by those."""
    if tally.weight is None:
        return tally
    times = 1 if options.clustered else tally.rows / tally.weight[-1].sum()
    return Tally(tally.low, tally.high, tally.weight * times)


def target_plan(tally: Tally, scale: Scale, options: Options) -> Plan:
    """Which coarse cells to split: for one cut those on which the choice could turn, and else the large ones."""
    if (test := options.target_test) is None or test.between is not None:
        return finest_cells(tally)
    units = in_units(tally, options)
    problem = _towards_the_positives(units, options).problem(units, scale)
    cells = doubtful_for_targets(units, problem, replace(test, seed=None))
    if name := test.predictive:
        for rises in directions(problem):
            cells |= doubtful_ranks(tally, problem, rises, name, test.levels[name], test.delta)
    # With a margin, the walk over coarse cells may lose cuts even where none of them is in doubt.
    return finest_cells(tally, cells) if cells.any() or (name and options.margin) else Plan(cells, cells)


def walk_needs_every_value(tally: Tally, scale: Scale, options: Options) -> bool:
    """Whether a tally with no cell in doubt is still too coarse for a target on the ppv or npv.

    The order of tied rows is drawn from all the ties of the column. And if no cut passes, other targets will be tried.
    """
    test = options.target_test
    if test is None or (name := test.predictive) is None:
        return False
    problem = _towards_the_positives(tally, options).problem(tally, scale)
    return meet_targets(tally, problem, replace(test, seed=None)) is None or any(
        turns_on_ties(tally, problem, rises, name, test.levels[name], test.delta)
        for rises in directions(problem)
    )


def _towards_the_positives(tally: Tally, options: Options) -> Options:
    """Otherwise a budget that cannot be spent at the positives' end would be spent at the other."""
    if options.max_flagged and options.direction is None and options.shapes is None and options.max_cuts == 1:
        area = area_under_curve(tally, None, options.confidence)
        return replace(options, shapes=allowed_shapes(1, area.direction if area else None))
    return options


def out_of_reach(
    tally: Tally, scale: Scale, options: Options, source: Source | None = None, notices: Sequence[Notice] = ()
) -> InputError:
    """The error for targets that no rule meets. It says what is within reach, and ends with the `notices`."""
    attempt = attempt_on(tally, scale, options, source)
    wanted = targets_text(options.targets)
    reached = reachable(attempt, options.targets)
    best = " and ".join(
        f"{name} {percent(1 - level if name == BUDGET else level)}" for name, level in reached.items()
    )
    rows = counted(tally.rows, "row")
    if options.observed_targets:
        nearest = f"The nearest has {best}." if best else "None comes near."
        return InputError(" ".join([f"No rule has {wanted} on these {rows}.", nearest, *notices]))
    shape = one_cut = ""
    if options.read_shape in ("inside", "outside"):
        shape = f"The positives lie {options.read_shape} a range, so the rule needs both its limits. "
        one_cut = " If one cut will do, set max_cuts=1."
    lacking = _rows_lacking(attempt, tally, scale, options)
    finding = (
        f"{shape}These {rows}{', in their clusters,' if options.clustered else ''} cannot guarantee {wanted} with "
        f"{stated_percent(options.confidence)} confidence. They can guarantee {best or 'nothing of the kind'}. "
        f"{lacking or _no_hope(tally, options)}{one_cut or _other_test(tally, scale, options)}"
    )
    kind = InputError if lacking else HopelessTargetsError
    return kind(" ".join([finding, *notices]))


def targets_text(levels: Mapping[str, float]) -> str:
    return " and ".join(
        f"a share flagged of at most {stated_percent(round(1 - level, 12))}"
        if name == BUDGET
        else f"{'an' if name == 'npv' else 'a'} {name} of {stated_percent(level)}"
        for name, level in levels.items()
    )


def attempt_on(tally: Tally, scale: Scale, options: Options, source: Source | None = None) -> _Attempt:
    tally = in_units(tally, options)
    options = _towards_the_positives(tally, options)
    if options.sampled and options.guarantees_targets and source:
        return partial(meet_in_a_sample, tally, scale, options, source)
    if (request := options.target_test) is None:
        rules = swept_rules(tally, scale, options)
        # Only the rows that exist can be counted in their clusters.
        return lambda levels, times: best_swept(rules, options, levels, times, source if times == 1 else None)
    problem = options.problem(tally, scale)

    def attempt(levels: Mapping[str, float], times: float) -> ChosenRule | None:
        grown = tally if times == 1 else replace(tally, count=(tally.count * times).round())
        return meet_targets(grown, problem, replace(request, levels=levels))

    return attempt


def reachable(attempt: _Attempt, targets: Mapping[str, float]) -> dict[str, float]:
    """Lower all the targets in proportion until they can be met. It is empty if they never can."""
    low, high, reached = 0.0, 1.0, dict[str, float]()
    for _ in range(15):
        middle = (low + high) / 2
        # A ppv is tested at other ranks for another target, so the one that is printed must be the one that passed.
        levels = {name: float(percent(level * middle, "down")[:-1]) / 100 for name, level in targets.items()}
        low, high, reached = (middle, high, levels) if attempt(levels, 1) else (low, middle, reached)
    return reached


def _rows_lacking(attempt: _Attempt, tally: Tally, scale: Scale, options: Options) -> str | None:
    """A sentence on how many more rows it would take, or None if no number would do."""
    if (needs := list(_class_needs(tally, options))) and not _is_hopeless(attempt, tally, options):
        hint = "" if options.direction else " Stating the direction would need fewer."
        return f"It takes at least {' and '.join(needs)}.{hint}"
    if (found := rows_to_add(partial(attempt, options.targets), tally.rows)) is None:
        return None
    more, chosen = found
    return (
        f"It would take about {more:,} more rows like these{', in new clusters' if options.clustered else ''}."
        + _doubt(count_on_tally(chosen.segments, scale, options.margin, tally), options.targets)
    )


def _no_hope(tally: Tally, options: Options) -> str:
    cause = (
        "the classes overlap too much for this margin" if options.margin else "the classes overlap too much"
    )
    return f"More rows like these would not help: {'there is only one class' if 0 in tally.class_rows else cause}."


def _is_hopeless(attempt: _Attempt, tally: Tally, options: Options) -> bool:
    """Whether the targets would fail even on so many rows like these that neither class is short of them."""
    units = in_units(tally, options)
    times = _MORE_ROWS[-1]
    grown = replace(units, count=(units.count * times).round())
    return not any(_class_needs(grown, options)) and attempt(options.targets, times) is None


def _doubt(counts: Counts, targets: Mapping[str, float]) -> str:
    calls = {"ppv": counts.tp + counts.fp, "npv": counts.tn + counts.fn}
    fewest = min((calls[name] for name in targets if name in calls), default=_FEW_CALLS)
    if fewest >= _FEW_CALLS:
        return ""
    return f" That is a guess from only {counted(int(fewest), 'row')} here, and no number may be enough."


def rows_to_add(rule_for: Callable[[float], ChosenRule | None], rows: int) -> tuple[int, ChosenRule] | None:
    """About how many more rows like these it takes, and the rule then, given the rule for any multiple of them."""
    for times in _MORE_ROWS:
        if (chosen := rule_for(times)) is not None:
            more = rows * (times - 1)
            return int(round(more, 1 - math.floor(math.log10(more)))) or 1, chosen
    return None


def _other_test(tally: Tally, scale: Scale, options: Options) -> str:
    """One cut and several are tested in different ways, and either way can be the sharper."""
    if options.shapes is not None or options.clustered or options.sampled:
        return ""
    cuts = 2 if options.max_cuts == 1 else 1
    other = replace(options, max_cuts=cuts, fixed_cuts=cuts, direction=None, read_shape=None)
    if try_targets(tally, scale, other) is None:
        return ""
    return (
        f" With max_cuts={other.max_cuts} and no direction, another test applies, and they pass it. "
        "But having tried both, you could claim only "
        f"{percent(max(0.0, 1 - 2 * (1 - options.confidence)))} confidence."
    )


def _class_needs(tally: Tally, options: Options) -> Iterator[str]:
    if (test := options.target_test) is None:
        return
    sizes = in_units(tally, options).class_rows
    if BUDGET in test.levels and (needed := fewest_rows(test.levels[BUDGET], test.delta)) > sum(sizes):
        yield f"{counted(needed, 'cluster' if options.clustered else 'row')} ({needed - sum(sizes):,} more)"
    for label, (name, kind) in enumerate(zip(CLASS_TARGETS, ("negative", "positive"), strict=True)):
        needed = fewest_rows(test.levels[name], test.delta, test.kept(label)) if name in test.levels else 0
        if needed > sizes[label]:
            units = f"clusters with a {kind} row" if options.clustered else f"{kind} rows"
            yield f"{needed:,} {units} ({needed - sizes[label]:,} more)"
