import gc
import json
import os
import shutil
from functools import cache
from itertools import count
from typing import NamedTuple

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from maxwidth._cli.main import run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Plain `pytest` leaves out these files and tests, and every test that starts one of the slow engines.
SLOW_ENGINES = {"dask", "spark"}
SLOW = (
    # Simulations of the guarantees. The exact sums in tests/certificate check the same bounds.
    "tests/certificate/test_honesty.py",
    "tests/certificate/test_power_seeds.py",
    "tests/certificate/test_target_honesty.py",
    "tests/certificate/test_usual.py",
    "test_a_simulated_band_misses_its_risk_in_at_most_delta_of_samples",
    "test_a_simulated_budget",
    "test_a_simulated_score_misses_its_target_or_a_risk_in_at_most_delta_of_samples",
    "test_a_target_holds_whichever_shape_the_rows_choose",
    "test_a_target_on_the_ladder_is_missed_in_at_most_delta_of_samples",
    "test_simulated_groups_hold_at_once_only_if_asked",
    "test_whole_studies_of_that_many_patients_certify_as_often_as_planned",
    # Many reports, each with its pictures.
    "tests/app/test_in_browser.py",
    "tests/presentation/test_browser.py",
    "tests/presentation/test_report_leaks.py",
    "test_a_pages_examples_run_and_print_what_it_shows",
    "test_a_pickle_opens_whole",
    "test_a_released_pickle_opens_whole",
    "test_any_name_is_drawn_without_a_warning_and_is_text_in_an_svg",
    "test_every_kind_of_column_can_be_drawn_and_tabled",
    "test_it_stays_under_two_megabytes_with_many_rows_and_long_names",
    "test_the_whole_job_with_clusters",
    # Sweeps over many tables, or long ones.
    "tests/fitting/test_screening_in_bulk.py",
    "tests/tables/test_same_calls.py",
    "test_a_late_cell_of_any_kind_is_read_as_if_it_came_first",
    "test_every_line_is_a_row_or_is_named",
    "test_the_fast_route_gives_the_rule_of_the_plain_sort",
    # Long work in a second process.
    "tests/app/test_server.py",
    "test_a_forked_child_watches_after_its_parent_has",
    "test_hundreds_of_interruptions_each_come_out_as_they_were_raised",
    "test_it_runs_where_nothing_can_be_cached",
)


def is_slow(item):
    if not isinstance(item, pytest.Function):
        return False
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return (
        item.nodeid.partition("::")[0] in SLOW
        or item.originalname in SLOW
        or parameters.get("engine") in SLOW_ENGINES
        or any(f"{engine}_engine" in item.fixturenames for engine in SLOW_ENGINES)
    )


def pytest_itemcollected(item):
    if is_slow(item):
        item.add_marker("slow")


def pytest_configure():
    # The workers inherit this. They fill the cores already, and idle threads of BLAS and OpenMP would spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # By default the garbage collector goes through every module and test again and again.
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def commands_built_once():
    """Typer builds every command from its signature at each call, which takes longer than most commands do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


@pytest.fixture
def blank_pictures(monkeypatch):
    """A report's pictures are left blank, in their own shapes. Drawing them takes most of its time."""
    from matplotlib.figure import Figure
    from PIL import Image

    shades = count()  # so that no two are the same

    def blank(draw, file, kind, size, dpi):
        Image.new("L", [round(30 * inches) for inches in size], next(shades) % 256).save(file, "png")
        return Figure(figsize=size).subplots()

    monkeypatch.setattr("maxwidth._show.pictures.save_plot", blank)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("MAXWIDTH_ALL_ENGINES") else pytest.skip)(
            "chromium is not on the PATH"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def error(self):
        assert (self.status, self.out) == (2, "")
        return self.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder. Words with spaces in them go in further arguments."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, *words):
        status = run([*line.split(), *words])
        return Outcome(status, *capsys.readouterr())

    return invoke
