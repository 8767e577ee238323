"""The lists that the project's own checks rest on still match the code."""

import re
from pathlib import Path

import mutations
from conftest import SLOW

ROOT = Path(__file__).parents[1]


def test_each_planted_fault_applies_exactly_once():
    for tests, faults in mutations.MUTATIONS.items():
        assert (ROOT / mutations.path_of(tests)).exists()
        for file, old, new, what in faults:
            code = (ROOT / "src" / "maxwidth" / file).read_text(encoding="utf-8")
            assert code.count(old) == 1, f"{what}: update its pattern in benchmarks/mutations.py"
            assert new != old, what


def test_each_name_in_the_list_of_slow_tests_is_one_file_or_one_test():
    names = []
    for path in (ROOT / "tests").rglob("test_*.py"):
        names.append(path.relative_to(ROOT).as_posix())
        names += re.findall(r"^def (test_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    assert [name for name in SLOW if names.count(name) != 1] == []


def test_each_test_for_the_lowest_versions_exists():
    for line in re.findall(r"^[^#\s]+", (ROOT / ".ci" / "lowest").read_text(encoding="utf-8"), re.MULTILINE):
        path, _, name = line.partition("::")
        assert (ROOT / path).exists(), line
        assert not name or f"def {name}(" in (ROOT / path).read_text(encoding="utf-8"), line
