"""What earlier releases wrote still opens."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from qa import ask, perceive, search
from qa.collection import indexing
from tests.helpers import EXAMPLE, MEADOW, ROOT

STORED = ROOT / "tests" / "stored"


def test_a_model_in_format_1():
    model = STORED / "model-1.safetensors"
    assert ask(EXAMPLE, "Is the sofa larboard of the table?", model=model).value == "no"
    assert ask(EXAMPLE, "What colour is the sofa?", model=model).probability == pytest.approx(0.95, abs=0.01)


def test_a_domains_model_in_format_1():
    fruit = ROOT / "examples" / "fruit"
    answer = ask(fruit / "today.json", "Is the mango ripe?", domain=fruit, model=STORED / "fruit-model-1.safetensors")
    assert (answer.value, answer.probability > 0.95) == ("yes", True)


def test_a_food_web_in_format_1():
    assert perceive(STORED / "web-1.json").links == perceive(MEADOW).links


def test_an_index_in_format_1(tmp_path, monkeypatch):
    """Its photos are not perceived again. Its scene files are read again, for what format 1 dropped from them."""
    (tmp_path / ".mwqa").mkdir()
    with closing(sqlite3.connect(tmp_path / ".mwqa" / "index.sqlite")) as connection:
        connection.executescript((STORED / "index-1.sql").read_text())
        connection.execute("UPDATE files SET path = CAST(replace(path, 'living_room.json', 'room.jpg') AS BLOB)")
        connection.commit()
    shutil.copy(EXAMPLE, tmp_path / "room.jpg")
    shutil.copy(STORED / "scene-1.json", tmp_path)
    read, from_bytes = [], indexing.from_bytes
    monkeypatch.setattr(
        indexing, "from_bytes", lambda content, path, domain: read.append(path) or from_bytes(content, path, domain)
    )
    assert [hit.probability for hit in search(tmp_path, "a chair")] == pytest.approx([0.985], abs=0.01)
    assert [hit.probability for hit in search(tmp_path, "a green sofa")] == pytest.approx([0.855], abs=0.01)
    assert [hit.probability for hit in search(tmp_path, "class(s1_2, table)")] == pytest.approx([0.07], abs=0.01)
    assert read == ["scene-1.json"]
