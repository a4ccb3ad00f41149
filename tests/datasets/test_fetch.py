import hashlib
import multiprocessing
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import contents

from itemfair import ItemfairError
from itemfair.datasets import gowalla
from itemfair.datasets.fetch import download
from itemfair.datasets.lastfm import DATASET
from itemfair.pipeline.folder import remove_partial_files

BODY = b"PK" + bytes(range(256)) * 40
REPLIES = {
    "whole": (200, BODY, len(BODY)),
    "cut off": (200, BODY[:100], len(BODY)),
    "short": (200, BODY[:100], 100),
    "altered": (200, BODY[::-1], len(BODY)),
    "page": (200, b"<html>Sign in</html>", 20),
    "unavailable": (503, b"", 0),
}
MEMBERS = {"train": b"1 0 \r\n0 2 1\r\n\r\n", "test": b"0 3\n", "empty": b""}
SERVED = REPLIES | {name: (200, body, len(body)) for name, body in MEMBERS.items()}


def source_at(port):
    digest = hashlib.sha256(BODY).hexdigest()
    return replace(DATASET, folder_url=f"http://127.0.0.1:{port}/", sha256=digest)


@pytest.fixture
def serve(monkeypatch):
    """Return a function that queues replies on a loopback server, and gives its source."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    queue = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = SERVED[queue.pop(0)]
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


def test_a_damaged_copy_is_replaced_by_one_that_others_can_read(serve, tmp_path):
    damaged = tmp_path / DATASET.archive
    damaged.write_bytes(BODY[:100])
    usual_mode = damaged.stat().st_mode
    download(serve("whole"), tmp_path)
    assert list(tmp_path.iterdir()) == [damaged]
    assert (damaged.read_bytes(), damaged.stat().st_mode) == (BODY, usual_mode)


def test_what_a_killed_download_leaves_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        arguments = source_at(silent.getsockname()[1]), tmp_path
        child = multiprocessing.get_context("spawn").Process(target=download, args=arguments)
        child.start()
        silent.settimeout(60)
        with silent.accept()[0]:
            child.kill()
            child.join()
    assert contents(tmp_path)
    remove_partial_files([tmp_path])
    assert not list(tmp_path.iterdir())


def test_a_bad_proxy_is_not_taken_for_a_bad_checksum(serve, tmp_path, monkeypatch):
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", "http://")
    with pytest.raises(ItemfairError, match=r"Could not download.*InvalidProxyURL"):
        download(serve(), tmp_path, retries=0)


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


def test_members_that_come_singly_are_packed_and_pinned_by_their_pairs(serve, tmp_path):
    def source(*replies):
        pinned = gowalla.DATASET.parse(b"0 1 2\n1 0", b"0 3\n1").fingerprint()
        url = serve(*replies).folder_url
        return replace(gowalla.DATASET, folder_url=url, fingerprint=pinned)

    for wrong in ("test", "train"), ("page", "test"), ("train", "empty"):
        with pytest.raises(ItemfairError, match=r"pinned records.*train.txt and \S+test.txt"):
            download(source(*wrong), tmp_path)
        assert not list(tmp_path.iterdir())
    archive = download(source("train", "test"), tmp_path)
    assert download(source(), tmp_path) == archive
    records = source().read([archive]).table.to_numpy().tolist()
    assert records == [[0, 1, 1], [0, 2, 1], [0, 3, 2], [1, 0, 1]]


def test_a_sole_member_is_pinned_by_its_bytes(serve, tmp_path):
    def source(*replies):
        served = serve(*replies)
        return replace(served, sha256=None, members=("one.rda",), member_sha256=served.sha256)

    with pytest.raises(ItemfairError, match=r"one.rda does not have the pinned SHA-256"):
        download(source("altered"), tmp_path, retries=0)
    archive = download(source("whole"), tmp_path)
    assert source().members_in([download(source(), tmp_path)]) == [BODY]
    archive.write_bytes(archive.read_bytes().replace(BODY, BODY[::-1]))
    assert source().members_in([download(source("whole"), tmp_path)]) == [BODY]


def test_a_link_to_a_damaged_copy_is_replaced_and_its_target_left(serve, tmp_path):
    (tmp_path / "shared").write_bytes(b"PK")
    (tmp_path / DATASET.archive).symlink_to("shared")
    assert download(serve("whole"), tmp_path).read_bytes() == BODY
    assert (tmp_path / "shared").read_bytes() == b"PK"
