import shutil
import subprocess
import sys

import httpx
import pytest
from PIL import Image

from qa import perceive
from tests.helpers import EXAMPLE


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    photos = tmp_path_factory.mktemp("served") / "photos"
    photos.mkdir()
    shutil.copy(EXAMPLE, photos / "living room's.json")
    perceive(EXAMPLE).replace(image=".private.png", room={"office": 1}).save(photos / "office.json")
    for path in (photos / ".private.png", photos.parent / "outside.png"):
        Image.new("RGB", (64, 48), "red").save(path)
    (photos / "torn.jpg").write_bytes(b"no photo")
    return photos


@pytest.fixture(scope="package")
def address(folder):
    command = [sys.executable, "-m", "qa", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("Serving")).split()[-1]
        finally:
            server.terminate()


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=90, trust_env=False) as opened:
        yield opened
