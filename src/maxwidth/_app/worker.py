"""The process behind one tab. It reads a line of JSON for each action, and writes one for each reply."""

import json
import os
import shutil
import sys
import traceback
from pathlib import Path

import maxwidth as mw
from maxwidth._app.desk import Desk, Message
from maxwidth._app.form import QUESTIONS
from maxwidth._app.stops import stop_of
from maxwidth._base.errors import InputError

_UNEXPECTED = (
    "Something went wrong that should not have. The window in which the app was started has the details."
)


def main(folder: Path) -> None:
    replies, sys.stdout = sys.stdout, sys.stderr

    def tell(message: Message) -> None:
        print(json.dumps(message, default=str), file=replies, flush=True)

    desk = Desk(folder, tell)
    # While the user is still choosing a file, load what a first result would wait for.
    str(mw.fit([1, 2, 3, 4], [0, 0, 1, 1]))
    try:
        for line in sys.stdin:
            sent, paths = json.loads(line)
            files = {slot: Path(path) for slot, path in paths.items()}
            try:
                for reply in getattr(desk, sent["action"])(sent, files):
                    tell(reply)
            except (InputError, OSError) as error:
                tell({"stop": _stop(error, sent, files)})
            except Exception:
                traceback.print_exc()
                tell({"stop": {"message": _UNEXPECTED, "buttons": []}})
            tell({"done": True})
    finally:  # the server is gone, and may not have had the time
        shutil.rmtree(folder, ignore_errors=True)


def _stop(error: InputError | OSError, sent: Message, files: dict[str, Path]) -> Message:
    if isinstance(error, OSError):
        error = InputError(f"A file could not be read or written: {error.strerror or error}.")
    question = QUESTIONS.get(sent.get("question", ""))
    stop = stop_of(error, [one.name for one in question.fields] if question else [])
    for path in files.values():
        stop["message"] = stop["message"].replace(f"{path.parent}{os.sep}", "")
    return stop


if __name__ == "__main__":
    main(Path(sys.argv[1]))
