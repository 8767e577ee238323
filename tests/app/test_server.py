"""What the app's server refuses, and what it leaves behind. Each request goes to the server that these tests start."""

import http.client
import json
import os
import signal
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from websockets.sync.client import connect

from maxwidth._app.server import MOST_BYTES


def fetch(server, path="/", method="GET", body=None, headers=None, **query):
    """As the page would ask, but for the `headers` and `query`. One that is None is left out."""
    parts = urlsplit(server.address)
    query = {"token": parts.query.removeprefix("token=")} | query
    headers = {"Origin": f"http://{parts.netloc}"} | (headers or {})
    with closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request(method, f"{path}?{urlencode(given(query))}", body, given(headers))
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def given(values):
    return {name: value for name, value in values.items() if value is not None}


def open_socket(server):
    parts = urlsplit(server.address)
    return connect(f"ws://{parts.netloc}/socket?{parts.query}", origin=f"http://{parts.netloc}", proxy=None)


@pytest.fixture(scope="module")
def socket(server):
    with open_socket(server) as opened:
        yield opened


@pytest.fixture(scope="module")
def tab(socket):
    return f"/tabs/{json.loads(socket.recv(60))['tab']}"


STRANGERS = {
    "no token": {"token": None},
    "a wrong token": {"token": "é" * 43},
    "a wrong host": {"headers": {"Host": "wrong.invalid"}},
    "a wrong origin": {"headers": {"Origin": "http://wrong.invalid"}},
    "a sandbox": {"headers": {"Origin": "null"}},
}


def test_the_page_is_served_and_may_load_nothing(server):
    assert urlsplit(server.address).hostname == "127.0.0.1"
    response = fetch(server, headers={"Origin": None})
    assert response.status == 200
    assert "Find a cut-off" in response.text
    assert response.headers["content-security-policy"].startswith("default-src 'none';")


@pytest.mark.parametrize("stranger", STRANGERS)
def test_a_stranger_gets_no_page_and_no_file_and_leaves_none(server, tab, stranger):
    before = server.uploads()
    for path, method in ("/", "GET"), (f"{tab}/out/rule.json", "GET"), (f"{tab}/second", "PUT"):
        assert fetch(server, path, method, **STRANGERS[stranger]).status == 403
    assert server.uploads() == before


def test_an_upload_must_name_its_origin(server, tab):
    assert fetch(server, f"{tab}/second", "PUT", headers={"Origin": None}).status == 403


@pytest.mark.parametrize("stranger", [*STRANGERS, "no origin"])
def test_a_stranger_gets_no_socket(server, stranger):
    asked = dict(STRANGERS.get(stranger, {"headers": {"Origin": None}}))
    asked["headers"] = asked.get("headers", {}) | {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
    }
    assert fetch(server, "/socket", **asked).status == 403


def test_too_large_a_file_is_refused_before_any_of_it_is_sent(server, tab):
    for header in {"Content-Length": MOST_BYTES + 1}, {"Transfer-Encoding": "chunked"}:
        response = fetch(server, f"{tab}/data", "PUT", headers=header, name="large.csv")
        assert (response.status, response.text[:24]) == (413, "That file is over 500 MB")
    assert "data/large.csv" not in server.uploads()


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("../../study.csv", "study.csv"),
        ("C:\\folder\\study.csv", "study.csv"),
        ("..", "data"),
        ("a\0b.csv", "a_b.csv"),
        ("Mu\u0308ller's R&D [1].csv", "Mu\u0308ller's R&D [1].csv"),
    ],
)
def test_a_files_name_is_never_a_path(server, tab, name, kept):
    assert fetch(server, f"{tab}/data", "PUT", b"x\n1\n", name=name).status == 204
    assert server.uploads() == [f"data/{kept}"]


def test_only_a_tabs_own_outputs_are_served(server, tab):
    assert fetch(server, f"{tab}/data", "PUT", b"x\n1\n", name="study.csv").status == 204
    for path in f"{tab}/out/..%2Fdata%2Fstudy.csv", f"{tab}/out/study.csv", "/tabs/other/out/rule.json":
        assert fetch(server, path).status == 404
    assert fetch(server, f"{tab}/out", "PUT").status == 404


def test_closing_the_app_ends_its_work_and_deletes_the_uploads(server, socket, tab):
    """This one comes last."""
    assert fetch(server, f"{tab}/data", "PUT", b"x\n1\n", name="study.csv").status == 204
    socket.send(json.dumps({"action": "preview", "number": 1, "answers": []}))
    pid = server.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children")
    workers = children.read_text().split() if children.exists() else []
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(60) == 128 + signal.SIGTERM
    assert not list(server.folder.iterdir())
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)
