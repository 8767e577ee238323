"""Choose when to accept an answer, or judge a given choice. The error among the accepted is 1 less a ppv."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from maxwidth._analyses.abstain.result import Abstention
from maxwidth._analyses.groups.each_group import open_group
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.wording import counted
from maxwidth._bounds.binomial import exact_interval, rows_for_no_errors
from maxwidth._data.data import Data, TableData
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate, build_certificate
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.figure import Figure
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally, tally_for_fit
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._fit.targeting import attempt_on, reachable, try_targets
from maxwidth._fit.units import for_learning
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.saved import json_value
from maxwidth._rules.segments import Segments, no_cut
from maxwidth._show.small_groups import named_groups
from maxwidth._sources.source import GroupSources, Source
from maxwidth._tally.tally import Tally

LABELS = ("defer", "accept")


def choose_cuts(data: Data, max_error: float, options: Options, classes: int = 0) -> Abstention:
    """The `options` have the target on the ppv. Delta is shared among the groups, or among so many `classes`."""
    source = data.source(data.feature)
    terms = options.terms
    if data.roles.by is None:
        if (chosen := _chosen(source, options)) is None:
            raise _out_of_reach(source, max_error, options)
        certificate = certify_source(chosen.segments, source, terms, targets=chosen.bounds)
        found = _result(source.info.rule(chosen.segments, LABELS), certificate, {}, source)
    else:
        assert isinstance(data, TableData)
        groups = data.groups(data.feature, are_names=True)
        _refuse_clusters(source)
        each = replace(options, groups=max(classes, len(groups.each)))
        cuts = {name: _chosen(open_group(one), each) for name, one in groups.each.items()}
        if not any(cuts.values()):
            raise InputError(
                f"No class has enough right answers to guarantee an error of at most {stated_percent(max_error)}, when "
                f"the chance of being wrong is shared among {each.groups:,}. Raise max_error, or leave out by=."
            )
        never = source.info.rule(no_cut(source.info.scale), LABELS)
        rules = {
            name: source.info.rule(one.segments, LABELS) if one else never
            for name, one in cuts.items()
            if one
            or even_tally(open_group(groups.each[name])).rows >= FEWEST_ROWS  # a report prints the rule
        }
        rule = GroupRule(rules, never, data.name(data.roles.by))._read_as(groups.coding)
        found = _by_class(rule, groups, source, terms, held_out=False, target=1 - max_error)
        if deferred := {name: sum(found.classes[name].values()) for name, one in cuts.items() if not one}:
            notice = named_groups(deferred, rule.by)._within(
                "always_deferred",
                "No cut guarantees the target for ",
                ", so those answers are always deferred.",
            )
            found = replace(found, notices=(*found.notices, notice))
    if found.error.basis == Target.name:
        found = replace(found, error=replace(found.error, bound=max_error))
    return replace(found, max_error=max_error, _seed=options.seed)


def judge(
    rule: Rule | GroupRule, evidence: Evidence, data: Data, terms: GuaranteeTerms, held_out: bool
) -> Abstention:
    source = data.source(data.feature)
    if isinstance(rule, Rule):
        certificate = certify_source(segments_of(rule), source, terms, held_out=held_out)
        found = _result(source.info.rule(segments_of(rule), rule.labels), certificate, {}, source)
    else:
        assert isinstance(data, TableData)
        _refuse_clusters(source)
        found = _by_class(rule, data.groups(data.feature, rule._coding), source, terms, held_out)
    return replace(found, broken=tuple(_broken(evidence.whole, found)))


def _chosen(source: Source, options: Options) -> ChosenRule | None:
    to_learn_from, options = for_learning(source, options)
    tally, scale = tally_for_fit(to_learn_from, options).tally, source.info.scale
    if (chosen := try_targets(_with_a_floor(tally, options), scale, options, source)) is None:
        return None
    if (chosen.segments.cut_edges(scale) < tally.low[0]).any():
        return chosen._replace(segments=replace(no_cut(scale), starts_positive=True))
    return chosen if _ever_accepts(chosen.segments) else None


def _with_a_floor(tally: Tally, options: Options) -> Tally:
    """The walk cuts only between rows. With one wrong answer below them all, it can accept the lowest score too."""
    floor = tally.low[:1] - 1
    if options.clustered or not floor[0] < tally.low[0]:
        return tally
    counts = np.vstack([[1, 0], np.diff(tally.count, axis=0)])
    return Tally.of_cells(np.append(floor, tally.low), np.append(floor, tally.high), counts)


def _ever_accepts(rule: Segments) -> bool:
    return bool(len(rule.keys)) or rule.starts_positive


def _out_of_reach(source: Source, max_error: float, options: Options) -> InputError:
    to_learn_from, options = for_learning(source, options)
    tally = tally_for_fit(to_learn_from, options).tally
    attempt = attempt_on(_with_a_floor(tally, options), source.info.scale, options, source)
    reached = reachable(attempt, options.targets).get("ppv")
    fewest = rows_for_no_errors(1 - max_error, options.terms.delta)
    return InputError(
        f"These {counted(tally.rows, 'answer')} cannot guarantee an error of at most {stated_percent(max_error)} among "
        f"those that are accepted, with {stated_percent(options.confidence)} confidence. They can guarantee "
        f"{percent(1 - reached, 'up') if reached else 'nothing of the kind'}. It takes at least {fewest + 1:,} answers "
        "that are all right and have higher scores than the rest, or more with a few wrong. Check that a higher score "
        "means a surer answer."
    )


def _refuse_clusters(source: Source) -> None:
    if source.clusters:
        raise InputError(
            "by= and cluster= contradict each other here: a cluster would weigh 1 in each class that it has. "
            "Leave out by=."
        )


def _by_class(
    rule: GroupRule,
    groups: GroupSources,
    whole: Source,
    terms: GuaranteeTerms,
    held_out: bool,
    target: float | None = None,
) -> Abstention:
    """With the classes laid end to end, the rule has two cuts for each class that it ever accepts."""
    classes = {}
    for name, source in groups.each.items():
        own = rule._answering(1, (name,))[1]
        assert isinstance(own, Rule)
        classes[name] = certify_source(segments_of(own), open_group(source), terms, held_out=True)
    tp, fp, fn, tn = np.sum([one._table for one in classes.values()], axis=0).tolist()
    counts = Counts(tp, fp, fn, tn, width_fp=fp, width_fn=fn, width_tp=tp)
    cuts = 2 * sum(_ever_accepts(segments_of(one)) for one in rule.rules.values())
    terms = replace(terms, direction=None)
    basis: Basis = HeldOut() if held_out else Search.of_shape(cuts, False, terms, counts, None)
    certificate = build_certificate(
        counts, Target({"ppv": target}, basis) if target else basis, terms, whole.info.missing
    )
    return _result(rule, certificate, {name: _counts(one) for name, one in classes.items()}, whole)


def _counts(found: Certificate) -> dict[str, int]:
    return {
        "accepted_right": found.tp,
        "accepted_wrong": found.fp,
        "deferred_right": found.fn,
        "deferred_wrong": found.tn,
    }


def _result(
    rule: Rule | GroupRule, found: Certificate, classes: dict[Any, dict[str, int]], source: Source
) -> Abstention:
    tally, info, ppv = even_tally(source), source.info, found.ppv
    assert found.flagged
    observed, bound = (None if one is None else 1 - one for one in (ppv.observed, ppv.bound))
    interval, usual = (
        None if ends is None else (1 - ends[1], 1 - ends[0]) for ends in (ppv.interval, ppv.unadjusted)
    )
    return Abstention(
        rule=rule,
        error=Figure(observed, observed, bound, ppv.basis, interval, usual),
        accepted=replace(found.flagged, bound=found.flagged.interval[0] if found.flagged.interval else None),
        counts=_counts(found),
        classes=classes,
        max_error=None,
        confidence=found.confidence,
        clusters=found.clusters,
        missing=found.missing,
        notices=tuple(row_notices(info, tally)),
        _tally=tally.compact(),
        _scale=info.scale,
        _roles={**info.roles, "right": json_value(info.labels[1])},
    )


def _broken(saved: Mapping[str, Any], found: Abstention) -> Iterator[str]:
    """A target was promised in each class too."""
    promised = saved["error"]["bound"]
    intervals = [(Notice("groups", ""), found.error.unadjusted)]
    for name, counts in found.classes.items():
        accepted = counts["accepted_right"] + counts["accepted_wrong"]
        if accepted and saved["error"]["basis"] == Target.name:
            delta = (1 - found.confidence) / len(found.classes)
            where = named_groups({name: sum(counts.values())}, str(found.rule._by))._within("groups", " for ")
            intervals.append((where, exact_interval(counts["accepted_wrong"], accepted, delta)))
    for where, usual in intervals:
        if promised is not None and usual and usual[0] > promised:
            yield where._within(
                "broken",
                "The saved promise fails on these rows: the error among the accepted",
                f" was to be at most {percent(promised, 'up')}, and is {percent(usual[0])} to {percent(usual[1])}.",
            )
