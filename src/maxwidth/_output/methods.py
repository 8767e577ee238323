"""A paragraph on how a rule was chosen and certified, to paste into a paper."""

from collections.abc import Iterator

from maxwidth._base.percent import stated_percent
from maxwidth._base.wording import counted
from maxwidth._evidence.text import BASES
from maxwidth._fit.evaluation import Learned
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import targets_text
from maxwidth._output.summary import auc_text
from maxwidth._version import VERSION

_SPELT = {"ppv": "PPV", "npv": "NPV", "flagged": "share flagged"}


def methods_text(result: Learned) -> str:
    return " ".join([*_choice(result, result._options), *_evidence(result, result._options)])


def _choice(result: Learned, options: Options) -> Iterator[str]:
    (negative, positive), (negatives, positives) = result.rule.labels, result._tally.class_rows
    missing, held_out = result.certificate.missing, result.certificate.error.basis == "held-out"
    yield (
        f"We derived {'and tested ' if held_out else ''}a decision rule on "
        f"{result.rule.feature or 'the measurement'} with "
        f"{counted(negatives + positives, 'observation')} ({positives:,} labelled {positive} and {negatives:,} "
        f"labelled {negative}{f'; {missing:,} more with a missing value were excluded' if missing else ''}), "
        f"using maxwidth {VERSION}."
    )
    if held_out:
        yield f"Of these, {negatives + positives - result.certificate.rows:,} were used to choose the rule."
    if options.targets:
        how = f"as the best of the tested rules that guarantee at least {targets_text(options.targets)}"
    else:
        loss = "the mean of the two classes' error rates (that is, maximising Youden's index)"
        if options.objective == "error":
            loss = "the error rate"
            if options.cost_ratio != 1:
                loss = f"the expected cost (a missed positive costing {options.cost_ratio:g} false alarms)"
        how = options.learner.sentence.format(loss=loss, cuts=counted(options.max_cuts or 0, "cut"))
    fixed = f"was fixed beforehand ({options.direction})" if options.direction else "was taken from the data"
    yield f"The rule was chosen {how}; its direction {fixed}."
    if clusters := result.certificate.clusters:
        yield (
            f"Observations came in {clusters:,} clusters, each of which weighed the same. Sensitivity and specificity "
            "are means over the clusters that had an observation of the class."
        )
    elif result._tally.weight is not None:
        yield "Observations were weighted in the fit; the figures are unweighted, and no limits are given."
    if options.margin:
        yield f"Observations nearer than {options.margin} to a cut counted as wrong in the fit and the limits."
    if options.prevalence:
        yield f"The error and predictive values refer to a prevalence of {stated_percent(options.prevalence)}."
    yield f"The resulting rule is: {result.rule}."


def _evidence(result: Learned, options: Options) -> Iterator[str]:
    certificate = result.certificate
    held_out = certificate.error.basis == "held-out"
    figures = [(measure, figure) for measure, figure in certificate._figures() if figure.observed is not None]
    listed = ", ".join(
        f"{_SPELT.get(measure.name, measure.name)} {measure.text(figure.observed)}"
        + ("" if figure.bound is None else f" ({measure.limit_text(figure.bound)})")
        for measure, figure in figures
    )
    where = (
        f"{certificate.rows:,} observations held out at random (seed {options.seed})"
        if held_out
        else "the same observations"
    )
    yield f"On {where} it had {listed}."
    if any(figure.bound is not None for _, figure in figures):
        kind = BASES[certificate.error.basis].in_methods
        if options.searches > 1:
            kind += f", with a Bonferroni correction for screening {options.searches:,} measurements"
        yield (
            f"The limits in brackets are one-sided, each with {stated_percent(certificate.confidence)} confidence. "
            f"They are {kind}, and assume independent "
            f"{'clusters' if certificate.clusters else 'observations'} from the target population."
        )
    yield auc_text(result)
