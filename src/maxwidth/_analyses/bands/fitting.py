"""The steps of learning risk bands, and of certifying those that are given."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

from maxwidth._analyses.bands.evidence import bounded_bands
from maxwidth._analyses.bands.learner import BandLimits, best_bands, round_edges, turn_of
from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.wide.dealing import deal
from maxwidth._analyses.wide.evidence import unlabelled_notices
from maxwidth._analyses.wide.round_edges import cuts_at
from maxwidth._analyses.wide.suspects import code_notices_of, used_leak_notices
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, shown
from maxwidth._columns.column import Column
from maxwidth._data.data import Data
from maxwidth._evidence.band_risks import broken_risks, expected_risks
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import Options
from maxwidth._rules.bands import Bands
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._sources.wide import WideRows

_BLANKS = "missing"


def learn_bands(data: Data, limits: BandLimits, options: Options) -> RiskBands:
    dealt = deal(data.wide(measured=True).source, options.holdout, options.seed)
    every, seen = dealt.every, dealt.seen
    [(name, cells)] = every.columns.items()
    if not isinstance(cells, Column):
        raise InputError(
            f"Column {shown(name)} holds categories, which have no order to cut. A score takes them."
        )
    if cells.absent().all():
        raise InputError(f"No row that has a label has a value of {shown(name)}.")
    on_codes = code_notices_of(every, (), asks=True)
    bands, turn = _chosen(seen, None if data.feature is None else name, limits)
    rule = RiskRule._of(bands, outcomes=every.labels, if_missing=_BLANKS if cells.absent().any() else None)
    count = dealt.counted.count_levels(rule)
    if count.uncalled:  # the sample had no blank, but the table has
        rule = RiskRule._of(bands, outcomes=every.labels, if_missing=_BLANKS)
        count = dealt.counted.count_levels(rule)
    already_counted = seen is dealt.counted and seen.clusters is None
    learned_from = count.rows if already_counted else seen.mass_of_levels(rule)
    risks = expected_risks(learned_from)
    rule = RiskRule._of(bands, outcomes=rule.outcomes, if_missing=rule.if_missing, risks=risks)
    found = bounded_bands(
        rule,
        count,
        options.terms,
        held_out=bool(dealt.holdout),
        learned_from=learned_from,
        unlabelled=every.missing,
    )
    notices = (
        *data.notices_for(rule),
        *used_leak_notices(every),
        *on_codes,
        *unlabelled_notices(every, every.columns),
        *_turn_notices(name, turn),
        *_one_band_notices(rule, every, seen, limits),
        *dealt.notices("rule"),
    )
    return replace(found, _seed=options.seed, learned_on=seen.rows, notices=notices, _roles=data.kept_roles)


def _chosen(rows: WideRows, feature: str | None, limits: BandLimits) -> tuple[Bands, str | None]:
    """The bands, lettered from the lowest risk, and any turn of the risk that they hide."""
    [(name, cells)] = rows.columns.items()
    assert isinstance(cells, Column)
    keys, rises, turn = [], True, None
    if not cells.absent().all():
        tally = rows.tally_of(cells)
        banding = best_bands(tally, limits)
        keys, rises = round_edges(tally, cells.scale, banding, limits), banding.rises
        turn = turn_of(tally)
    order = list(ascii_uppercase[: len(keys) + 1])
    coding = replace(rows.codings[name], complete=False)
    bands = Bands(
        cuts_at(keys, cells.scale),
        order if rises else order[::-1],
        feature,
        order=order,
        missing_codes=coding,
    )
    return bands, turn


def _turn_notices(name: str, turn: str | None) -> Iterator[Notice]:
    if turn:
        yield Notice(
            "risk_turns",
            f"The risk is {turn} at both ends of {shown(name)}. These bands can only rise or only fall, so some join "
            "values whose risks differ. A score on this column can follow the turn.",
        )


def _one_band_notices(
    rule: RiskRule, every: WideRows, seen: WideRows, limits: BandLimits
) -> Iterator[Notice]:
    if not every.has_both_classes:
        only = every.labels[int(every.positive[0])]
        yield Notice("one_class", f"There is only one class: every row is {only}. Check the labels.")
    elif len(rule.order) == 1 and limits.most > 1:
        change = {"higher": "rise", "lower": "fall", None: "rise or fall"}[limits.direction]
        [cells] = seen.columns.values()
        values = counted(round(seen.sizes[~cells.absent()].sum()), "value")
        yield Notice(
            "one_band",
            f"In the {values} that chose the bands there is no clear {change} of the risk, so all the values are "
            "in one. Get more rows or, if the risk may be high at both ends, try a score.",
        )


def certify_bands(
    rule: RiskRule, evidence: Evidence, data: Data, options: Options, held_out: bool
) -> RiskBands:
    """The result has the rule under the names that these rows use."""
    if options.margin or options.prevalence or options.direction or options.fixed_cuts is not None:
        raise InputError(
            "Risk bands take no margin, prevalence, direction or max_cuts. Their risks are those of the rows' own "
            "population, as it was measured."
        )
    source = data.wide_for(rule)
    rows = source.sample(options.seed)
    on_codes = code_notices_of(rows, (), asks=True)
    [name] = rows.columns
    feature = rule.feature if data.feature is None else name
    bands = Bands(rule._segments, rule.labels, feature, order=rule.order, missing_codes=rule._coding)
    rule = RiskRule._of(bands, outcomes=rows.labels, if_missing=rule.if_missing, risks=rule.risks)
    count = source.count_levels(rule)
    if not count.rows.any():
        raise InputError(f"No row that has a label has a value of {shown(name)}.")
    found = bounded_bands(rule, count, options.terms, held_out=held_out, unlabelled=rows.missing)
    notices = [*data.notices_for(rule), *on_codes, *unlabelled_notices(rows, rows.columns)]
    if count.uncalled:
        notices.append(Notice("no_call", f"{rule._no_call_text(count.uncalled)} They were left out."))
    broken = tuple(broken_risks(evidence.bands, found._each))
    return replace(found, notices=tuple(notices), broken=broken, _roles=data.kept_roles)
