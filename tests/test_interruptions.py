"""An exception from a signal's handler comes out of a fit as it is, and leaves the library working."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import maxwidth as mw
from maxwidth._base import compiled
from maxwidth._base.threads import in_parts
from samples import normals


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
def test_hundreds_of_interruptions_each_come_out_as_they_were_raised():
    script = Path(__file__).with_name("interrupting.py")
    done = subprocess.run(
        [sys.executable, script, "every learner", "400", "0.05"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    found = json.loads(done.stdout)
    assert found["endings"] == {"KeyboardInterrupt": 200, "TimeoutError": 200}
    assert found["rule"]["cuts"] == [pytest.approx(0.5, abs=0.05)]


def test_no_kernel_returns_an_array():
    """Numba would run Python code to wrap it, and crash if a signal's handler raised there."""
    kernels = [
        node
        for path in Path(mw.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef) and "kernel" in map(ast.unparse, node.decorator_list)
    ]
    numbers = {"None", "int", "float", "bool", "Key", "tuple", "np"}
    assert len(kernels) > 30
    for node in kernels:
        assert {name.id for name in ast.walk(node.returns) if isinstance(name, ast.Name)} <= numbers, (
            node.name
        )


@pytest.mark.parametrize(
    "options", [{"method": "min-error", "max_cuts": 40}, {"margin": 0.01, "max_cuts": 20}]
)
def test_the_size_of_a_step_changes_no_rule(monkeypatch, options):
    x, y = normals(140_000)
    whole = mw.fit(x, y, **options)
    monkeypatch.setattr(compiled, "_WORK_PER_STEP", 5000)
    assert len(list(compiled.steps(1000, 40))) == 8
    assert mw.fit(x, y, **options) == whole


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(IndexError, match="out of bounds"):
        in_parts(lambda part: np.zeros(1)[part.stop], 10**6)
