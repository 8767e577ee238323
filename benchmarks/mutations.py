"""Break each bound on purpose, and check that the tests of the guarantee notice.

    python benchmarks/mutations.py [WORD ...]

Each fault is put into a copy of the source, and one file of tests/certificate/test_power_*.py is run against it.
Those files go from enumeration to accounting to twins, so the first test to fail is the strongest evidence. The
survival analysis has the folder tests/survival.
Words keep only the faults that mention one. The exit status is 1 unless every fault is caught by an assertion.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import cache_from_source
from pathlib import Path

ROOT = Path(__file__).parents[1]

BINOMIAL, SEARCH, ONE_CUT = "_bounds/binomial.py", "_bounds/search.py", "_bounds/one_cut.py"
HELD_OUT, BASIS, TARGET = (f"_evidence/bases/{name}.py" for name in ("held_out", "basis", "target"))
TARGETS, ZONE, SCREENING = (
    "_learners/targets.py",
    "_analyses/grey_zone/cuts.py",
    "_analyses/screening/columns.py",
)
TERMS, UNITS, BY_SEARCH = (
    "_evidence/terms.py",
    "_evidence/bases/units.py",
    "_evidence/bases/search.py",
)
MIXTURES, RAYS, ERROR, LEVELS, WALK, CLASS_TARGETS = (
    f"_bounds/{name}.py" for name in ("mixtures", "rays", "one_cut_error", "levels", "walk", "class_targets")
)
MEASURE, FLAGGED, PREDICTIVE = (
    f"_evidence/figures/{name}.py" for name in ("measure", "flagged", "predictive_values")
)
RATIOS, YOUDEN, F1 = (f"_evidence/figures/{name}.py" for name in ("likelihood_ratios", "youden", "f1"))
OVERLAP, PREVALENCES = "_bounds/one_cut_overlap.py", "_bounds/prevalences.py"
TOLERANCE, DEALING = "_analyses/limits/tolerance.py", "_tally/dealing.py"
PPV_TARGET, RANGE_TARGET = "_learners/predictive_target.py", "_learners/range_target.py"
DEALT, STRICTNESS, WIDE_EVIDENCE = (
    f"_analyses/wide/{name}.py" for name in ("dealing", "strictness", "evidence")
)
PANELS, BY_PANEL, WIDE = "_bounds/panels.py", "_evidence/bases/panel_search.py", "_sources/wide.py"
FITTING, LADDER, CHOOSING, EVIDENCE = (
    f"_analyses/panel/{name}.py" for name in ("fitting", "ladder", "choosing", "evidence")
)
SEQUENTIAL, WATCHING, PROMISES = (
    "_bounds/sequential.py",
    "_analyses/watch/watching.py",
    "_analyses/watch/promises.py",
)
SHARES, BAND_RISKS = "_analyses/watch/shares.py", "_evidence/band_risks.py"
BANDS_FITTING, BANDS_EVIDENCE = (f"_analyses/bands/{name}.py" for name in ("fitting", "evidence"))
SCORE_FITTING, SCORE_EVIDENCE, PASSING, FOLDS = (
    f"_analyses/score/{name}.py" for name in ("fitting", "evidence", "passing", "cross_validation")
)
BETTING, SAMPLED, COST = "_bounds/betting.py", "_fit/sampled_targets.py", "_analyses/cost/fitting.py"
SURVIVAL = "_bounds/survival.py"
SHUFFLES, SURVIVAL_FITTING, SURVIVAL_EVIDENCE, GIVEN = (
    f"_analyses/survival/{name}.py" for name in ("search", "fitting", "evidence", "given")
)

# For each file of tests, its faults as (file, old text, new text, what it is). The old text must occur once.
# fmt: off
MUTATIONS = {
    "decisions": [
        (TOLERANCE, "extra = int(both and not clustered)", "extra = 0", "Two limits lose no more than one"),
        (TOLERANCE, " / (2 if clustered else 1)\n    # Two limits", "\n    # Two limits",
         "Limits on clusters take all of δ"),
        (TOLERANCE, '"between" if both and clustered else', '"between" if False else',
         "Limits on clusters take their ranks as fixed"),
        (TOLERANCE, "source.clusters.weighed(False) if source.clusters else source", "source",
         "Limits on clusters weigh each row the same"),
        (TOLERANCE, "rises, info.scale, margin)", "rises, info.scale, Margin())", "Limits ignore the margin"),
        (TOLERANCE, "ROUND_CEILING if rises", "ROUND_FLOOR if rises", "Limits are rounded inwards"),
        (TARGETS, "[BUDGET], self.delta)", "[BUDGET], 0.5)", "A budget has no room"),
        (TARGETS, "target_bound(self.budget(tally),", "target_bound(self.budget(tally) - 1,",
         "A budget reports a row fewer"),
        ("_learners/gaps.py", "if rises else tally.count[right]).T", "if rises else tally.count[left + 1]).T",
         "A budget ignores the margin of a falling cut"),
        (TERMS, " / self.groups", "", "Joint limits do not share δ among the groups"),
        ("_analyses/groups/each_group.py", "groups * bases", "groups",
         "Joint limits pay nothing for falling back"),
        (BASIS, "terms.shared(len(measure.parts))", "terms", "The parts of MCC do not share δ"),
    ],
    "held_out": [
        (BINOMIAL, "alpha = math.exp(log_alpha)", "alpha = 2 * math.exp(log_alpha)", "binomial: doubled delta"),
        (BINOMIAL, "expm1(log_alpha / rows)", "expm1(log_alpha / (rows + 1))", "binomial: a row more at no errors"),
        (BINOMIAL, "betaincc(errors + 1.0,", "betaincc(errors + 0.0,", "binomial: an error fewer"),
        (BINOMIAL, "if errors >= rows:", "if errors >= rows - 1:", "binomial: gives up an error early"),
        (BINOMIAL, "-log_alpha - rows *", "-log_alpha - math.log(2) - rows *", "binomial: doubled tiny delta"),
        (BINOMIAL, "math.log(delta / 2)", "math.log(delta)", "interval: no price for two sides"),
        (BINOMIAL, "upper_limit(rows - errors,", "upper_limit(max(rows - errors - 1, 0),", "interval: off by one"),
        (BASIS, "halved = terms.shared(2)", "halved = terms", "interval: doubled delta"),
        (HELD_OUT, "math.log(terms.delta)", "math.log(2 * terms.delta)", "held-out: doubled delta"),
        (MEASURE, "return counts.worst", "return counts.observed", "held-out: margin ignored"),
        (MEASURE, "round(right + wrong)", "round(right + wrong) + 1", "held-out: a row more"),
        ("_sources/arrays.py", "rows.with_counts(rest)", "rows", "held-out: the learner sees the rows"),
        (BASIS, "# The figure is monotone", "terms = terms.shared(0.5)  #",
         "prevalence: no price for two classes, so doubled delta"),
        (BASIS, "# The figure is monotone", "terms = terms.shared(0.25)  #", "prevalence: four times delta"),
        (BASIS, "# The figure is monotone", "terms = terms.shared(1.5)  #", "prevalence: a share too many"),
        (BASIS, "terms.prevalence or 0.5", "0.5", "prevalence: ignored in the limits"),
    ],
    "one_cut": [
        (ONE_CUT, "math.log(delta)", "math.log(2 * delta)", "one cut: doubled delta"),
        (ONE_CUT, "cuts_share(1) / 2", "cuts_share(1)", "one cut: no price for two ends"),
        (ONE_CUT, "cuts_share(1) / 2", "1 / 2", "one cut: all of delta, not its share"),
        (ONE_CUT, "np.log(np.exp(terms - largest).sum())", "0", "one cut: no union over the ranks"),
        (ONE_CUT, "np.sin(_angle(errors,", "np.sin(_angle(errors - 1,", "one cut: an error fewer"),
        (ONE_CUT, "2 * (rows - errors) *", "2 * (rows - errors + 1) *", "one cut: a row more in the sum"),
        (ONE_CUT, "rows, 1, delta)", "rows, 1, 2 * delta)", "one cut: doubled delta on many rows"),
    ],
    "search": [
        (SEARCH, "math.log(self.delta)", "math.log(2 * self.delta)", "search: doubled delta"),
        (SEARCH, "cuts / cells", "0.0", "search: split cells are free"),
        (SEARCH, " - log_ways -", " -", "search: no union over the cells"),
        (SEARCH, "cuts_share(cuts) / 2", "cuts_share(cuts)", "search: no price for the first label"),
        (SEARCH, " + math.log(grid_share)", "", "search: no price for two grids"),
        (SEARCH, "(units, 0.25)", "(units, 0.5)", "search: doubled delta on one grid"),
        (SEARCH, "0.9 / (cuts * (cuts + 1))", "0.9 / (cuts * cuts)", "search: shares that add up to more than 1"),
        (SEARCH, "upper_limit, errors, rows", "upper_limit, max(errors - 1, 0), rows", "search: an error fewer"),
        (SEARCH, "cuts / cells", "(cuts - 1) / cells", "search: a split cell fewer"),
        (SEARCH, "betaln(float(cells),", "betaln(float(max(cells - 1, 1)),", "search: a cell fewer in the union"),
        (SEARCH, "if self.shifted else", "if False else", "search with a margin: no price for the second variable"),
        (SEARCH, "cuts - cuts // 2)", "cuts // 2)", "search with a margin: a cut fewer if they are odd"),
        (SEARCH, " - log_ways -", " - log_ways + self.shifted * math.log(2) -", "search with a margin: doubled delta"),
        (SEARCH, "0.9 * self.delta", "1.8 * self.delta", "predictive: doubled delta"),
        (SEARCH, "0.9 * self.delta", "self.delta", "predictive: nothing kept for the share flagged"),
        (SEARCH, "delta=self.delta / 10", "delta=self.delta / 5", "predictive: doubled delta for the share flagged"),
        (SEARCH, "slack / picked", "slack", "predictive: split cells not scaled by the share flagged"),
        (SEARCH, "0.9 * self.delta", "0.9 * self.delta, shifted=False", "predictive: no price for a margin"),
        (SEARCH, "wrong, right + wrong)", "wrong, right + wrong + 1)", "predictive: a right call more"),
        (SEARCH, "rows - right - wrong,", "max(rows - right - wrong - 1, 0),", "predictive: a flagged row more"),
    ],
    "targets": [
        (TARGET, "terms.delta / targets", "2 * terms.delta / targets", "targets: doubled delta"),
        (TARGET, "target_share(terms.direction, read_shape)", "1", "targets: no price for the direction"),
        (LEVELS, '"one cut": 0.48', '"one cut": 0.5', "targets: no price for the ranges that the rows could need"),
        (TARGET, "terms.delta / targets", "terms.delta", "targets: no price for the second"),
        (TARGETS, "[label], self.delta,", "[label], 2 * self.delta,", "targets: doubled delta in the report"),
        (TARGETS, "[name], self.delta,", "[name], 2 * self.delta,", "targets: doubled delta in the test"),
        (CLASS_TARGETS, "        - 1\n", "", "targets: an error more allowed"),
        (TARGETS, "allowances[1] + ROUNDING", "allowances[1] + 1", "targets: a positive more lost"),
        (TARGETS, "allowances[0] + ROUNDING", "allowances[0] + 1", "targets: a negative more lost"),
        ("_fit/options.py", "self.margin.key(scale)", "Margin().key(scale)", "targets: margin ignored"),
        (ZONE, "zone_cuts(tally, scale, options, area.direction)",
         "zone_cuts(tally, scale, replace(options, confidence=2 * options.confidence - 1), area.direction)",
         "grey zone: doubled delta"),
        (ZONE, "searches=2 * options.searches", "searches=options.searches", "grey zone: no price for the second cut"),
        (ZONE, "searches=2 * options.searches", 'searches=2 * options.searches, direction="higher"',
         "grey zone: no price for the direction"),
        (ZONE, "    units = in_units(tally, options)\n",
         "    units = replace(tally, count=tally.count + (tally.count == tally.count[-1]))\n",
         "grey zone: a row more in each class"),
    ],
    "screening": [
        (SCREENING, "searches=len(columns)", "searches=1", "screening: no price"),
        (SCREENING, "searches=len(columns)", "searches=len(columns) / 2", "screening: doubled delta"),
        (SCREENING, "searches=len(columns)", "searches=len(columns) - 1", "screening: a column fewer"),
        (TERMS, "self.searches * ways", "ways", "screening: price lost where two bounds share delta"),
        (TERMS, "(1 - self.confidence) /", "2 * (1 - self.confidence) /", "every limit: doubled delta"),
    ],
    "mixtures": [
        (RAYS, "centre), -math.log(delta)", "centre), -math.log(2 * delta)", "ray: doubled delta"),
        (RAYS, "(rows - errors, rows, centre)", "(rows - errors + 1, rows + 1, centre)", "ray: a right call more"),
        (MIXTURES, "0.9 * peak / peak.sum()", "peak / peak.sum()", "ray: weights that add up to more than 1"),
        (RAYS, "solve(mixture, -math.log(delta))", "solve(mixture, -math.log(2 * delta))", "odds: doubled delta"),
        (RAYS, "float(right), -1.0,", "float(right + 1), -1.0,", "odds: a right call more"),
        (RAYS, "-1.0, float(wrong), -1.0", "-1.0, 0.0, -1.0", "odds: wrong calls are free"),
        (RAYS, "*counts), -math.log(delta)", "*counts), -math.log(2 * delta)", "ratio: doubled delta"),
        (RAYS, "float(negatives)", "float(negatives + 1)", "ratio: a negative more"),
        (PREDICTIVE, "level.prevalence and 1 - level.prevalence", "level.prevalence", "ratio: npv not mirrored"),
        (PREDICTIVE, "fn), prevalence and 1 - prevalence", "fn), prevalence", "ratio: good end not mirrored"),
        (ERROR, "rows, delta, _RARE)", "rows, 2 * delta, _RARE)", "error: doubled delta"),
        (ERROR, "1.0, -math.log(0.9 * delta)", "1.0, -math.log(1.8 * delta)", "error: doubled delta, rare class"),
        (ERROR, "share, -math.log(delta)", "share, -math.log(2 * delta)", "error: doubled delta, stated prevalence"),
        (PREVALENCES, "-math.log(0.9 * delta) -", "-math.log(delta) -", "error: nothing kept for the prevalence"),
        (PREVALENCES, "delta / 10)", "delta / 5)", "error: doubled delta for the prevalence"),
        (PREVALENCES, "0.6 + 0.1 * p_values", "1.0 + 0.1 * p_values", "error: evidence with a mean above 1"),
        (ERROR, "if common_share > 1 - _RARE:", "if not len(room):", "error: one side of a quarter ignored"),
        (ERROR, "(rare_wrong, rows,", "(max(rare_wrong - 1, 0), rows,", "error: a rare error fewer"),
        (ERROR, "(right, right + wrong, *", "(right + 1, right + wrong + 1, *", "error: a right call more"),
        (MIXTURES, "cases[case, 2] - below", "cases[case, 2] - max(below, 0.0)", "error: L is never below 1"),
        (MIXTURES, "- k / (12 * n * (n + k))", "", "mixture: a term of Stirling's series dropped"),
        (MIXTURES, "0 <= mixture.kept < k", "0 <= mixture.kept <= k", "mixture: a shift fewer"),
        (LEVELS, "0.01, 0.9, 0.18", "0.01, 0.9, 0.36", "shares: doubled delta for more cuts"),
        (LEVELS, "(max_cuts + 1)", "max_cuts", "shares: a cut fewer under max_cuts"),
        (LEVELS, "(0.01, 0.19, 0.8)", "(0.01, 0.19, 1.0)", "shares: a range pays nothing for fewer cuts"),
        (LEVELS, "else (delta - 2 * beta) / 2", "else delta - 2 * beta", "direction: doubled delta when unclear"),
        (LEVELS, "delta - 2 * beta if", "delta - beta if", "direction: no price for a misleading AUC"),
        (LEVELS, "0.5 + 2 * math.sqrt", "0.5 + math.sqrt", "direction: clear too soon"),
        (LEVELS, "(2 * smaller_class)", "(2 * smaller_class + 2)", "direction: a row more"),
        (BY_SEARCH, "both if stated else both / 2", "both", "direction: no price on the grid"),
        (BY_SEARCH, "higher=not rule.starts_positive", "higher=rule.starts_positive", "direction: the other AUC"),
        (FLAGGED, "level._replace(read=level.delta)", "level", "flagged: spends what the AUC allows"),
        (FLAGGED, "counts.worst._replace(", "counts.worst or dict(", "flagged: positives move away from the flag"),
    ],
    "ratios": [
        (RATIOS, "negatives, level.read)", "negatives, 2 * level.read)", "LR: doubled delta, low end"),
        (RATIOS, "positives, level.read)", "positives, 2 * level.read)", "LR: doubled delta, high end"),
        (RATIOS, "(above, positives, below,", "(above, positives, max(below - 1, 0),", "LR: a call fewer, low end"),
        (RATIOS, "negatives, above, positives,", "negatives, max(above - 1, 0), positives,",
         "LR: a call fewer, high end"),
        (RATIOS, "level.upper == self.higher_is_better", "level.upper", "LR: the wrong end of LR-"),
        (BY_SEARCH, "if self.cuts == 1 else None", "if self.cuts else None", "LR and J: one cut's theorem for more"),
        (BASIS, "table, terms.shared(2), bad_side ==", "table, terms, bad_side ==",
         "LR and J: doubled delta for the sensitivity"),
        (BASIS, "table, terms.shared(2), bad_side)", "table, terms, bad_side)",
         "LR and J: doubled delta for the specificity"),
        (YOUDEN, "*table, level.read,", "*table, 2 * level.read,", "J: doubled delta, low end"),
        (YOUDEN, "*turned, level.read,", "*turned, 2 * level.read,", "J: doubled delta, high end"),
        (YOUDEN, "level.read, 0.5))", "level.read, level.prevalence or 0.5))", "J: weighed by the prevalence, low end"),
        (YOUDEN, "0.5, FOR_MANY", "level.prevalence or 0.5, FOR_MANY", "J: weighed by the prevalence, high end"),
        (F1, "least_overlap(*table, level.read,", "least_overlap(*table, 2 * level.read,",
         "F1: doubled delta, low end"),
        (F1, "most_overlap(*table, level.read,", "most_overlap(*table, 2 * level.read,", "F1: doubled delta, high end"),
        (F1, "level.cuts, level.for_grid,", "level.cuts, 2 * level.for_grid,", "F1: doubled delta on the grid"),
        (F1, "level.for_grid, level.shifted", "level.for_grid, False", "F1: no price for a margin"),
        (F1, "if level.cuts == 1:", "if level.cuts:", "F1: one cut's theorem for more"),
        (F1, "table.tp, table.fp + table.fn", "table.tp, table.fp", "F1: missed positives are free"),
        (F1, "_Opposite(), table, prevalence", "_Opposite(), table, None", "F1: the high end ignores the prevalence"),
        (OVERLAP, "[-math.log(delta)]", "[-math.log(2 * delta)]", "F1: doubled delta, stated prevalence"),
        (OVERLAP, "negatives, delta)[2:]", "negatives, 2 * delta)[2:]", "F1: doubled delta, no stated prevalence"),
        (OVERLAP, "if stated is not None:", "if stated := stated or positives / (positives + negatives):",
         "F1: the observed prevalence taken as true"),
        (OVERLAP, "kept_mixture(tp, tp + fn,", "kept_mixture(tp + 1, tp + fn + 1,", "F1: a hit more, low end"),
        (OVERLAP, "lost_mixture(fp, fp + tn,", "lost_mixture(fp, fp + tn + 1,", "F1: a true negative more, low end"),
        (OVERLAP, "kept_mixture(fn, tp + fn,", "kept_mixture(fn + 1, tp + fn + 1,", "F1: a miss more, high end"),
        (OVERLAP, "lost_mixture(tn, fp + tn,", "lost_mixture(tn, fp + tn + 1,", "F1: a false alarm more, high end"),
        (MIXTURES, "1 + cases[case, 3] * b", "1 + cases[case, 3] * seen", "F1: divided at the observed rate"),
        (PREVALENCES, "np.maximum(room[:-1], room[1:])", "np.minimum(room[:-1], room[1:])",
         "F1: a cell of prevalences gets its least room"),
    ],
    "walk": [
        (WALK, "starts(int(ranks[-1]), target, delta)", "starts(int(ranks[-1]), target, 2 * delta)",
         "walk: doubled delta"),
        (WALK, " * weight / total", " * weight", "walk: no price for the later starts"),
        (WALK, "if carried else start + 1", "if carried else start", "walk: a fresh start vouches for itself"),
        (WALK, "(first, stop - 1)", "(first, stop)", "walk: a rank more"),
        (WALK, "level + share if carried else share", "level + share", "walk: a failure keeps its level"),
        (WALK, "betaincc(wrong[close] + 1,", "betaincc(np.maximum(wrong[close], 1),", "walk: a wrong call fewer"),
        (PPV_TARGET, "_walk(sizes, is_wrong, target, delta)", "_walk(sizes, is_wrong, target, 2 * delta)",
         "walk: doubled delta in a fit"),
        (PPV_TARGET, "np.lexsort((luck,", "np.lexsort((-run[shuffled],", "walk: tied right calls go first"),
        (PPV_TARGET, "wrong - fewer)", "wrong)", "walk: a coarse cut cannot flag fewer rows"),
        (PPV_TARGET, "wrong + more <=", "wrong <=", "walk: a coarse cut cannot flag more rows"),
    ],
    "ranges": [
        (RAYS, "delta / rows,", "2 * delta / rows,", "arc: doubled delta"),
        (RAYS, "delta / rows,", "delta,", "arc: no union over the rows"),
        (RAYS, "(errors, rows - 1,", "(errors, rows,", "arc: a row more"),
        (CLASS_TARGETS, "(delta / (errors + 1))", "(2 * delta / (errors + 1))", "between: doubled delta"),
        (CLASS_TARGETS, "(delta / (errors + 1))", "(delta)", "between: no union over the splits"),
        (CLASS_TARGETS, "upper_limit(errors + 1,", "upper_limit(errors,", "between: an error fewer"),
        (CLASS_TARGETS, "delta / (rows + 1)", "2 * delta / (rows + 1)", "beyond: doubled delta"),
        (CLASS_TARGETS, "delta / (rows + 1)", "delta", "beyond: no union over the gaps"),
        (CLASS_TARGETS, "delta / (rows + 1)", "delta / rows", "beyond: a gap fewer"),
        (TARGETS, "if label == self.between", "if label != self.between", "range target: the classes swapped"),
        (RANGE_TARGET, "- allowed[between])", "- allowed[between] - 1)", "range target: a row more in the window"),
    ],
    "units": [
        (BETTING, "log_weights)) + log_alpha", "log_weights)) + log_alpha + math.log(2)", "units: doubled delta"),
        (BETTING, "(1 - _FOR_THE_HIGHEST) * np.exp", "np.exp", "units: weights that add up to more than 1"),
        (BETTING, "np.logaddexp.reduce(log_wealth + log_weights)", "log_wealth.max()", "units: the best stake"),
        (BETTING, "places - below, _GRID", "0 * places, _GRID", "units: losses are rounded down"),
        (UNITS, "cell * self.weights for", "cell * 1.0 for", "units: sampling weights are ignored"),
        ("_data/sampling.py", "weights=own / greatest", "weights=own / own.max()",
         "units: the greatest weight is that among the labelled rows"),
        (SAMPLED, "options.terms, len(levels), False", "options.terms, 1, False", "units: two targets share no delta"),
        (SAMPLED, "1 - Target.level(", "1 - 2 * Target.level(", "units: doubled delta for a target"),
        (COST, "seen, unseen = _apart(every, options) if options.holdout else (every, every)",
         "seen, unseen = every, replace(every)", "units: the rows that chose a cut bound its cost"),
        (COST, "            break\n", "            continue\n", "units: max_cost goes on after a failure"),
        (COST, "asked.options.terms.delta))", "2 * asked.options.terms.delta))", "units: doubled delta for max_cost"),
        ("_analyses/abstain/fitting.py", "groups=max(classes, len(groups.each))", "groups=1",
         "units: the classes of an abstention do not share delta"),
        ("_analyses/abstain/fitting.py", "sum(_ever_accepts(segments_of(one))", "sum(len(one.cuts)",
         "units: a class that is always accepted is free"),
        (SHARES, 'calls.sums.get("mass", calls.rows)', "calls.rows", "units: the watch ignores sampling weights"),
    ],
    "clusters": [
        (UNITS, "cover.most_wrong(masses.limit, units)", "masses.limit(math.log(terms.delta))",
         "clusters: no price for the search"),
        (UNITS, "masses.limit(math.log(terms.delta))", "masses.limit(math.log(2 * terms.delta))",
         "clusters: doubled delta"),
        (UNITS, "if not share.rows_depend_on_rule:", "if True:", "clusters: a ppv pays nothing for the share flagged"),
        (TARGET, "(2 if clustered else 1)", "1", "clusters: doubled delta for a target"),
        (UNITS, "(table, not share.needs_prevalence)", "(table, False)", "clusters: not weighed by class"),
        ("_fit/targeting.py", "if options.clustered else tally", "if False else tally", "clusters: rows meet a target"),
        (BY_SEARCH, "share = both if stated else both / 2", "share = both", "clusters: no price for the direction"),
    ],
    "panels": [
        (PANELS, "cuts_share(cuts) / 2", "cuts_share(cuts) / 4", "panel: doubled delta"),
        (PANELS, "(8 * columns)", "8", "panel: no price for the columns"),
        (PANELS, "(8 * columns)", "(4 * columns)", "panel: no price for missing values"),
        (PANELS, " * max(size, 2)", "", "panel: no price for how many must hold"),
        (PANELS, " + dealt", "", "panel: no price for dealing out the cells"),
        (PANELS, " * (extra + 1) * (extra + 2)", "", "panel: no price for the sizes of the sets"),
        ("_rules/panel.py", "2 * len(one.one_of or ()) or 1", "1", "panel: a set of categories is one cut"),
        (BY_PANEL, "round(sum(table)), *shape", "round(sum(table)), *shape[:3]", "panel: the ppv pays for no list"),
        (EVIDENCE, "max(in_table - 1, evidence.searched)", "evidence.searched",
         "panel: a written one pays only for its own columns"),
        (WIDE, "1 if not margins else surely + 1 - perhaps", "1", "panel: margins ignored"),
        (WIDE_EVIDENCE, "Clustered(basis, times)", "Clustered(basis, 3 * times)",
         "panel: clusters count as their rows"),
        (FITTING, "HeldOut() if holdout else PanelSearch.of_panel(panel, columns)", "HeldOut()",
         "panel: a binomial limit with no hold-out"),
        (FITTING, "of_panel(panel, columns)", "of_panel(panel, len(chooser.learner.usable))",
         "panel: skipped columns are free"),
        (FITTING, "seen, request, named, identifiers", "every, request, named, identifiers",
         "panel: the learner sees the held-out rows"),
        (DEALT, "if sampled else unseen", "if sampled else source", "panel: counted on all the rows"),
        (DEALING, "(rng.permutation(units) < size)[clusters]", "(rng.random(len(clusters)) < share)",
         "panel: the hold-out splits clusters"),
        (DEALING, "rng.multivariate_hypergeometric(self.counts.astype(np.int64), size)",
         "np.round(self.counts * share)",
         "panel: a fixed share of each count is held out"),
        (WIDE, "self._less(whole.counted, part.counted)", "whole.counted",
         "panel: a large table's sample is not subtracted"),
        ("_sources/clusters.py", "-part.times", "0 * part.times", "panel: a sample's clusters are not subtracted"),
        (DEALT, " or (sampled and every.counts is not None and every.clusters is None)", "",
         "panel: lines with counts are sampled as rows"),
        (LADDER, "lowered != falls, above, below", "lowered != falls, below, above",
         "panel: scores move the wrong way"),
        (LADDER, "keys[int(score.keys[0])]", "keys[min(int(score.keys[0]) + 1, 1200)]", "panel: a rung too strict"),
        (CHOOSING, "lenient=BUDGET in options.targets", "lenient=False", "panel: a budget moves positives away"),
        (STRICTNESS, "Search.of_rule(cut, own.terms, Counts(*[0] * 7), None)",
         "__import__('maxwidth._evidence.bases.held_out', fromlist=['HeldOut']).HeldOut()",
         "panel: a binomial limit on the rows that chose the rung"),
        (STRICTNESS, "own = on_scores(options)",
         "own = replace(on_scores(options), confidence=2 * options.confidence - 1)",
         "panel: doubled delta for a target"),
        (FITTING, "PanelSearch.of_panel(ladder.panel, columns)", "HeldOut()",
         "panel: a binomial test of a target with no hold-out"),
    ],
    "scores": [
        (BAND_RISKS, "basis.interval(ppv, counts, terms)", "basis.interval(ppv, counts, terms.shared(0.5))",
         "score: each end of a band's risk takes all of delta"),
        (BAND_RISKS, "basis.interval(flagged, counts, terms)", "basis.interval(flagged, counts, terms.shared(0.5))",
         "score: each end of a band's share takes all of delta"),
        (SCORE_EVIDENCE, "void=not held_out", "void=False", "score: a written one is taken to be held out"),
        (SCORE_FITTING, "void=not dealt.holdout", "void=False", "score: cross-validation gives bounds"),
        (SCORE_FITTING, "seen = seen.without(left_out)", "seen = every.without(left_out)",
         "score: the learner sees the held-out rows"),
        (SCORE_FITTING, "dealt.counted.count_levels(score)", "source.count_levels(score)",
         "score: its bands are counted on all the rows"),
        (SCORE_FITTING, "count_given(score, dealt.counted, shape.margins)", "count_given(score, dealt.counted, {})",
         "score: margins ignored"),
        (SCORE_FITTING, "HeldOut() if dealt.sampled else basis", "HeldOut()",
         "score: a binomial bound on the rows that chose the passing total"),
        (PASSING, "least, most)", "most, least)", "score: a target takes each row's best move"),
        (PASSING, " & (BUDGET not in options.targets)", "", "score: a budget moves positives away"),
        (PASSING, "[0]) + 1, first)", "[0]) + 2, first)", "score: a passing total too strict"),
        (FOLDS, "learn(rest)", "learn(rows)", "score: a fold is called by a score that saw it"),
        (WIDE, "self.sizes * ~uncalled if uncalled.any() else self.counts", "self.counts",
         "score: a row with no total is in a band"),
        (WIDE, "LevelCount(whole.rows - part.rows,", "LevelCount(whole.rows,",
         "score: a large table's sample is not subtracted"),
        (BANDS_FITTING, "_chosen(seen,", "_chosen(every,", "score: held-out rows choose the bands"),
        (BANDS_FITTING, "held_out=bool(dealt.holdout)", "held_out=True", "score: binomial bands with no hold-out"),
        (BANDS_EVIDENCE, "Clustered(basis, times)", "Clustered(basis, 3 * times)",
         "score: clusters count as their rows"),
        (BANDS_EVIDENCE, "= len(shape.keys),", "= min(len(shape.keys), 1),", "score: a middle band pays for one cut"),
        (BANDS_EVIDENCE, "cuts + 1, False", "cuts, False", "score: no cut to leave the blanks out"),
    ],
    "seeds": [
        ("_base/seeds.py", "for part in contents:", "for part in ():", "seeds: every study makes one draw"),
        (DEALING, "is not None), *telling)", "is not None))", "seeds: sorted studies of one size make one draw"),
        (DEALING, "self.positive[0]), counts,", "self.positive[0]),", "seeds: tables of counts make one draw"),
    ],
    "survival": [
        (SURVIVAL, "_against_low(time, log_survival) + math.log(level)",
         "_against_low(time, log_survival) + math.log(5 * level)", "survival: a lower bound at five times its level"),
        (SURVIVAL, "terms + self._orders * log_survival", "terms + 0.8 * self._orders * log_survival",
         "survival: an upper bound has too low a power"),
        (SURVIVAL, "self._orders <= followed", "self._orders > 0", "survival: a lower bound outlasts the follow-up"),
        (SURVIVAL_FITTING, "len(cohort.time) * markers.candidates", "markers.candidates",
         "survival: no price for the cut"),
        (SURVIVAL_FITTING, "* markers.candidates", "* 1", "survival: no price for the columns"),
        (SURVIVAL_FITTING, "(1 if asked.direction else 2)", "1", "survival: no price for the side"),
        (SURVIVAL_FITTING, "(~is_seen if asked.holdout else True)", "True", "survival: the hold-out has every row"),
        (SURVIVAL_EVIDENCE, "rows & (np.arange(len(rows)) != own_row)", "rows", "survival: the cut's own row counts"),
        (SHUFFLES, "short + 1) / (len(self.best) + 1)", "short) / len(self.best)",
         "survival: the real order is no shuffle"),
        (SHUFFLES, "best[at] = max(best[at], statistic)", "best[at] = statistic",
         "survival: the shuffles search one column"),
        (SHUFFLES, "shuffle] * (row + 1))", "shuffle] * row)", "survival: a shuffle leaves no row in its place"),
        (GIVEN, "min_share=0.0", "min_share=0.1", "survival: a given cut is set against the usual cuts only"),
    ],
    "watch": [
        (WATCHING, "alpha = 1 - confidence", "alpha = 2 - 2 * confidence", "watch: doubled alpha"),
        (WATCHING, "math.log(len(promises.each) /", "math.log(1 /", "watch: no sharing among checks"),
        (WATCHING, " - math.log(len(sides)) - level", " - level",
         "watch: each end of a promise takes all of its share"),
        (SHARES, "if self.cluster is not None:", "if False:", "watch: rows count in place of clusters"),
        (SHARES, "if check in GIVEN_A_CALL else", "if False else", "watch: one flagged row weighs as a whole cluster"),
        (WATCHING, "sum(one.delta for", "max(one.delta for", "watch: the printed sum has one delta"),
        (SEQUENTIAL, "/ (before * after))", "/ after)", "watch: the starts weigh more than 1"),
        (SEQUENTIAL, "-= logsumexp(_LOG_WEIGHTS)", "-= logsumexp(_LOG_WEIGHTS) - 0.01",
         "watch: the rates weigh more than 1"),
        (PROMISES, '["basis"] == HeldOut.name:', '["basis"]:', "watch: a binomial promise on the rows that chose"),
        (PROMISES, 'searches=found.get("searched") or 1', "searches=1", "watch: no price for the columns"),
        (PROMISES, "1.5 * delta", "delta", "watch: a budget's lower end is free"),
        (PROMISES, "Clustered(basis, times)", "Clustered(basis, 2 * times)", "watch: each cluster counts twice"),
        (SEQUENTIAL, "events * math.log(_COLLAPSED)", "events * -1.0", "watch: a collapse ignores the events"),
        (SHARES, " - with_itself)", ")", "watch: a reading repeats itself"),
        ("_analyses/limits/tolerance.py", "upper_limit(fullest, units, math.log(delta))", "fullest / units",
         "watch: the commonest value's share has no limit"),
    ],
}
# fmt: on


def path_of(tests):
    return "tests/survival" if tests == "survival" else f"tests/certificate/test_power_{tests}.py"


def run_tests(source, names):
    """Run these files of tests on a copy of the source, as far as the first failure."""
    files = list(map(path_of, names))
    in_order_with_the_slow_ones = ["-n", "0", "-m", ""]
    options = ["-xq", "--tb=no", "-p", "no:cacheprovider", *in_order_with_the_slow_ones]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *options, *files],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(source), "COLUMNS": "400"},
        capture_output=True,
        text=True,
    )


def rewrite(path, text):
    """Python would trust its bytecode for a file of the same length that changed within the same second."""
    path.write_text(text, encoding="utf-8")
    Path(cache_from_source(path)).unlink(missing_ok=True)


def try_mutation(source, tests, file, old, new):
    """The outcome, and the test that failed. A crash shows nothing about the tests, so it is not a catch."""
    path = source / "maxwidth" / file
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    if text.count(old) != 1:
        return f"old text found {text.count(old)} times", ""
    rewrite(path, text.replace(old, new))
    done = run_tests(source, [tests])
    rewrite(path, text)
    if done.returncode == 0:
        return "survived", ""
    failed = re.search(r"^FAILED \S+::(\w+).* - (assert|AssertionError)", done.stdout, re.MULTILINE)
    return ("caught", f"`{failed[1]}`") if failed else ("crashed", "")


def main(words):
    chosen = [
        (tests, *mutation)
        for tests, mutations in MUTATIONS.items()
        for mutation in mutations
        if not words or any(word in mutation[-1] for word in words)
    ]
    if not chosen:
        sys.exit(f"No fault mentions {' or '.join(words)}.")
    with tempfile.TemporaryDirectory() as folder:
        # One copy serves every fault, so that Numba compiles each kernel at most once.
        source = shutil.copytree(ROOT / "src", Path(folder) / "src")
        if (sound := run_tests(source, sorted({tests for tests, *_ in chosen}))).returncode:
            sys.exit(f"The tests fail with no fault put in:\n{sound.stdout}{sound.stderr}")
        print("| Fault | File | Outcome | First test to fail |\n|---|---|---|---|")
        caught = 0
        for tests, file, old, new, what in chosen:
            outcome, test = try_mutation(source, tests, file, old, new)
            caught += outcome == "caught"
            print(f"| {what} | `{file}` | {outcome} | {test} |", flush=True)
    print(f"\n{caught} of {len(chosen)} caught.")
    return int(caught < len(chosen))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
