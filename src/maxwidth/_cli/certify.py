"""`maxwidth certify`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from maxwidth._certificate.figures import Terms
from maxwidth._cli import flags
from maxwidth._cli.flags import COLUMNS, GUARANTEE, flag
from maxwidth._cli.output import json_text
from maxwidth._cli.progress import passes
from maxwidth._files.opening import open_table
from maxwidth._files.paths import find_files
from maxwidth._files.reading import Reading
from maxwidth._files.rows import FileRows, Roles
from maxwidth._files.scratch import scratch_files
from maxwidth._fitting.options import read_terms
from maxwidth._values.errors import InputError
from maxwidth._values.rule import Rule

_RULE = "The rule: a saved one, or one or two limits"


def certify(
    files: flags.Files,
    label: flags.Label,
    rule_file: Annotated[Path | None, flag("What fit --save wrote.", _RULE, "RULE.json", "--rule")] = None,
    above: Annotated[str | None, flag("Positive when the value is greater than X.", _RULE, "X")] = None,
    at_least: Annotated[str | None, flag("Positive when it is X or more.", _RULE, "X")] = None,
    below: Annotated[str | None, flag("Positive when it is less than X.", _RULE, "X")] = None,
    at_most: Annotated[str | None, flag("Positive when it is X or less.", _RULE, "X")] = None,
    outside: Annotated[
        bool, flag("Positive when either of two limits is met.", _RULE, None, "--outside")
    ] = False,
    feature: Annotated[str | None, flag("The column of measurements.", COLUMNS, "COL")] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    held_out: Annotated[
        bool, flag("These rows played no part in choosing the rule.", GUARANTEE, None, "--held-out")
    ] = False,
    margin: flags.Margin = "0",
    confidence: flags.Confidence = 0.95,
    prevalence: flags.Prevalence = None,
    as_json: flags.Json = False,
    missing: flags.Missing = None,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = "utf-8",
    header_row: flags.HeaderRow = None,
    decimal: flags.Decimal = None,
    dates: flags.Dates = None,
) -> None:
    """Give the guarantee for a saved rule, or for a limit that you already have.

    Unless the rows are held out, the limits allow for the cuts having been chosen on them, and for the columns that
    a saved screening tried. They do not allow for any other search over columns.
    """
    terms = read_terms(confidence, flags.number_or_text(margin), prevalence, held_out)
    given = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
    limits = {name: text for name, text in given.items() if text is not None}
    if bool(limits or outside) == bool(rule_file):
        raise InputError(
            "Give either --rule, or limits such as --at-least 126; one of the two, and not both."
        )
    if rule_file:
        saved = flags.load_saved(rule_file)
    else:
        typed = {name: flags.typed_value(name, text) for name, text in limits.items()}
        saved = flags.Saved(Rule.where(**typed, outside=outside))
    rule, feature = saved.rule, flags.feature_for(saved.rule, feature)
    terms = terms if held_out else replace(terms, searches=saved.columns)
    reading = Reading(sheet, encoding, header_row, decimal, dates, tuple(missing or ()))
    with scratch_files() as scratch:
        table = open_table(find_files(files), reading, [label, feature], scratch, passes())
        rows = FileRows(
            table,
            Roles(label, positive or (), counts, sample_weight),
            scratch,
            rule.labels if rule_file else None,
        )
        result = rows.judge(feature, rule, terms)
    result = replace(result, notices=(*result.notices, *_saved_notices(saved, terms)))
    print(
        json_text({name: part for name, part in result.to_dict().items() if name != "method"})
        if as_json
        else result
    )


def _saved_notices(saved: flags.Saved, terms: Terms) -> Iterator[str]:
    if saved.margin and not terms.margin:
        flag = "--margin " + str(saved.margin).replace(" ", "")
        yield f"The rule was saved with a margin of {saved.margin}, and these limits have none. To keep it, say {flag}."
    if terms.searches > 1:
        yield (
            f"The limits also allow for picking this column out of {terms.searches:,}, as the saved rule was. "
            "If these rows played no part in that, say --held-out."
        )
