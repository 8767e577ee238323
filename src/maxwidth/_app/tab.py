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

# The rows, a rule to check, a rule to apply, and the rows to apply it to.
SLOTS = ("data", "rule", "saved", "second")
_LONGEST_REPLY = 2**27
# To start a process again takes about as long, so work that is no longer wanted gets this many seconds to end.
_PATIENCE = 2
_ENDED = "The work ended before it was done, perhaps for lack of memory. Try a smaller file."
_GAVE_WAY = "This was stopped along with other work. Try it again."


class Tab:
    def __init__(self, folder: Path, send: Send) -> None:
        self.folder, self._send = folder, send
        self.files: dict[str, Path] = {}
        self._process: Process | None = None
        self._work: asyncio.Task[None] | None = None
        self._unanswered: set[int] = set()
        for part in (*SLOTS, "out", "scratch"):
            (folder / part).mkdir(parents=True)

    def place_for(self, slot: str, name: str) -> Path:
        """Where a new file goes, in the place of the last. A page's name for it is only a label, and never a path."""
        self.files.pop(slot, None)
        for old in (self.folder / slot).iterdir():
            old.unlink()
        # The printed command names the file, so only what some system forbids in a name is changed.
        label = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1])
        label = label.encode(errors="replace")[-255:].decode(errors="ignore").rstrip(" .").lstrip("-")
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
            work = self._after(self._work, sent)
        else:
            if self._work and (await asyncio.wait([self._work], timeout=_PATIENCE))[1]:
                await self.stop()
            work = self._relay(sent)
        self._unanswered.add(sent["number"])
        self._work = asyncio.create_task(work)

    async def stop(self) -> None:
        work, process, self._work, self._process = self._work, self._process, None, None
        if work:
            work.cancel()
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        while self._unanswered:
            await self._give_up(self._unanswered.pop(), _GAVE_WAY)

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
                break
        else:
            self._process = None
            await self._give_up(sent["number"], _ENDED)
        self._unanswered.discard(sent["number"])

    async def _give_up(self, number: int, message: str) -> None:
        await self._send({"stop": {"message": message}, "done": True, "number": number})
