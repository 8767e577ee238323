import numpy as np
import pytest
from scipy.stats import binom, norm

import maxwidth as mw


def chance(sizes, target, expected, delta=0.05):
    """That the exact limit reaches the target, at each size."""
    return binom.cdf(binom.ppf(delta + 1e-12, sizes, 1 - target) - 1, sizes, 1 - expected)


@pytest.mark.parametrize(
    ("target", "expected", "power"),
    [(0.9, 0.95, 0.8), (0.7, 0.9, 0.9), (0.2, 0.5, 0.5), (0.95, 0.9999, 0.8), (0.8, 0.82, 0.99)],
)
def test_the_size_is_the_least_from_which_every_larger_one_is_enough(target, expected, power):
    size = mw.samples(min_specificity=target, expected=expected, power=power).negatives
    sizes = np.arange(1, 3 * size)
    assert size == sizes[chance(sizes, target, expected) < power].max() + 1


def studies(rows, prevalence, sensitivity, specificity, repeats):
    """Whole studies of a marker whose cut at 0 has these true figures."""
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        y = rng.random(rows) < prevalence
        yield rng.normal(size=rows) + np.where(y, norm.ppf(sensitivity), -norm.ppf(specificity)), y


RULE = mw.Rule.where(above=0, labels=(False, True))
# At a prevalence of 20%, these are the figures of one rule.
TRUTH = {"sensitivity": 0.9, "specificity": 0.85, "ppv": 0.6, "npv": 0.68 / 0.7, "error": 0.14}


@pytest.mark.parametrize("held_out", [True, False])
@pytest.mark.parametrize(
    "targets",
    [
        {"sensitivity": 0.8},
        {"specificity": 0.78},
        {"ppv": 0.5},
        {"npv": 0.94},
        {"error": 0.2},
        {"sensitivity": 0.8, "specificity": 0.8},
    ],
)
def test_whole_studies_of_that_many_patients_certify_as_often_as_planned(targets, held_out):
    given = {name if name == "error" else f"min_{name}": level for name, level in targets.items()}
    plan = mw.samples(**given, expected=TRUTH, prevalence=0.2)

    def rate(rows):
        found = (mw.certify(RULE, x, y, held_out=held_out) for x, y in studies(rows, 0.2, 0.9, 0.85, 250))
        return np.mean(
            [
                all(
                    (getattr(one, name).bound >= level) != (name == "error")
                    for name, level in targets.items()
                )
                for one in found
            ]
        )

    patients = plan.patients if held_out else plan.searched["patients"]
    assert rate(patients) > 0.8 - 2 * (0.16 / 250) ** 0.5
    assert rate(patients // 2) < 0.75


def test_the_command_plans_and_keeps_its_other_keys(cli):
    line = "samples --min-sensitivity 0.9 --expected 0.95 --power 0.8"
    plan = cli(f"{line} --prevalence 0.1 --json").json
    assert (plan["positives"], plan["patients"], plan["negatives"]) == (203, 2030, None)
    assert 203 < plan["searched"]["positives"] < 600
    assert cli("samples --min-recall 0.9 --expected recall=0.95 --json").json["positives"] == 203
    assert "give the prevalence" in cli(line).out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--min-sensitivity 0.9 --expected 0.9", "better than its target"),
        ("--error 0.1 --expected 0.2", "better than its target"),
        ("--min-sensitivity 0.9 --expected 95", "pass 0.95"),
        ("--min-sensitivity 0.9 --expected 0.95 --power 80", "pass 0.8"),
        ("--min-sensitivity 0.9 --power 0.8", "need --expected"),
        ("--min-sensitivity 0.9 --expected 0.9000001", "many millions"),
        ("--min-sensitivity 0.9 --expected sens=0.95", "must be one of"),
        ("--min-sensitivity 0.9 --min-npv 0.9 --expected sensitivity=0.95", "what the npv truly is"),
        ("--min-ppv 0.1 --expected ppv=0.2 --expected sensitivity=0.9 --prevalence 0.9", "no rule has"),
        ("--expected 0.9", "Say what to certify"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(cli, flags, message):
    assert message in cli(f"samples {flags}").error
