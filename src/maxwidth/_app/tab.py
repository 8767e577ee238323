"""One open tab, as the server knows it: a folder of its own, the files in it, and the process that works on them."""

import asyncio
import json
import os
import re
import shutil
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

Send: TypeAlias = Callable[[Mapping[str, Any]], Awaitable[None]]

SLOTS = (
    "data",
    "rule",
    "saved",
    "second",
)  # the rows, a rule to check, a rule to apply, and the rows to apply it to
_LONGEST_REPLY = 2**27
# To start a process again takes about as long, so work that is no longer wanted gets this many seconds to end.
_PATIENCE = 2
_ENDED = "The work ended before it was done, perhaps for lack of memory. Try a smaller file."


class Tab:
    def __init__(self, folder: Path, send: Send) -> None:
        self.folder, self._send = folder, send
        self.files: dict[str, Path] = {}
        self._process: Process | None = None
        self._work: asyncio.Task[None] | None = None
        for part in (*SLOTS, "out", "scratch"):
            (folder / part).mkdir(parents=True)

    def place_for(self, slot: str, name: str) -> Path:
        """Where a new file goes, in the place of the last. A page's name for it is only a label, and never a path."""
        self.files.pop(slot, None)
        for old in (self.folder / slot).iterdir():
            old.unlink()
        label = re.sub(r"[^\w .,()+-]", "_", name).encode()[-150:].decode(errors="ignore").strip(" .-")
        return self.folder / slot / (label or "data")

    async def start(self) -> Process:
        if self._process is None:
            scratch = dict.fromkeys(("TMPDIR", "POLARS_TEMP_DIR"), str(self.folder / "scratch"))
            # With -P, no file in the working folder can pass for a module.
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "maxwidth._app.worker", str(self.folder)),
                stdin=PIPE,
                stdout=PIPE,
                env=os.environ | scratch,
                limit=_LONGEST_REPLY,
                start_new_session=True,  # so that Ctrl-C reaches only the server
            )
        return self._process

    async def ask(self, sent: Mapping[str, Any]) -> None:
        """Begin an action, once the last has ended. Its replies go to the page, each with the message's number."""
        if self._work and sent.get("of") is not None:  # it needs the result that the process holds
            self._work = asyncio.create_task(self._after(self._work, sent))
            return
        if self._work and (await asyncio.wait([self._work], timeout=_PATIENCE))[1]:
            await self.stop()
        self._work = asyncio.create_task(self._relay(sent))

    async def stop(self) -> None:
        work, process, self._work, self._process = self._work, self._process, None, None
        if work:
            work.cancel()
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def close(self) -> None:
        try:
            await self.stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    async def _after(self, earlier: "asyncio.Task[None]", sent: Mapping[str, Any]) -> None:
        await earlier
        await self._relay(sent)

    async def _relay(self, sent: Mapping[str, Any]) -> None:
        process, number = await self.start(), {"number": sent["number"]}
        assert process.stdin
        assert process.stdout
        process.stdin.write(json.dumps([sent, self.files], default=str).encode() + b"\n")
        while line := await process.stdout.readline():
            await self._send((reply := json.loads(line)) | number)
            if "done" in reply:
                return
        self._process = None
        await self._send({"stop": {"message": _ENDED, "buttons": []}, "done": True} | number)
