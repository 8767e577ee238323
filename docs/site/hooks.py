"""What MkDocs does beyond its settings: it typesets the formulas, and makes a page of each worked case."""

import html
import re
from pathlib import Path

from latex2mathml.converter import convert
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File

EXAMPLES = Path(__file__).parents[2] / "examples"
TITLES = {
    "grey_zone": "A biomarker with a grey zone",
    "part_range": "A range for a manufactured part",
    "process_limits": "Limits from good parts alone",
    "credit_review": "A budget for reviewing loans",
    "credit_checklist": "A checklist for referring loans",
    "scorecard": "A scorecard in DuckDB",
    "recurrence_score": "A score validated on a second cohort",
    "anomaly_alarm": "An alarm level for a detector",
    "model_threshold": "A model's threshold",
    "fraud_cost": "A fraud cut in money",
    "model_cascade": "A cascade from a small model to a large one",
    "flight_delays": "A delay rule watched through a year",
}
# What Arithmatex makes of $...$ and $$...$$.
FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)

log = get_plugin_logger("manual")


def on_files(files, config):
    for name, title in TITLES.items():
        code = (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")
        page = f"# {title}\n\nThis is `examples/{name}.py`.\n\n```python\n{code}```\n"
        files.append(File.generated(config, f"examples/{name}.md", content=page))
    return files


def on_page_markdown(markdown, **_):
    """In the repository a link leads to a worked case's script. On the site it leads to that script's page."""
    return re.sub(r"\.\./(examples/\w+)\.py\)", r"\1.md)", markdown)


def spaced(mathml):
    """As TeX spaces it: a little room around a function's name, and none around a slash."""
    mathml = re.sub(
        r"<mi>(ln|log|exp|sin|cos|arcsin)</mi>", r'<mo lspace="0.17em" rspace="0.17em">\1</mo>', mathml
    )
    return re.sub(r"<mo>(/|&#x0002F;)</mo>", '<mo lspace="0" rspace="0">/</mo>', mathml)


def on_page_content(content, page, **_):
    """Formulas become MathML, which a browser shows with no script and no download."""

    def typeset(found):
        tag, latex = found[1], html.unescape(found[2])
        mathml = convert(latex, display="block" if tag == "div" else "inline")
        if "\\" in mathml:  # the converter copies a command that it does not know
            log.warning(f"{page.file.src_uri} has a formula that cannot be typeset: {latex}")
        return f'<{tag} class="arithmatex">{spaced(mathml)}</{tag}>'

    content = FORMULA.sub(typeset, content)
    if "$" in re.sub(r"<code.*?</code>", "", content, flags=re.DOTALL):
        log.warning(f"{page.file.src_uri} has a $ that opens no formula. Put blank lines around $$...$$.")
    return content
