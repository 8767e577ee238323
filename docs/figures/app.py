"""Take the picture of the app that the README shows. It needs chromium on the PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

command = [sys.executable, "-m", "maxwidth", "app", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1040, "height": 800})
        page.set_default_timeout(120_000)
        page.goto(server.stdout.readline())
        page.get_by_text("Breast tumours").click()
        page.get_by_text("Get the result").click()
        page.locator("#report").wait_for()
        page.wait_for_function("() => document.getElementById('report').offsetHeight > 1000")
        top = page.evaluate("document.getElementById('questions').offsetTop") - 50
        clip = {"x": 0, "y": top, "width": 1040, "height": 1130}
        page.screenshot(path=Path(__file__).with_suffix(".png"), full_page=True, clip=clip)
    finally:
        server.terminate()
