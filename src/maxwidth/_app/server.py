"""The app's web server. It answers only the browser that has its token, and holds no data but each tab's files."""

import asyncio
import secrets
import socket
import tempfile
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from maxwidth._app.form import QUESTIONS
from maxwidth._app.tab import SLOTS, Tab
from maxwidth._base.errors import InputError

MOST_BYTES = 500_000_000
_MOST_TABS = 8
_ACTIONS = ("example", "preview", "run", "move", "check", "apply", "figures")
_EXAMPLES = ("cancer.csv", "follow_up.csv")
_OUTPUTS = ("report.html", "rule.json", "figures.zip", "calls.csv", "calls.xlsx")
_TOO_LARGE = f"That file is over {MOST_BYTES // 10**6} MB, which is the most that the app takes."
_TEMPLATES = Environment(
    loader=PackageLoader("maxwidth._app", "page"), autoescape=True, undefined=StrictUndefined
)


def serve(file: Path | None, port: int, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. Every tab begins with the `file`, which is read where it lies."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}. Leave out --port to get a free one."
        ) from None
    with listener, tempfile.TemporaryDirectory(prefix="maxwidth-app-", ignore_cleanup_errors=True) as folder:
        app = App(f"127.0.0.1:{listener.getsockname()[1]}", Path(folder), file)
        announce(app.address)
        if opens_browser:
            webbrowser.open(app.address)
        config = uvicorn.Config(
            app,
            log_level="error",
            lifespan="off",
            ws_max_size=2**22,
            timeout_graceful_shutdown=2,
            proxy_headers=False,
        )
        asyncio.run(uvicorn.Server(config).serve([listener]))


class App:
    def __init__(self, host: str, folder: Path, file: Path | None) -> None:
        self._host, self._folder, self._file = host, folder, file
        self._token = secrets.token_urlsafe(32)
        self._tabs: dict[str, Tab] = {}
        self.address = f"http://{host}/?token={self._token}"
        self._routes = Starlette(
            routes=[
                Route("/", self._page),
                WebSocketRoute("/socket", self._socket),
                Route("/tabs/{tab}/{slot}", self._upload, methods=["PUT"]),
                Route("/tabs/{tab}/out/{name}", self._download),
            ]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._is_ours(HTTPConnection(scope)):
            await self._routes(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).close()
        else:
            refusal = PlainTextResponse("Open the whole address that maxwidth printed when it started.", 403)
            await refusal(scope, receive, send)

    def _is_ours(self, connection: HTTPConnection) -> bool:
        """Another site can reach this port through the user's browser, but not with our Host, Origin and token."""
        headers, origin = connection.headers, f"http://{self._host}"
        # A browser names the Origin of every socket and upload, and of no plain visit.
        unnamed = origin if connection.scope.get("method") in ("GET", "HEAD") else None
        token = connection.query_params.get("token", "")
        return (
            headers.get("host") == self._host
            and headers.get("origin", unnamed) == origin
            and secrets.compare_digest(token.encode(), self._token.encode())
        )

    async def _page(self, _: Request) -> Response:
        nonce = secrets.token_urlsafe()
        questions = {
            name: one._asdict() | {"fields": [field._asdict() for field in one.fields]}
            for name, one in QUESTIONS.items()
        }
        setup = {"questions": list(questions.items()), "most_bytes": MOST_BYTES, "too_large": _TOO_LARGE}
        page = _TEMPLATES.get_template("index.html").render(nonce=nonce, setup=setup)
        allowed = f"script-src 'nonce-{nonce}'; connect-src 'self' ws://{self._host}; frame-src 'self'"
        return HTMLResponse(page, headers=_headers(allowed, framed_by="'none'"))

    async def _socket(self, socket: WebSocket) -> None:
        async def send(message: Mapping[str, Any]) -> None:
            with suppress(RuntimeError, WebSocketDisconnect):  # the tab has closed
                await socket.send_json(message)

        await socket.accept()
        if len(self._tabs) >= _MOST_TABS:
            await socket.close(
                reason=f"The app is open in {_MOST_TABS} tabs already. Close one, and reload this."
            )
            return
        name = secrets.token_hex(16)
        self._tabs[name] = tab = Tab(self._folder / name, send)
        try:
            tab.files |= {"data": self._file} if self._file else {}
            await tab.start()
            await send({"tab": name, "has_file": bool(self._file)})
            async for sent in socket.iter_json():
                await _act(tab, sent)
        finally:
            del self._tabs[name]
            await tab.close()

    async def _upload(self, request: Request) -> Response:
        tab, slot = self._tabs.get(request.path_params["tab"]), request.path_params["slot"]
        if tab is None or slot not in SLOTS:
            return PlainTextResponse("This tab has closed. Reload it.", 404)
        # The server passes on no more of a body than its stated length.
        if (
            "transfer-encoding" in request.headers
            or int(request.headers.get("content-length", 0)) > MOST_BYTES
        ):
            return PlainTextResponse(_TOO_LARGE, 413, {"connection": "close"})
        path = tab.place_for(slot, request.query_params.get("name", ""))
        try:
            with path.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
        except (ClientDisconnect, OSError) as error:
            path.unlink(missing_ok=True)
            return PlainTextResponse(f"The file could not be copied. {getattr(error, 'strerror', '')}", 400)
        tab.files[slot] = path
        return Response(status_code=204)

    async def _download(self, request: Request) -> Response:
        tab, name = self._tabs.get(request.path_params["tab"]), request.path_params["name"]
        if tab is None or name not in _OUTPUTS or not (path := tab.folder / "out" / name).is_file():
            return PlainTextResponse("That file is no longer here.", 404)
        return FileResponse(path, headers=_headers("script-src 'unsafe-inline'", framed_by="'self'"))


async def _act(tab: Tab, sent: Mapping[str, Any]) -> None:
    if sent["action"] == "cancel":
        await tab.stop()
        await tab.start()
        return
    if sent["action"] == "example" and sent["name"] in _EXAMPLES:
        tab.files["data"] = tab.place_for("data", sent["name"])
    elif sent["action"] == "example":
        return
    if sent["action"] in _ACTIONS:
        await tab.ask(sent)


def _headers(allowed: str, framed_by: str) -> dict[str, str]:
    """The browser itself then refuses to load anything from the network."""
    policy = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'"
    )
    return {
        "content-security-policy": f"{policy}; {allowed}; frame-ancestors {framed_by}",
        "referrer-policy": "same-origin",
        "x-content-type-options": "nosniff",
        "cache-control": "no-store",
    }
