"""Runs the examples in the README and the docs, among stand-ins for the user's files."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from qa import perceive
from qa.cli import main
from tests.helpers import EXAMPLE, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"(?<!<!-- not run -->\n)^```(python|sh|console|json|prolog|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE
)


@pytest.fixture
def workplace(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    (tmp_path / "photos").mkdir()
    for name in ("room.jpg", "photos/room.json"):
        shutil.copy(EXAMPLE, name)  # a scene is known by its content, and stands in for a photo
    (tmp_path / "checklist.txt").write_text("Is there a lamp?\n")
    (tmp_path / "pairs.csv").write_text("image,question,answer\nroom,Is there a lamp?,yes\n")
    if request.node.callspec.id != "segmenters.md":
        return
    labels = np.repeat([[1] * 320 + [2] * 320], 480, axis=0).astype(np.uint8)
    Image.effect_mandelbrot((640, 480), (-2, -1, 1, 1), 20).save("room.jpg")
    Image.fromarray(labels).save("labels.png")
    Image.fromarray(labels.astype(np.uint16) * 1000).save("depth.png")
    np.save("scores.npy", np.eye(3)[labels])
    (tmp_path / "names.txt").write_text("background\ntable\nteapot\n")
    (tmp_path / "results.json").write_text(json.dumps([{"image_id": 139, "category_id": 62, "bbox": [9, 9, 99, 99]}]))
    (tmp_path / "instances_val.json").write_text(json.dumps({"categories": [{"id": 62, "name": "chair"}]}))


def output_of(command, capsys):
    capsys.readouterr()
    if command.startswith("mwqa"):
        assert main(shlex.split(command, comments=True)[1:]) == 0, command
        return capsys.readouterr().out
    piped = command.replace("mwqa", f"{shlex.quote(sys.executable)} -m qa")
    return subprocess.run(piped, shell=True, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_examples_run(page, workplace, capsys):
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), {})
        elif language == "sh":
            for command in code.splitlines():
                output_of(command, capsys)
        elif language == "console":
            for command, _, shown in (exchange.partition("\n") for exchange in re.split(r"(?m)^\$ ", code)[1:]):
                assert output_of(command, capsys) == shown
        elif language == "json":
            assert perceive(json.loads(code)).to_dict().keys() == json.loads(code).keys()
        else:
            examples = [{*path.read_text().splitlines()} for path in (ROOT / "examples").glob("*/*.*l")]
            assert any({*code.splitlines()} <= lines for lines in examples), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, section in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if section:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert section in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
