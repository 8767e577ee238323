site_name: maxwidth
site_description: Cut-offs with a safety margin and a guarantee that survives the search
site_dir: build/site
strict: true
use_directory_urls: false  # so that the pages also open from a folder, with no server

nav:
  - Start: index.md
  - Tutorial: tutorial.md
  - The guarantee: guarantee.md
  - How to:
      - how-to/app.md
      - how-to/plan.md
      - how-to/choose.md
      - how-to/meet-a-target.md
      - how-to/columns-and-groups.md
      - how-to/panel.md
      - how-to/score.md
      - how-to/survival.md
      - how-to/abstain.md
      - how-to/cost.md
      - how-to/grade.md
      - how-to/limits.md
      - how-to/certify.md
      - how-to/report.md
      - how-to/predict.md
      - how-to/watch.md
      - how-to/answer-a-stop.md
      - how-to/clusters.md
      - how-to/sampling.md
      - how-to/large-data.md
      - how-to/scikit-learn.md
      - how-to/coming-from.md
      - Worked cases:
          - examples/grey_zone.md
          - examples/part_range.md
          - examples/process_limits.md
          - examples/credit_review.md
          - examples/credit_checklist.md
          - examples/scorecard.md
          - examples/recurrence_score.md
          - examples/anomaly_alarm.md
          - examples/model_threshold.md
          - examples/fraud_cost.md
          - examples/model_cascade.md
          - examples/flight_delays.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/theory.md
      - reference/json.md
      - reference/files.md
      - reference/values.md
      - reference/exports.md
      - reference/statistics.md
      - benchmarks.md
      - glossary.md
  - Proofs and methods:
      - proofs/bounds.md
      - proofs/targets.md
      - proofs/units.md
      - proofs/panels.md
      - proofs/scores.md
      - proofs/survival.md
      - proofs/watch.md
      - proofs/learners.md
      - proofs/scale.md
      - proofs/papers.md
  - Contributing:
      - contributing.md
      - extending.md

exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the site fetches nothing
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

extra_css: [site/style.css]
hooks: [docs/site/hooks.py]

markdown_extensions:
  - admonition
  - pymdownx.arithmatex: {generic: true, inline_syntax: [dollar], block_syntax: [dollar]}
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            extensions: [docs/site/docstrings.py]
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
