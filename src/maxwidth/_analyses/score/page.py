"""How a score is shown: the card first, then how it did."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.bands.page import bounds_sentence, outcome_text, risk_table, risks_sentence
from maxwidth._analyses.cutoff.methods import interval_sentences, loss_text, rows_sentences, targets_phrase
from maxwidth._analyses.cutoff.summary import rows_line
from maxwidth._analyses.score.cross_validation import FOLDS
from maxwidth._analyses.wide.evidence import conditions_text
from maxwidth._analyses.wide.suspects import with_skipped
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, printable
from maxwidth._evidence.roc import Auc
from maxwidth._evidence.text import asked_table, two_by_two
from maxwidth._show.brief import asked_figures, rates_text
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.score.result import ScoreFit

_TOTALS_IN_A_LINE = 11


def score_page(found: ScoreFit) -> Page:
    rule, certificate = found.rule, found.certificate
    observed = "cross-validated" if found.cross_validated else ""
    figures = asked_table(certificate, asked_figures(found._options), observed=observed)
    return Page(
        title=printable(f"A score for {outcome_text(found.bands)}: {rule._call_text()}"),
        rows=_rows_line(found),
        parts=[
            rule._card(),
            *_risk_by_total(found),
            risk_table(found.bands, of_totals=True),
            _auc_text(found),
            two_by_two(certificate, rule.labels),
            figures,
            _small_print(found),
            Notes(with_skipped(found.notices, found.skipped)),
        ],
        plots=partial(_plots, found),
        methods=" ".join(_methods(found)),
        findings=_findings(found),
        seed=found._options.seed if found._options else 0,
        broken=certificate.broken,
    )


def _rows_line(found: ScoreFit) -> str:
    line = rows_line(found.certificate, found.rule.labels)
    if found.cross_validated:
        return f"{line}. They also chose the score, so the figures are cross-validated."
    if found.learned_on is None:
        return line
    line += f". They were held out from the {found.learned_on:,} that chose the points."
    return line if found.certificate._is_held_out else f"{line} They set the passing total."


def _risk_by_total(found: ScoreFit) -> Iterator[Part]:
    if not found.rule.risks or not found.rule.items:
        return
    pairs = list(found.rule.risks.items())
    for first in range(0, len(pairs), _TOTALS_IN_A_LINE):
        some = pairs[first : first + _TOTALS_IN_A_LINE]
        rows = [["total", *(str(total) for total, _ in some)], ["risk", *(percent(risk) for _, risk in some)]]
        yield TextTable(rows, "<" + ">" * len(some), "" if first else "The estimated risk for each total")


def _auc_text(found: ScoreFit, verb: str = "is") -> str:
    if found.auc is None:
        return ""
    text = f"The AUC {verb} {_area(found, found.auc)}."
    if found.single_auc:
        text += f" That of the best single column, {found.single}, {verb} {_area(found, found.single_auc)}"
        text += ", on the rows that chose it." if _single_saw_its_rows(found) else "."
    return printable(text)


def _single_saw_its_rows(found: ScoreFit) -> bool:
    """A large table's held-out rows are not in memory, unless its sample was split for a target."""
    is_large = any(one.code == "sampled" for one in found.notices)
    return found.cross_validated or (is_large and not (found._options and found._options.guarantees_targets))


def _area(found: ScoreFit, auc: Auc) -> str:
    if auc.interval is None or found.cross_validated:
        return f"{auc.value:.3f}"
    level = stated_percent(found.certificate.confidence)
    return f"{auc.value:.3f} (approximate {level} interval: {auc.interval[0]:.3f} to {auc.interval[1]:.3f})"


def _small_print(found: ScoreFit) -> str:
    if found.cross_validated:
        return (
            f"These are estimates from {FOLDS}-fold cross-validation, with no guarantee. For one, hold rows out or "
            "certify the score on new ones."
        )
    text = conditions_text(found.certificate)
    if text and found.certificate.margin:
        text += " The bands' risks are for readings that are not off."
    if text and found.rule.risks and found.rule.items:
        text += (
            " The risk of a single total is an estimate, and a band's expected risk is the mean of those. Each band's "
            "guarantee holds on its own."
        )
    return text


def _methods(found: ScoreFit) -> Iterator[str]:
    rule, certificate, options = found.rule, found.certificate, found._options
    if options is None:
        yield f"We evaluated a given score on {counted(len(rule.items), 'variable')}, with its bands and passing total."
    else:
        aim = (
            f"as the best of those {targets_phrase(options)}"
            if options.targets
            else f"to minimise {loss_text(options)}"
        )
        yield (
            f"We derived a points score for {outcome_text(found.bands)} on {found.learned_on:,} observations. "
            "Variables were added one at a time to a penalised additive logistic model, and each one's curve was "
            "rounded to whole points. The risk for each total came from a logistic regression on the total, and totals "
            f"that these observations could not tell apart were joined in bands. The passing total was chosen {aim}."
        )
        if found.cross_validated:
            yield f"Accuracy was estimated by repeating the whole derivation in {FOLDS}-fold cross-validation."
        else:
            use = "" if certificate._is_held_out else "to choose that total, and "
            yield f"The other observations (a random draw, seed {options.seed}) were used {use}to measure accuracy."
    yield "No value was imputed: the table states the points for a missing one."
    if certificate.missing:
        yield "Observations with no label, or with a missing value for which there are no points, were excluded."
    yield from rows_sentences(replace(certificate, missing=0))
    if found.bands.basis:
        yield bounds_sentence(found.bands)
        yield from interval_sentences(certificate, 1, with_auc=bool(found.auc and found.auc.interval))


def _findings(found: ScoreFit) -> str:
    rule, certificate = found.rule, found.certificate
    rows = counted(certificate.rows, "observation")
    sentences = [
        f'The rule was "{rule._sentence()}".',
        f"{'In cross-validation on' if found.cross_validated else 'On'} {rows}, "
        f"{rates_text(certificate, found._options)}.",
        _auc_text(found, "was"),
        risks_sentence(found.bands, of_totals=True),
    ]
    return " ".join(filter(None, sentences))


def _plots(found: ScoreFit) -> dict[str, Plot]:
    from maxwidth._analyses.score.plots import score_plots

    return score_plots(found)
