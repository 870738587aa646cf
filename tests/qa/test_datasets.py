"""`make data`, against small look-alikes of the official files, served on loopback."""

import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from qa.experiments.datasets import daquar
from qa.experiments.datasets.build import Sources, fill_data_folder
from worlds.errors import SetupError
from worlds.training import nyu


def write_look_alikes(folder):
    with h5py.File(folder / "nyu_depth_v2_labeled.mat", "w") as file:
        file["images"] = np.random.default_rng(0).integers(256, size=(2, 3, 640, 480), dtype=np.uint8)
        file["depths"] = np.full((2, 640, 480), 2.5, np.float32)
        file["labels"] = np.ones((2, 640, 480), np.uint16) + (np.arange(640) >= 500)[:, None]
        for key, texts in {"names": ["wall", "refridgerator"], "scenes": ["kitchen_0004", "living_room_0001b"]}.items():
            stored = [
                file.create_dataset(f"#refs#/{text}", data=np.array([[ord(c)] for c in text], np.uint16))
                for text in texts
            ]
            file.create_dataset(key, data=[[each.ref for each in stored]], dtype=h5py.ref_dtype)
    savemat(
        folder / "classMapping40.mat", {"mapClass": [2, 1], "className": np.array(["refridgerator", "wall"], object)}
    )
    savemat(folder / "splits.mat", {"trainNdxs": [[2]], "testNdxs": [[1]]})
    (folder / "camera_rotations_NYU.txt").write_text("1 0 0\n0 1 0\n0 0 1\n\n" * 2)
    (folder / "wordnet.zip").write_bytes(b"zip")
    for name in daquar.FILES.values():
        (folder / name).write_text("what is white in the image2 ?\nrefridgerator\n")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The sources, and the offsets asked for. The first transfer of the large file breaks off half way."""
    write_look_alikes(tmp_path)
    monkeypatch.setenv("MWQA_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    offsets = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            content = (tmp_path / self.path.lstrip("/")).read_bytes()[start:]
            self.send_response(206)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            large = "labeled" in self.path
            offsets.extend([start] * large)
            self.wfile.write(content[: len(content) // 2] if large and not start else content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        digest = sha256((tmp_path / "nyu_depth_v2_labeled.mat").read_bytes()).hexdigest()
        yield Sources(*[f"http://127.0.0.1:{server.server_port}/"] * 4, digest), offsets
        server.shutdown()


def test_a_download_with_other_content_is_not_converted(served, tmp_path):
    sources, _ = served
    with h5py.File(tmp_path / "nyu_depth_v2_labeled.mat", "r+") as file:
        file["depths"][0, 0, 0] = 9
    with pytest.raises(SetupError, match="again"):
        fill_data_folder(sources)
    with pytest.raises(SetupError, match="not the published file"):
        fill_data_folder(sources)
    assert not nyu.folder().exists()


def test_an_interrupted_download_resumes_and_fills_the_folder(served):
    sources, offsets = served
    with pytest.raises(SetupError, match="again"):
        fill_data_folder(sources)
    assert not nyu.available()
    fill_data_folder(sources)
    fill_data_folder(sources)
    assert len(offsets) == 2
    assert offsets[1] > 0

    (frame,) = nyu.frames("train")
    assert (frame.name, frame.room, frame.down.tolist()) == ("image2", "living_room", [0, 1, 0])
    assert Image.open(frame.photo).size == (640, 480)
    assert (frame.depth() == np.full((240, 320), 2.5)).all()
    assert frame.labels()[0, [499, 500]].tolist() == [1, 2]
    assert (nyu.folder() / "classes.tsv").read_text().splitlines()[2] == "2\trefridgerator\t1\trefridgerator"
    assert daquar.pairs("full", "train")[0].credit("refrigerator") == 1
