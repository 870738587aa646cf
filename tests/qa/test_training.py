import csv
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch

from qa import ask, perceive, query
from qa.answering.model import Model, open_model
from qa.api import setting_of
from qa.experiments.generation.oracle import Oracle
from qa.experiments.generation.rooms import generated_room
from qa.pairs import Pair, read_pairs
from qa.training import custom, programs
from qa.training.derivations import derivations
from qa.training.executions import NOISE, Likelihood
from qa.training.programs import Case, Plan, train
from tests.helpers import scene, segment
from worlds.errors import InputError


@pytest.mark.parametrize("attached_to", ["Cup", "Box"])
def test_the_parser_learns_from_answers_alone(attached_to):
    question = "How many cups are left of a box behind a vase?"
    meant = (
        f"count(Cup, (is_a(Cup, cup), is_a(Box, box), is_a(V, vase), toLeftOf(Cup, Box), behind({attached_to}, V)), N)"
    )

    def case(seed):
        places = np.random.default_rng(seed).uniform((-1, 2), (1, 5), (8, 2))
        things = zip(["cup"] * 5 + ["box", "box", "vase"], places.tolist(), strict=True)
        room = scene(
            *(segment(f"s{n}", kind, x=(x, x + 0.1), z=(z, z + 0.1)) for n, (kind, (x, z)) in enumerate(things))
        )
        return Case(room, question, str(query(room, meant)[0].bindings["N"]))

    model = train("rooms", [case(seed) for seed in range(20)], plan=Plan(rounds=1, parses=8, new_words=False))
    unseen = [case(seed) for seed in range(20, 35)]
    assert [ask(each.situation, question, model=model).value for each in unseen] == [each.answer for each in unseen]


def two_cups(large, small):
    return scene(
        segment("a", {"cup": 0.8}, large, x=(0, 2), y=(0, 2)), segment("b", "cup", small, x=(3, 3.1), y=(1, 1.1))
    )


def test_hints_learn_which_solution_is_meant_and_can_only_divide():
    question, start = (
        "What colour is the cup?",
        replace(model := open_model(None), weights={k: w for k, w in model.weights.items() if "hint" not in k}),
    )
    cases = [Case(two_cups(*colors), question, colors[0]) for colors in (("red", "blue"), ("white", "black")) * 8]
    assert ask(two_cups("pink", "green"), question, model=start).distribution["pink"] == pytest.approx(0.4)
    model = train("rooms", cases, start=start, plan=Plan(rounds=1))
    assert 0.75 < ask(two_cups("pink", "green"), question, model=model).distribution["pink"] <= 0.8


def test_training_maximises_the_probability_that_answering_gives():
    case = Case(two_cups({"red": 0.7, "blue": 0.3}, "blue"), "What colour is the cup?", "red")
    found = derivations(case, setting_of(case.situation), 1)[:1]
    weights = {name: 0.3 * np.sin(n) for n, name in enumerate(sorted(set().union(*found[0].hints.features().values())))}
    likelihood = Likelihood({case: found}, list(weights), [])(
        torch.tensor(list(weights.values())), torch.zeros(0).double()
    )
    model = replace(default := open_model(None), weights=default.weights | weights)
    assert likelihood.exp() - NOISE == pytest.approx(
        ask(case.situation, case.question, model=model).distribution["red"], abs=1e-4
    )


def test_a_model_survives_saving(tmp_path):
    (model := Model({"a": 0.5}, {"larboard": "left"}, {"b": 0.1}, "mine", paper=True)).save(tmp_path / "copy")
    assert vars(Model.load(tmp_path / "copy")) == vars(model)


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
    assert [replace(pair, set="") for pair in read_pairs(tmp_path / name)] == [
        Pair("image1", "What, in image1?", "cup, book")
    ]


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


def larboard_rows(seeds, folder):
    for seed in seeds:
        (room := generated_room(seed)).save(folder / f"{seed}.json")
        oracle = Oracle(room)
        unique = [number for number in oracle.things if oracle.names.count(oracle.names[number]) == 1]
        for a, b in list(combinations(unique, 2))[:6]:
            if (verdict := oracle.related("left", a, b)) is not None:
                yield (
                    f"{seed}.json",
                    f"Is the {oracle.names[a]} larboard of the {oracle.names[b]}?",
                    "Yes" if verdict else "No",
                )


def test_training_learns_a_new_word_and_resumes(tmp_path, monkeypatch):
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("image", "question", "answer"), *larboard_rows(range(8), tmp_path)])
    rounds, fitted = [], programs._fitted

    def interrupted_once(*arguments):
        rounds.append(1)
        if len(rounds) == 2:
            raise KeyboardInterrupt
        return fitted(*arguments)

    monkeypatch.setattr(programs, "_fitted", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        custom.train(tmp_path / "pairs.csv", tmp_path / "model", epochs=4)
    custom.train(tmp_path / "pairs.csv", tmp_path / "model", epochs=4)
    assert len(rounds) == 3
    assert [path.name for path in tmp_path.glob("model*")] == ["model"]

    unseen = list(larboard_rows(range(100, 106), tmp_path))
    assert {answer for *_, answer in unseen} == {"Yes", "No"}
    assert ask(tmp_path / unseen[0][0], unseen[0][1]).status == "not_understood"
    assert [ask(tmp_path / image, q, model=tmp_path / "model").value for image, q, _ in unseen] == [
        a.lower() for *_, a in unseen
    ]
    room = scene(segment("a", "lamp"), segment("b", "lamp", x=(1.1, 1.4)), segment("c", "bed", x=(1.5, 3)))
    assert ask(room, "How many lamps are larboard of the bed?", model=tmp_path / "model").value == "2"


def test_words_are_learned_in_a_food_web_too():
    links = [("fox", "hare"), ("hare", "clover"), ("owl", "vole"), ("vole", "barley")]
    cases = [Case(perceive(links), f"What snaffles the {eaten}?", eater) for eater, eaten in links]
    model = train("foodwebs", cases, start=open_model("foodwebs", setting_of(links).domain), plan=Plan(rounds=1))
    assert ask([("pike", "roach"), ("roach", "algae")], "Does the roach snaffles the pike?", model=model).value == "no"
    assert ask([("pike", "roach"), ("roach", "algae")], "What snaffles the algae?", model=model).value == "roach"
