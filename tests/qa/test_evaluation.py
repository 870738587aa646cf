import csv
import json

import numpy as np
import pytest

from qa.cli import main
from qa.evaluation.statistics import calibration_error, paired_p_value, with_interval
from qa.experiments.tables import everyday, report, wups
from qa.pairs import DAQUAR, Pair
from tests.helpers import EXAMPLE, MEADOW, needs_data
from worlds.storage import data_folder


@needs_data
def test_wups_matches_the_benchmarks_own_script():
    with (data_folder() / "daquar" / "wups_reference.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 200
    for row in rows:
        pair = row["truth"], row["prediction"]
        ours = Pair("", "", pair[0], DAQUAR).credit(pair[1]), wups.wups(*pair, 0.9), wups.wups(*pair, 0)
        assert ours == pytest.approx([float(row[name]) for name in ("accuracy", "wups_0.9", "wups_0")], abs=1e-6)


def test_an_interval_counts_images_and_not_questions():
    hits = np.arange(400) % 2
    assert with_interval(hits, range(400)).startswith(("50.0 ± 4.", "50.0 ± 5."))
    assert with_interval(hits.repeat(9), np.arange(400).repeat(9)) == with_interval(hits, range(400))


def test_the_paired_test():
    assert paired_p_value([1] * 6, [0] * 6, list("abcdef")) == pytest.approx(2 / 2**6, abs=0.005)
    assert paired_p_value([1, 0], [0, 1], ["a", "b"]) == 1


def test_calibration_error():
    assert calibration_error([0.25] * 4 + [1.0] * 4, [1, 0, 0, 0, 1, 1, 0, 0]) == pytest.approx(0.25)


def test_without_data_generated_rooms_are_measured(tmp_path, monkeypatch):
    monkeypatch.setenv("MWQA_DATA", str(tmp_path / "absent"))
    monkeypatch.setattr(everyday, "ROOMS", 12)
    report.evaluate(tmp_path)
    written = (tmp_path / "report.md").read_text()
    assert "make data" in written
    assert float(written.split("**all**")[1].split()[1]) > 80


@pytest.mark.parametrize(
    ("pair", "answer", "credit"),
    [
        (Pair("", "", "The Cups, a night stand."), "night_stand, cup", 1),
        (Pair("", "", "cup, book"), "cup", 0),
        (Pair("", "", "two"), "2", 1),
        (Pair("", "", "1,234,567"), "1234567.0", 1),
        (Pair("", "", "1234567"), "1234568", 0),
        (Pair("", "", "none"), "nothing", 1),
        (Pair("", "", "none"), "", 0),
        (Pair("", "", "books", DAQUAR), "book", 0),
        (Pair("", "", "red", answers=("red",) * 8 + ("pink",) * 2), "pink", 2 / 3),
    ],
)
def test_when_two_answers_are_the_same(pair, answer, credit):
    assert pair.credit(answer) == pytest.approx(credit)


def test_eval_counts_a_declined_question_as_wrong(tmp_path, capsys):
    rows = [
        {"image": str(EXAMPLE), "question": "How many chairs?", "answer": 2, "set": "room", "kind": "count"},
        {"image": str(EXAMPLE), "question": "How many sofas?", "answer": 3, "set": "room", "kind": "count"},
        {"image": str(EXAMPLE), "question": "Is there a zorblat?", "answer": False, "set": "room", "kind": "is"},
        {"image": str(MEADOW), "question": "What eats grass?", "options": ["hawk", "grasshopper"], "answer": 1},
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert main(["eval", str(tmp_path / "pairs.jsonl")]) == 0
    cells = [line.split("|")[1:6] for line in capsys.readouterr().out.splitlines()[2:]]
    assert {name.strip(): [float(cell.split()[0]) for cell in row] for name, *row in cells} == {
        "**all**": [4, 50, 25, 25],
        "room": [3, 33.3, 33.3, 33.3],
        "room: count": [2, 50, 0, 50],
        "room: is": [1, 0, 100, 0],
    }
