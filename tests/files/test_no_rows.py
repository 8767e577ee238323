"""Files in which no row has both a reading and a label."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "there are no rows under the header"),
        ("1,\n2,NA\n3,\n", "column 'y' holds no labels"),
        (",0\nNA,1\n,1\n", "every reading in column 'x' is missing"),
        ("1,\n,0\n2,\n,1\n", "every row with a reading in column 'x' lacks its label"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        "fit a.csv --feature x",
        "fit a.csv",
        "panel a.csv",
        "grade a.csv --feature x --order 0 --order 1",
        "certify a.csv --feature x --above 2",
        "certify a.csv --rule panel.json",
    ],
)
def test_the_message_says_what_is_lacking(cli, command, rows, cause):
    if "panel.json" in command:
        Path("good.csv").write_text("x,y\n" + "".join(f"{x % 7 + 9 * (x % 2)},{x % 2}\n" for x in range(80)))
        assert cli("panel good.csv --label y --save panel.json").status == 0
    Path("a.csv").write_text(f"x,y\n{rows}")
    assert f"no row has both a reading and a label: {cause}" in cli(f"{command} --label y").error
