"""`maxwidth app`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from maxwidth._base.errors import InputError, whole
from maxwidth._cli.flags import flag
from maxwidth._cli.output import tell

_NEEDED = ("starlette", "uvicorn", "websockets")


def app(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to begin with.")] = None,
    port: Annotated[int, flag("The port on 127.0.0.1. By default, any that is free.", None, "N")] = 0,
    no_browser: Annotated[bool, flag("Only print the address.", None, None, "--no-browser")] = False,
) -> None:
    """Do the job in your browser, with no commands. No row leaves this machine."""
    if not all(map(find_spec, _NEEDED)):
        raise InputError('The app needs a few more packages. Install them with: pip install "maxwidth[app]"')
    if file and not file.is_file():
        raise InputError(f"There is no file {file}.")
    from maxwidth._app.server import serve

    def announce(address: str) -> None:
        print(address, flush=True)
        tell(
            "maxwidth is open at that address. To close it, and delete its copies of your files, press Ctrl-C."
        )

    serve(file and file.absolute(), whole("--port", port, 0, 65535), not no_browser, announce)
