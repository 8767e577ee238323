"""Time a fit on 100,000 rows in the app, against the command. It needs the `test` extra, and chromium on the PATH."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

from common import print_table, run

ROWS, REPEATS = 100_000, 3


def in_the_app(browser, address, file):
    """In a new tab, the seconds from the file to its rows, and from the button to the figures and to the report."""
    page = browser.new_page()
    page.set_default_timeout(300_000)
    page.goto(address)
    start = time.perf_counter()
    page.set_input_files("#data-file", file)
    page.wait_for_function("() => !document.getElementById('asking').hidden")
    seconds = [time.perf_counter() - start]
    page.get_by_text("Find a cut-off").click()
    start = time.perf_counter()
    page.click("#run")
    for part in ("result", "report"):
        page.wait_for_function(f"() => !document.getElementById('{part}').hidden")
        seconds.append(time.perf_counter() - start)
    page.close()
    return seconds


def by_command(file, *flags):
    start = time.perf_counter()
    run("-m", "maxwidth", "fit", file, "--feature", "x", "--label", "y", *flags)
    return time.perf_counter() - start


def least_times(folder, browser, address):
    """The two take turns, after a warm-up."""
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, ROWS)
    pl.DataFrame({"x": rng.normal(2 * y), "y": y}).write_csv(file := folder / "rows.csv")
    times = [
        [
            *in_the_app(browser, address, file),
            by_command(file),
            by_command(file, "--report", folder / "report.html"),
        ]
        for _ in range(REPEATS + 1)
    ]
    return np.min(times[1:], axis=0)


def main():
    command = [sys.executable, "-m", "maxwidth", "app", "--no-browser"]
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            rows, figures, report, plain, reported = least_times(
                Path(folder), browser, server.stdout.readline()
            )
        finally:
            server.terminate()
    pairs = {
        "From the button to the figures, against `maxwidth fit`": (figures, plain),
        "From the button to the report, against the same with `--report`": (report, reported),
        "The first, with the wait for a new tab to read the file": (rows + figures, plain),
        "The second, with that wait": (rows + report, reported),
    }
    print_table(
        ["100,000 rows", "Ratio", "App / command"],
        [(words, f"{app / peer:.2f}×", f"{app:.2f} / {peer:.2f} s") for words, (app, peer) in pairs.items()],
    )


if __name__ == "__main__":
    main()
