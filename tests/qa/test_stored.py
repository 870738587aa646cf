"""What earlier releases wrote still opens."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from qa import ask, search
from qa.collection import indexing
from tests.helpers import EXAMPLE, ROOT

STORED = ROOT / "tests" / "stored"


def test_a_model_in_format_1():
    model = STORED / "model-1.safetensors"
    assert ask(EXAMPLE, "Is the sofa larboard of the table?", model=model).value == "no"
    assert ask(EXAMPLE, "What colour is the sofa?", model=model).probability == pytest.approx(0.95)


def test_an_index_in_format_1(tmp_path, monkeypatch):
    (tmp_path / ".mwqa").mkdir()
    with closing(sqlite3.connect(tmp_path / ".mwqa" / "index.sqlite")) as connection:
        connection.executescript((STORED / "index-1.sql").read_text())
    shutil.copy(EXAMPLE, tmp_path)
    shutil.copy(STORED / "scene-1.json", tmp_path)
    monkeypatch.setattr(indexing, "from_bytes", None)  # nothing is read again
    assert [hit.probability for hit in search(tmp_path, "a chair")] == pytest.approx([0.985], abs=0.01)
    assert [hit.probability for hit in search(tmp_path, "class(s1_2, table)")] == pytest.approx([0.07], abs=0.01)
