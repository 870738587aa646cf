"""English questions, through the shipped models."""

import pytest

from qa import MultiworldError, ask, perceive
from qa.experiments.datasets import daquar
from tests.contract import assert_faithful
from tests.helpers import EXAMPLE, needs_data, scene, segment
from worlds.training import nyu


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is on the table?", "book, lamp"),
        ("what's under the tabel", "box"),
        ("What is the pillow on?", "sofa"),
        ("What is on the lamp?", "nothing"),
        ("Could you please tell me what is under the table?", "box"),
        ("Where is the lamp?", "on the table"),
        ("HOW MANY CHAIRS ARE THERE", "2"),
        ("How many pianos?", "0"),
        ("How many blue chairs?", "1"),
        ("How many non-green chairs are there?", "2"),
        ("Are there any non-black chairs?", "yes"),
        ("Is there a non-green sofa?", "no"),
        ("How many chairs have no pillow on them?", "2"),
        ("What colour is the left chair?", "black"),
        ("List everything on the table", "book, lamp"),
        ("Isn't the sofa green?", "yes"),
        ("How many things to sit on are there?", "3"),
        ("What colour is the sofa?", "green"),
        ("What color is the chair to the left of the table?", "black"),
        ("Is there a green sofa?", "yes"),
        ("Is there a green chair?", "no"),
        ("Is there a sofa that is not green?", "no"),
        ("Are all the chairs black?", "no"),
        ("Is there a lamp but no bed?", "yes"),
        ("Is there a lamp and a piano?", "no"),
        ("Is there a lamp or a piano?", "yes"),
        ("Is the lamp on the table?", "yes"),
        ("Is the table on the lamp?", "no"),
        ("Is the lamp left or right of the book?", "left"),
        ("Is the book red or blue?", "red"),
        ("Are there more chairs than sofas?", "yes"),
        ("Are there more than two chairs?", "no"),
        ("Which is bigger, the lamp or the table?", "table"),
        ("What is the largest object?", "sofa"),
        ("What is the leftmost object?", "chair"),
        ("Which room is this?", "living_room"),
        ("Is this a kitchen?", "no"),
    ],
)
def test_the_answer_is_right_and_solves_its_query(question, value):
    answer = ask(EXAMPLE, question)
    assert (answer.status, answer.value) == ("answered", value)
    assert next(iter(answer.distribution.items())) == (value, answer.probability)
    assert_faithful(EXAMPLE, answer)


def test_the_objects_behind_an_answer():
    assert {found.id for found in ask(EXAMPLE, "How many chairs are there?").objects} == {"s4", "s5"}
    assert [found.id for found in ask(EXAMPLE, "What colour is the sofa?").objects] == ["s6"]
    assert ask(EXAMPLE, "Is there a piano?").objects == []


def test_the_probability_follows_the_worlds():
    doubtful = scene(segment("s1", {"chair": 0.7, "stool": 0.3}), segment("s2", {"chair": 0.6}))
    assert ask(doubtful, "How many chairs?").distribution == pytest.approx({"1": 0.46, "2": 0.42, "0": 0.12})
    assert ask(doubtful, "How many chairs?", worlds=1).distribution == pytest.approx({"2": 1})
    assert ask(doubtful, "Is there a chair?", model="paper").probability == pytest.approx(0.88)


def test_a_mention_is_no_evidence_and_a_presupposition_is():
    room = scene(segment("s1", {"lamp": 0.6}, {"red": 0.7, "blue": 0.3}), segment("s2", {"bed": 0.3}))
    assert ask(room, "Is there a lamp?").probability == pytest.approx(0.6)
    assert ask(room, "How many beds?").distribution == pytest.approx({"0": 0.7, "1": 0.3})
    assert ask(room, "What colour is the lamp?").distribution == pytest.approx({"red": 0.7, "blue": 0.3})


def test_a_list_comes_whole():
    names = [f"part{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    parts = (segment(name, name, x=(0.4, 0.6), y=(0.8, 1), z=(2.4, 2.6)) for name in names)
    assert ask(scene(segment("t", "table", y=(1, 2)), *parts), "List everything on the table").value == ", ".join(names)


@pytest.mark.parametrize(
    ("question", "status", "named"),
    [
        ("What colour is the piano?", "not_seen", "piano"),
        ("What is on the bed?", "not_seen", "bed"),
        ("What is on the green table?", "not_seen", "green table"),
        ("What colour is the thing on the lamp?", "not_seen", "on the lamp"),
        ("Is there a gazebo?", "not_understood", "gazebo"),
        ("What brand is it?", "not_understood", "brand"),
        ("Is the table wooden?", "not_understood", "wooden"),
        ("Is the lamp on?", "not_understood", "on"),
        ("What does the picture on the wall say?", "not_understood", "say"),
        ("'), halt, shell('ls", "not_understood", "halt"),
    ],
)
def test_declining(question, status, named):
    answer = ask(EXAMPLE, question)
    assert (answer.status, answer.value, answer.objects) == (status, None, [])
    assert named in answer.reason


def test_no_is_never_said_of_what_the_segmenter_cannot_find():
    seen = scene(segment("s1", "table"), recall={"table": 0.9, "lamp": 0.8, "stapler": 0.0})
    assert ask(seen, "Is there a lamp?").value == "no"
    assert {ask(seen, question).status for question in ("Is there a stapler?", "How many beds?")} == {"not_understood"}


def test_a_scene_brings_its_own_names():
    own = scene(
        segment("a", "Couch", "grey", y=(0.5, 1.2)),
        segment("b", "кошка", x=(0.2, 0.4), y=(0.2, 0.5), z=(2.2, 2.4)),
        segment("c", "traffic light", x=(3, 4)),
    )
    asked = {
        "What is on the sofa?": "кошка",
        "Is there a кошка on the couch?": "yes",
        "How many traffic lights?": "1",
        "Is there any gray furniture?": "yes",
    }
    assert {question: ask(own, question).value for question in asked} == asked


def test_options():
    answer = ask(EXAMPLE, "What is the pillow on?", options=["a Table", "the couch"])
    assert answer.value == "the couch"
    assert sum(answer.distribution.values()) == pytest.approx(1)
    assert ask(EXAMPLE, "What colour is the sofa?", options=["pink", "red"]).value is None


@pytest.mark.parametrize(
    ("question", "status"), [("Is there a bed?", "answered"), ("What colour is the bed?", "not_seen")]
)
def test_an_empty_scene(question, status):
    assert ask(scene(), question).status == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"question": "  ? "}, "empty"),
        ({"question": "chair " * 500}, "limit"),
        ({"question": None}, "must be text"),
        ({"image": "missing.jpg"}, "No such file"),
        ({"image": 7}, "Expected a photo"),
        ({"model": "missing"}, "no model missing"),
        ({"model": EXAMPLE}, "not a multiworld-qa model"),
        ({"options": "yes"}, "options"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(MultiworldError, match=cause):
        ask(**{"image": EXAMPLE, "question": "Is there a bed?"} | arguments)


@needs_data
def test_answers_about_photos_solve_their_queries():
    pairs = daquar.pairs("full", "train")
    for frame in [frame for frame in nyu.frames("train") if frame.held_out][::50]:
        seen = perceive(frame.photo)
        assert ask(frame.photo, "Is there a wall or a floor?").value == "yes"
        for answer in (ask(seen, pair.question) for pair in pairs if pair.image == frame.name):
            assert sum(answer.distribution.values()) <= 1 + 1e-6
            if answer.status == "answered":
                assert_faithful(seen, answer)


def test_a_superlative_ranks_only_what_the_question_picks_out():
    assert ask(EXAMPLE, "What is the largest object to the left of the table?").value == "chair"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Is the table a lamp?", "no"),
        ("Is the sofa furniture?", "yes"),
        ("Is the book on the table a lamp?", "no"),
        ("Does the table have a lamp?", "yes"),
        ("Are the lamp and the pillow on the sofa?", "no"),
        ("Does the table have one lamp on it?", "yes"),
        ("Is every pillow on the sofa a pillow?", "yes"),
        ("Are there more lamps on the table than on the sofa?", "yes"),
        ("Which has more pillows, the table or the sofa?", "sofa"),
        ("Is the sofa the only thing under the table?", "no"),
    ],
)
def test_what_is_said_of_what(question, value):
    assert ask(EXAMPLE, question).value == value


def test_none_of_the_above():
    assert ask(EXAMPLE, "How many chairs are there?", options=["5", "None of the above"]).value == "None of the above"


def test_half_a_character_is_refused():
    with pytest.raises(MultiworldError, match="not valid Unicode"):
        ask(EXAMPLE, "Is there a \ud83d lamp?")
