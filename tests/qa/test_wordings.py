"""Harder wordings, on situations with no doubt in them: the answer is right, or the question is declined."""

import pytest

from qa import ask, perceive, query
from qa.answering.declining import ambiguous
from qa.answering.model import Model
from qa.language.readings import Goal, Reading
from qa.training.programs import Case, Plan, train
from tests.helpers import ROOT, scene, segment

GEOGRAPHY = ROOT / "examples" / "geography"
ATLAS = GEOGRAPHY / "invented.json"


def on_the_desk(name, kind, color, left, tall):
    return segment(name, kind, color, x=(left, left + 0.2), y=(0.5 - tall, 0.5), z=(2.4, 2.6))


OFFICE = scene(
    segment("desk", "desk", "brown", x=(0, 2), y=(0.5, 1.3)),
    on_the_desk("m1", "cup", "red", 0.1, 0.1),
    on_the_desk("m2", "cup", "red", 0.5, 0.12),
    on_the_desk("m3", "cup", "white", 0.9, 0.14),
    on_the_desk("l1", "lamp", "white", 1.3, 0.5),
    on_the_desk("v1", "vase", "blue", 1.7, 0.3),
    segment("l2", "lamp", "black", x=(-1, -0.7), y=(-0.4, 1.3)),
    segment("c1", "chair", "blue", x=(2.6, 3.1), y=(0.3, 1.3)),
)
HEATH = [
    *[("hare", "heather"), ("grouse", "heather"), ("vole", "grass"), ("hare", "grass"), ("stoat", "vole")],
    *[("stoat", "hare"), ("eagle", "hare"), ("eagle", "grouse"), ("eagle", "stoat"), ("adder", "vole")],
]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many kinds of object are on the desk?", "3"),
        ("How many colours are there on the desk?", "3"),
        ("Are the cups mostly red?", "yes"),
        ("Are the cups mainly white?", "no"),
        ("Are all the cups except one red?", "yes"),
        ("How many things on the desk are neither red nor blue?", "2"),
        ("What is on the desk apart from the cups?", "lamp, vase"),
        ("The vase is blue. What else is blue?", "chair"),
        ("What colour is the floor lamp?", "black"),
        ("What colour is the desk lamp?", "white"),
        ("Is the vase the tallest thing on the desk?", "no"),
        ("What is the second tallest thing on the desk?", "vase"),
        ("Is the vase the only blue thing?", "no"),
        ("Is the chair at least as tall as the desk?", "yes"),
        ("How many more cups than lamps are there?", "1"),
        ("Is the number of cups equal to the number of lamps?", "no"),
        ("Are the vase and the chair the same colour?", "yes"),
        ("Which piece of furniture has the most things on it?", "desk"),
        ("There is a vase on the desk; what is its colour?", "blue"),
        ("Is one of the cups white?", "yes"),
        ("Are there between two and four cups?", "yes"),
        ("Are there four or five cups?", "no"),
        ("Are there three times as many cups as vases?", "yes"),
        ("Are there twice as many cups as lamps?", "no"),
        ("Is there one more cup than there are lamps?", "yes"),
        ("Are there more red cups than white ones?", "yes"),
        ("Is the vase a different colour than the chair?", "no"),
        ("What is the most common object on the desk?", "cup"),
        ("What is the most common colour of the cups?", "red"),
        ("How many things are on the desk and the chair?", "5"),
        ("Is the thing on the far right a chair?", "yes"),
        ("What is between two cups?", "cup"),
        ("What colour is the office chair?", "blue"),
        ("Is there a side table?", "no"),
        ("Is the desk empty?", "no"),
        ("How many empty blue chairs are there?", "1"),
        ("What colour is the bare chair?", "blue"),
        ("Is either of the lamps on the desk?", "yes"),
        ("How many things are there without the cups?", "5"),
        ("What is between the floor lamp and the chair?", "cup, desk, lamp, vase"),
    ],
)
def test_about_a_room(question, value):
    assert ask(OFFICE, question).value == value


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Which animals feed directly on heather?", "grouse, hare"),
        ("What is eaten by at least two others?", "grass, hare, heather, vole"),
        ("Which of the eagle's prey eats neither grass nor voles?", "grouse"),
        ("Who else eats voles besides the stoat?", "adder"),
        ("What do the stoat and the eagle both eat?", "hare"),
        ("Does the adder depend indirectly on grass?", "yes"),
        ("Does the adder eat grass directly?", "no"),
        ("Does the eagle have more prey than the stoat?", "yes"),
        ("Is the eagle the grouse's only predator?", "yes"),
        ("If the voles and the hares died, which animals would starve?", "adder, stoat"),
        ("What does the eagle eat that the stoat does not?", "grouse, stoat"),
        ("Does the stoat eat as many things as the hare?", "yes"),
        ("If the voles became extinct, what would starve?", "adder"),
        ("Does energy flow to the vole from the adder?", "no"),
        ("Apart from voles, does the adder eat anything?", "no"),
        ("Are grouse eaten by anything but eagles?", "no"),
        ("Don't stoats eat voles?", "yes"),
        ("Which organism contains matter that eventually moves to the adder?", "grass, vole"),
    ],
)
def test_about_a_web(question, value):
    assert ask(HEATH, question).value == value


@pytest.mark.parametrize(
    "question",
    [
        "Are half of the cups red?",
        "Is there an office chair?",
        "Is there a vase lamp?",
        "Is the vase empty?",
        "Is the cup on the desk empty?",
        "What is empty?",
        "Is there another chair?",
        "How many things are there including the cups?",
        "Can the vase be put on the chair?",
        "Is there a wine cup?",
        "What kind of lamp is on the desk?",
        "Are there lamps on both sides of the desk?",
        "Can the vase fit under the desk?",
        "What shape is the thing on the desk?",
        "Is there a cylinder?",
    ],
)
def test_a_word_that_changes_the_question_is_never_left_out(question):
    assert ask(OFFICE, question).status == "not_understood"


def test_a_value_that_the_scene_brings_is_not_rewritten():
    cups = scene(segment("a", "cup", attributes={"state": {"empty": 0.25, "full": 0.75}}))
    assert ask(cups, "Is the cup empty?").distribution["yes"] == pytest.approx(0.25, abs=0.03)


def test_a_synonym_is_taken_and_shown_but_a_related_word_is_only_suggested():
    room = scene(segment("s1", "piano"), segment("s2", "bed"))
    answer = ask(room, "Is there a pianoforte?")
    assert answer.value == "yes"
    assert "“pianoforte” is taken for “piano”" in answer.explain()
    declined = ask(room, "Is there a futon?")
    assert declined.status == "not_understood"
    assert "bed" in declined.reason


def test_readings_that_disagree_are_shown():
    readings = [(Reading("count", Goal("true"), f"Reading {number}."), 1 / 3) for number in range(3)]
    assert ambiguous(readings, [{"1": 1}, {"1": 1}, {"2": 1}]) is None
    assert ambiguous(readings, [{"1": 1}, {"2": 1}, {"3": 1}]).reason.count("Reading") == 3


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the capital of the state that borders the most states?", "stonegate"),
        ("How many people live in the largest city in the smallest state?", "800000"),
        ("Which states border states that the sable runs through?", "arden, corvane, dunmore"),
        ("How long is the arden river?", "900"),
        ("What is the population of millbrook brell?", "40000"),
        ("What is the total area of the states that border brell?", "145000"),
        ("Which states have a population over 1,000,000?", "brell, dunmore"),
        ("Which states have no rivers?", "dunmore"),
        ("Which cities are larger than kiln?", "lowmarket, millbrook, stonegate"),
        ("What is the highest point in the country?", "gray tor"),
    ],
)
def test_a_new_domain_composes_with_no_training(question, value):
    answer = ask(ATLAS, question, domain=GEOGRAPHY)
    assert answer.value == value
    (solution,) = query(ATLAS, answer.query, domain=GEOGRAPHY)
    found = solution.bindings["Answer"]
    assert ", ".join(map(str, found if isinstance(found, list) else [found])) == value


def test_answers_teach_a_word_and_which_bearer_a_name_means():
    atlas = perceive(ATLAS, domain=GEOGRAPHY)
    pairs = {
        "Which states abut arden?": "brell",
        "Which states abut brell?": "arden, corvane, dunmore",
        "How many states abut corvane?": "1",
        "How long is the arden?": "900",
    }
    model = train(GEOGRAPHY, [Case(atlas, *pair) for pair in pairs.items()], plan=Plan(rounds=1))
    assert ask(atlas, "Which states abut dunmore?", domain=GEOGRAPHY).value is None
    assert ask(atlas, "Which states abut dunmore?", domain=GEOGRAPHY, model=model).value == "brell"
    assert ask(atlas, "How long is the arden?", domain=GEOGRAPHY, model=model).value == "900"


def test_a_model_knows_the_names_of_scenes_like_those_it_was_trained_on():
    model = Model(names={"class": ["valve", "pump"], "state": ["open", "closed"]})
    plant = scene(segment("s1", "valve", attributes={"state": {"open": 1}}))
    assert ask(plant, "How many pumps are there?", model=model).value == "0"
    assert ask(plant, "Is the valve closed?", model=model).value == "no"
    assert ask(OFFICE, "How many pumps are there?", model=model).status == "not_understood"
