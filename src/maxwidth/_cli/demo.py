"""`maxwidth demo`: a first fit that needs no file, on data that scikit-learn ships."""

from pathlib import Path
from typing import Annotated

import maxwidth as mw
from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.output import show, tell
from maxwidth._files.examples import breast_cancer
from maxwidth._files.writing.saving import replacing


def demo(
    write: Annotated[Path | None, flags.flag("Also write the data, to try fit on.", None, "FILE.csv")] = None,
    as_json: flags.Json = False,
) -> None:
    """Learn a cut-off from the Wisconsin breast-cancer data that scikit-learn ships."""
    tell(
        "Wisconsin breast-cancer data (Wolberg, Street and Mangasarian). A first run compiles for a few seconds.\n"
    )
    frame = breast_cancer()
    if write:
        content = frame.write_csv().encode()
        if write.is_file() and (write.stat().st_size != len(content) or write.read_bytes() != content):
            raise InputError(
                f"{write} exists already, and would be overwritten. Choose another name, or delete it."
            )
        with replacing(write) as file:
            file.write(content)
    show(mw.fit(frame["worst_perimeter"], frame["diagnosis"], pos_label="malignant"), as_json)
    tell(
        f"\nThe same from a file{'' if write else ', after maxwidth demo --write cancer.csv'}:\n"
        f"  maxwidth fit {write or 'cancer.csv'} --label diagnosis --positive malignant --feature worst_perimeter"
    )
