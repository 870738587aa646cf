"""Failed downloads, against a look-alike of the hub on loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from worlds.errors import SetupError
from worlds.readers.hub import Download, model_file

REVISION = "a" * 40


def _running_within(seconds):
    deadline = time.monotonic() + seconds
    while not Download.running and time.monotonic() < deadline:
        time.sleep(0.01)
    return list(Download.running)


class Hub(BaseHTTPRequestHandler):
    """The file's name is the status to answer with."""

    patience = 0

    def do_HEAD(self):
        self.send_response(int(self.path.rpartition("/")[2]))
        for header in {"X-Repo-Commit": REVISION, "ETag": '"abc"', "Content-Length": "7"}.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        Hub.seen_while_waiting = [bar.total for bar in _running_within(Hub.patience)]
        self.wfile.write(b"weights")


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
        yield
        server.shutdown()


def test_offline_mode_is_named_and_what_is_downloaded_serves_in_it(monkeypatch):
    path = model_file("some/model", "200", REVISION)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert model_file("some/model", "200", REVISION) == path
    with pytest.raises(SetupError, match="HF_HUB_OFFLINE"):
        model_file("other/model", "200", REVISION)


@pytest.mark.parametrize(("status", "advice"), [("401", "HF_TOKEN"), ("403", "proxy"), ("404", "HF_ENDPOINT")])
def test_a_refusal_is_no_lost_connection(status, advice):
    with pytest.raises(SetupError, match=f"HTTP {status}.*{advice}"):
        model_file("some/model", status, REVISION)


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "hub").write_text("a file in its place")
    with pytest.raises(SetupError, match=r"cannot be written.*HF_HOME"):
        model_file("some/model", "200", REVISION)


def test_a_slow_download_shows_its_progress(monkeypatch):
    monkeypatch.setattr(Hub, "patience", 8)
    model_file("some/model", "200", REVISION)
    assert (Hub.seen_while_waiting, list(Download.running)) == ([7], [])
