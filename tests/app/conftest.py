import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest


class Server(NamedTuple):
    process: subprocess.Popen
    address: str
    folder: Path  # its folder for temporary files

    def uploads(self):
        """The files of all its tabs, as slot/name."""
        walked = os.walk(self.folder)  # which passes over a folder that has just gone
        return sorted(f"{Path(place).name}/{name}" for place, _, names in walked for name in names)

    def wait_until(self, condition):
        end = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < end, self.uploads()
            time.sleep(0.05)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The app, on a free port. It may print no traceback."""
    folder, log = tmp_path_factory.mktemp("app"), tmp_path_factory.mktemp("log") / "errors"
    command = [sys.executable, "-m", "maxwidth", "app", "--no-browser"]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            env=os.environ | {"TMPDIR": str(folder)},
        ) as process,
    ):
        try:
            yield Server(process, process.stdout.readline().strip(), folder)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text()
    assert not list(folder.iterdir())
