"""The entry point of the `maxwidth` program. It sets up signals before any slow import, so Ctrl-C works at once."""

import gc
import os
import signal
import sys


def main() -> None:
    # Leaving by an exception lets a half-written file be removed.
    for ending in (signal.SIGTERM, *(() if sys.platform == "win32" else (signal.SIGHUP,))):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        gc.disable()  # importing makes very many objects, and no garbage
        from maxwidth._cli.command import CutShort
        from maxwidth._cli.main import run

        gc.freeze()
        gc.enable()
        if sys.platform != "win32":  # Polars' handler would resume a wait for standard input
            signal.siginterrupt(signal.SIGINT, True)
        try:
            status, cut_short = run(sys.argv[1:]), False
        except CutShort:
            status, cut_short = 0, True
    except KeyboardInterrupt:
        status, cut_short = 128 + signal.SIGINT, True
    if isinstance(status, int) and (status or cut_short):
        # A query that was cut short runs on in Polars' threads, and they abort a Python that is shutting down.
        os._exit(status)
    gc.freeze()  # so that Python does not search for garbage on its way out
    sys.exit(status)


if __name__ == "__main__":
    main()
