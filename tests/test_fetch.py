import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from itemfair import ItemfairError
from itemfair.data.fetch import download
from itemfair.data.sources import SOURCES

BODY = b"PK" + bytes(range(256)) * 40
REPLIES = {
    "whole": (200, BODY, len(BODY)),
    "cut off": (200, BODY[:100], len(BODY)),
    "short": (200, BODY[:100], 100),
    "altered": (200, BODY[::-1], len(BODY)),
    "page": (200, b"<html>Sign in</html>", 20),
    "unavailable": (503, b"", 0),
}


def source_at(port):
    digest = hashlib.sha256(BODY).hexdigest()
    return replace(SOURCES["lastfm"], folder_url=f"http://127.0.0.1:{port}/", sha256=digest)


@pytest.fixture
def serve(monkeypatch):
    """Return a function that queues replies on a loopback server, and gives its source."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    queue = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = REPLIES[queue.pop(0)]
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield lambda *replies: queue.extend(replies) or source_at(server.server_port)
        server.shutdown()
    assert not queue


def test_downloads_once_with_progress(serve, tmp_path, capsys):
    source = serve("whole")
    assert download(source, tmp_path).read_bytes() == BODY
    assert "100%" in capsys.readouterr().err
    assert download(source, tmp_path).read_bytes() == BODY


def test_retries(serve, tmp_path):
    assert download(serve("unavailable", "cut off", "whole"), tmp_path).read_bytes() == BODY


@pytest.mark.parametrize("reply", list(REPLIES)[1:])
def test_a_bad_download_is_explained_and_leaves_nothing(serve, tmp_path, reply):
    cause = "Could not download" if reply in ("cut off", "unavailable") else "pinned SHA-256"
    with pytest.raises(ItemfairError, match=f"{cause}.*--data-dir.*--demo"):
        download(serve(reply), tmp_path, retries=0)
    assert not list(tmp_path.iterdir())


def test_no_network_says_what_to_download_and_where_to_put_it(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ItemfairError, match=r"Download \S+lastfm-2k.zip.*--data-dir.*--demo"):
            download(source_at(deaf.getsockname()[1]), tmp_path, retries=0)
