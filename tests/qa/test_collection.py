import csv
import json
import logging
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from qa import MultiworldError, ask, index, query, search
from qa.cli import main
from qa.collection import scanning
from qa.experiments.generation.rooms import blurred, generated_room
from tests.helpers import ROOT, scene, segment

DESK, ON_TOP = {"y": (0.5, 1.2)}, {"x": (0.2, 0.4), "y": (0.1, 0.5), "z": (2.2, 2.4)}


@pytest.fixture
def folder(tmp_path):
    scenes = {
        "lit.json": scene(
            segment("a", "desk", "brown", **DESK), segment("b", {"lamp": 0.8}, "red", **ON_TOP), room={"office": 1}
        ),
        "dark.json": scene(
            segment("a", {"desk": 0.9}, "brown"), segment("b", {"bag": 0.5}, "black", x=(4, 5)), room={"office": 1}
        ),
        "deep/bath.json": scene(
            segment("a", {"bathtub": 0.25}, "white"), segment("b", "bag", "black"), room={"bathroom": 1}
        ),
    }
    for name, content in scenes.items():
        content.save(tmp_path / "photos" / name)
    return tmp_path / "photos"


def test_linked_folders_are_searched_once_and_loops_end(folder):
    scene(segment("a", "bag")).save(folder.parent / "trip" / "far.json")
    scene(segment("a", "bag")).save(folder.parent / "private.json")
    links = {
        "away": "../trip",
        "also": "deep",
        "deep/up": "..",
        "above": "..",
        "../trip/back": "../photos",
        "lost": "x",
    }
    for link, target in links.items():
        (folder / link).symlink_to(target)
    found = {hit.image.removeprefix(f"{folder}/") for hit in search(folder, "a bag")}
    assert found == {"away/far.json", "deep/bath.json", "dark.json"}


def ranked(folder, question, **options):
    return [
        (hit.image.removeprefix(f"{folder}/"), round(hit.probability, 2)) for hit in search(folder, question, **options)
    ]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which images have a desk but no lamp?", [("dark.json", 0.9), ("lit.json", 0.2)]),
        ("bathrooms without a bathtub", [("deep/bath.json", 0.75)]),
        ("a lamp on a desk", [("lit.json", 0.8)]),
        ("Show me photos with a black bag", [("deep/bath.json", 1), ("dark.json", 0.5)]),
        ("pictures on a desk", []),
        ("Which images are not offices?", [("deep/bath.json", 1)]),
        ("class(X, lamp), on(X, _)", [("lit.json", 0.8)]),
        ("findall(X, class(X, _), [_])", [("deep/bath.json", 0.75), ("dark.json", 0.5), ("lit.json", 0.2)]),
    ],
)
def test_search(folder, question, expected):
    assert ranked(folder, question) == [(name, pytest.approx(chance, abs=0.011)) for name, chance in expected]


def test_search_in_the_best_world_and_with_rules(folder):
    assert ranked(folder, "a desk but no lamp", worlds=1) == [("dark.json", 1)]
    assert ranked(folder, "lit(_)", rules=ROOT / "examples" / "rules.pl") == [("lit.json", 0.8)]


@pytest.mark.parametrize(
    "goal",
    [
        "is_a(_, furniture), \\+ class(_, lamp)",
        "class(_T, table), restsOn(_X, _T), color(_X, _C), color(_T, _C)",
        "room(bathroom), most(_S, (thing(_X), size(_X, _S))), class(_X, bathtub)",
        "count(_X, class(_X, chair), 2)",
    ],
)
def test_search_agrees_with_query(goal, monkeypatch):
    monkeypatch.setattr(scanning, "PROBE", 1)
    monkeypatch.setattr(scanning, "BATCH", 4)
    scenes = [scene(image="empty"), *(blurred(generated_room(seed), seed) for seed in range(12))]
    scenes.append(scene(segment("s1", {"chair": 0.8}, copies={2: 0.25, 3: 0.1}), image="stack"))
    found = {hit.image: hit.probability for hit in search(scenes, goal)}
    assert found
    for each in scenes:
        assert found.get(each.image, 0) == pytest.approx(sum(s.probability for s in query(each, goal)), abs=0.03)


def test_totals(folder):
    total = ask(folder, "How many black bags?")
    assert total.distribution == pytest.approx({"1": 0.5, "2": 0.5})
    assert "counts twice" in total.note
    assert ask(folder, "How many photos have a desk?").distribution == pytest.approx({"2": 0.9, "1": 0.1}, abs=1e-3)
    assert ask(folder, "Which photos have a desk but no lamp?").value == str(folder / "dark.json")
    assert ask(folder, "Is there a lamp?").probability == pytest.approx(0.8, abs=1e-3)
    assert "--questions" in ask(folder, "What is on the desk?").reason


def test_a_search_is_never_made_of_words_that_were_not_understood(folder):
    with pytest.raises(MultiworldError, match="gazebo"):
        search(folder, "a desk without a gazebo")
    with pytest.raises(MultiworldError, match="cannot tell which is “armchair”"):
        search([scene(segment("a", "chair"))], "an armchair")
    with pytest.raises(MultiworldError, match="cannot recognise “lamp”"):
        search([scene(segment("a", "desk"), recall={"desk": 1})], "a desk but no lamp")


def test_indexing_is_incremental_and_skips_what_it_cannot_read(folder, caplog):
    (folder / "broken.jpg").write_bytes(b"not a photo")
    (folder / "notes.txt").write_text("no concern of ours")
    first = index(folder)
    assert (str(first), list(first.skipped)) == (
        "3 added, 0 changed, 0 removed, 0 unchanged, 1 skipped",
        ["broken.jpg"],
    )
    assert str(index(folder)) == "0 added, 0 changed, 0 removed, 3 unchanged, 1 skipped"

    scene(segment("a", "кошка")).save(folder / "dark.json")
    (folder / "lit.json").rename(folder / "moved.json")
    assert str(index(folder)) == "1 added, 1 changed, 1 removed, 1 unchanged, 1 skipped"
    with caplog.at_level(logging.WARNING):
        assert ranked(folder, "a desk or a кошка") == [("dark.json", 1), ("moved.json", 1)]
    assert "broken.jpg is not an image" in caplog.text


def test_a_killed_index_keeps_what_was_finished(tmp_path):
    for seed in range(400):
        blurred(generated_room(seed), seed).save(tmp_path / f"{seed}.json")

    def stored():
        try:
            with closing(sqlite3.connect(f"file:{tmp_path}/.mwqa/index.sqlite?mode=ro", uri=True)) as connection:
                return connection.execute("SELECT count(*) FROM files").fetchone()[0]
        except sqlite3.OperationalError:
            return 0

    with subprocess.Popen([sys.executable, "-m", "qa", "index", tmp_path], stderr=subprocess.DEVNULL) as indexing:
        while (finished := stored()) < 5 and indexing.poll() is None:
            time.sleep(0.002)
        indexing.kill()
    assert indexing.returncode == -signal.SIGKILL
    report = index(tmp_path)
    assert report.unchanged >= finished
    assert report.unchanged + report.added == len(search(tmp_path, "room(_)")) == 400


def test_a_damaged_index_and_an_empty_folder(tmp_path):
    with pytest.raises(MultiworldError, match="no photos"):
        search(tmp_path, "a lamp")
    (tmp_path / ".mwqa" / "index.sqlite").write_bytes(b"garbage" * 999)
    with pytest.raises(MultiworldError, match="delete it"):
        index(tmp_path)


def test_a_checklist(folder, tmp_path):
    (questions := tmp_path / "questions.txt").write_text("# safety\nIs there a desk?\n\n=cmd|calc\n")
    for name in ("out.csv", "out.jsonl"):
        assert main(["ask", str(folder), "--questions", str(questions), "-o", str(tmp_path / name)]) == 0
    with (tmp_path / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["value"] for row in rows[::2]] == ["yes", "no", "yes"]
    assert (rows[1]["question"], rows[1]["status"]) == ("'=cmd|calc", "not_understood")
    assert [json.loads(line)["value"] for line in (tmp_path / "out.jsonl").read_text().splitlines()[::2]] == [
        "yes",
        "no",
        "yes",
    ]
