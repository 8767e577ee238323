"""What the rows show about a score's totals, and the certifying of a score that is given."""

from dataclasses import replace

import numpy as np

from maxwidth._analyses.bands.evidence import bounded_bands
from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.score.result import ScoreFit
from maxwidth._analyses.score.single import without_interval_in_clusters
from maxwidth._analyses.wide.evidence import count_given, rows_for, wide_certificate, wide_notices
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.margin import Margin
from maxwidth._data.data import TableData
from maxwidth._evidence.band_risks import broken_risks, by_band, rates
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.roc import Auc, area_under_curve
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.options import Options
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._rules.score import Score
from maxwidth._sources.wide import CallCount, LevelCount, Margins, WideRows
from maxwidth._tally.tally import Tally

_NOT_HELD_OUT = Notice(
    "not_held_out",
    "There is no guarantee, since these rows may have chosen the score. If they played no part in that, as with a "
    "published score, say held_out=True.",
)


def refuse_prevalence(options: Options) -> None:
    if options.prevalence is not None:
        raise InputError(
            "A score takes no prevalence: its risks are those of the rows' own population. For a cut-off at another "
            "prevalence, fit one on the score's points."
        )


def bands_of_totals(
    score: Score, count: LevelCount, rows: WideRows, terms: GuaranteeTerms, learned_from: Array | None = None
) -> RiskBands:
    """A band's expected risk is the mean of its totals' own, in the rows that it was `learned_from` or these."""
    risks = None
    if score.risks:
        stated = np.array(list(score.risks.values()))
        sizes = (count.rows if learned_from is None else learned_from).sum(axis=1)
        risks = rates(by_band(score, np.column_stack([1 - stated, stated]) * sizes[:, None]))
    if learned_from is not None:
        learned_from = by_band(score, learned_from)
    cuts = [total - 0.5 for total in score.bands]
    rule = RiskRule(cuts, score._band_names, "points", outcomes=score.labels, risks=risks)
    in_bands = count._replace(rows=by_band(score, count.rows))
    terms = replace(terms, margin=Margin())
    return bounded_bands(
        rule, in_bands, terms, held_out=True, learned_from=learned_from, unlabelled=rows.missing
    )


def auc_of_totals(count: LevelCount, rows: WideRows, confidence: float) -> Auc | None:
    levels = np.flatnonzero(count.rows.any(axis=1))
    auc = area_under_curve(Tally.of_cells(levels, levels, count.rows[levels]), "higher", confidence)
    return without_interval_in_clusters(auc, rows)


def no_total_notices(score: Score, count: CallCount) -> list[Notice]:
    if not count.uncalled:
        return []
    return [Notice("no_call", f"{score._no_call_text(count.uncalled)} The figures are of the others.")]


def certify_score(
    score: Score, evidence: Evidence, data: TableData, options: Options, margins: Margins, held_out: bool
) -> ScoreFit:
    """There are too many scores for a bound that covers them all, so only rows that were held out give one."""
    refuse_prevalence(options)
    source, rows, margins = rows_for(score, data, options, margins)
    score = score._with(labels=rows.labels)
    terms = replace(options.terms, void=not held_out)
    count = count_given(score, source, margins)
    levels = source.count_levels(score)
    certificate = wide_certificate(score, count, rows, HeldOut(), terms, margins)
    bands = bands_of_totals(score, levels, rows, terms)
    broken = tuple(broken_risks(evidence.bands, bands._each))
    certificate = evidence.judged(certificate)
    return ScoreFit(
        rule=score,
        certificate=replace(certificate, broken=(*certificate.broken, *broken)),
        bands=replace(bands, broken=broken, _roles=data.kept_roles),
        auc=auc_of_totals(levels, rows, options.confidence),
        notices=(
            *([] if held_out else [_NOT_HELD_OUT]),
            *data.notices_for(score),
            *no_total_notices(score, count),
            *wide_notices(score, certificate, count, rows, None),
        ),
        _levels=levels.rows,
        _roles=data.kept_roles,
    )
