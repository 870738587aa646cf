import csv
import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from qa import ask
from qa.answering import scorer
from qa.answering.inference import subsets
from qa.answering.model import Model, open_model
from qa.experiments.datasets.daquar import Pair
from qa.experiments.generation.oracle import Oracle
from qa.experiments.generation.rooms import generated_room
from qa.experiments.recipes.rooms import room_lessons
from qa.training import custom
from qa.training.grounding import Search
from qa.training.pairs import read_pairs
from qa.training.trainer import Schedule, fitted, grounded
from worlds.errors import InputError


def test_the_parser_learns_from_answers_alone():
    lessons = room_lessons(48)

    def accuracy(model):
        asked = [(lesson.scene, example) for lesson in lessons[41:44] for example in lesson.examples]
        return np.mean([example.accepts(ask(room, example.question, model=model).value) for room, example in asked])

    trained = fitted(grounded(lessons[:40], Model(), Search(beam=12, parses=16)), Model(), Schedule(epochs=6))
    assert accuracy(trained) > accuracy(replace(trained, parser={})) + 0.2


def test_the_probabilities_of_all_lists_sum_to_one():
    random = np.random.default_rng(0)
    scores = scorer.PickScores(None, None, None, random.random((1, 5)), random.random((1, 3)), random.random((5, 3)))
    lists = [np.array([names]) for size in (1, 2, 3) for names in combinations(range(3), size)]
    chances = [scorer.set_probabilities(scores, np.array([0]), names, subsets(names.size), np) for names in lists]
    assert np.sum(chances) == pytest.approx(1)


def test_a_model_survives_saving(tmp_path):
    (model := open_model("default")).save(tmp_path / "copy")
    copy = Model.load(tmp_path / "copy")
    assert (copy.parser, copy.index, copy.calibration) == (model.parser, model.index, model.calibration)
    assert all((copy.scorers[-1][name] == array).all() for name, array in model.scorers[-1].items())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pairs.csv", 'image,question,answer\nimage1,"What, in image1?","cup, book"\n'),
        ("pairs.csv", "\ufeffAnswer;Photo;Question\r\ncup, book;image1;What, in image1?\r\n;;\r\n"),
        ("pairs.jsonl", '{"image": "image1", "question": "What, in image1?", "answer": ["cup", "book"]}\n\n'),
        ("pairs.txt", "What, in image1?\ncup, book\n"),
    ],
)
def test_every_format_gives_the_same_pairs(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_pairs(tmp_path / name) == [Pair("image1", "What, in image1?", "cup, book")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("pairs.csv", "image,question\na,b\n", "line 2 has no answer"),
        ("pairs.csv", "image,question,answer\na,What?,cup,book\n", "line 2: too many fields"),
        ("pairs.jsonl", "\n{oops\n", "line 2"),
        ("pairs.txt", "what is in image1 ?\n", "no answer"),
        ("pairs.csv", "", "no question-answer pairs"),
        ("pairs.csv", "image,question,answer\nmissing.jpg,What?,cup\n", "no photo or scene missing.jpg"),
    ],
)
def test_bad_pairs_name_their_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        custom.train(tmp_path / name, tmp_path / "model")


def test_training_learns_a_new_word_and_resumes(tmp_path, monkeypatch):
    rows = [("image", "question", "answer")]
    for seed in range(8):
        (room := generated_room(seed)).save(tmp_path / f"{seed}.json")
        oracle = Oracle(room)
        unique = [number for number in oracle.things if oracle.names.count(oracle.names[number]) == 1]
        for a, b in list(combinations(unique, 2))[:6]:
            if (verdict := oracle.related("left", a, b)) is not None:
                rows.append(
                    (
                        f"{seed}.json",
                        f"Is the {oracle.names[a]} larboard of the {oracle.names[b]}?",
                        "Yes" if verdict else "No",
                    )
                )
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)

    rounds = []

    def interrupted_once(*arguments):
        rounds.append(1)
        if len(rounds) == 2:
            raise KeyboardInterrupt
        return fitted(*arguments)

    monkeypatch.setattr(custom, "fitted", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        custom.train(tmp_path / "pairs.csv", tmp_path / "model", epochs=4)
    custom.train(tmp_path / "pairs.csv", tmp_path / "model", epochs=4)
    assert len(rounds) == 3
    assert [path.name for path in tmp_path.glob("model*")] == ["model"]

    example = json.loads((tmp_path / "0.json").read_text())
    assert ask(example, rows[1][1]).status == "not_understood"
    assert all(
        ask(tmp_path / image, q, model=tmp_path / "model").value == answer.lower() for image, q, answer in rows[1:]
    )
