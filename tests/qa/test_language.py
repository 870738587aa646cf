"""The lexicon, grammar and parser, with no trained weights."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa import query
from qa.experiments.generation import questions
from qa.experiments.generation.families import Asker
from qa.language.goals import goal_of
from qa.language.parser import parse
from qa.language.patterns import expansions, sample
from qa.language.sentence import normalised, read
from qa.language.writer import Dialect
from tests.helpers import EXAMPLE, interpreter
from worlds.nouns import plural


def parses(question, weights=None):
    lexicon = interpreter(EXAMPLE).lexicon
    return parse(read(question, lexicon), lexicon, weights or {}, beam=20)


def goals(question, weights=None, **dialect):
    return [
        goal_of(found.question, Dialect(presupposing=False, **dialect), str).query
        for found in parses(question, weights)
    ]


def test_patterns():
    pattern = "[the] (left|far (right|end))|top"
    assert set(expansions(pattern)) == {
        "left",
        "far right",
        "far end",
        "the left",
        "the far right",
        "the far end",
        "top",
    }
    assert {sample(pattern, Random(seed)) for seed in range(200)} == set(expansions(pattern))
    assert [plural(noun) for noun in ("box", "book shelf", "tray", "telly")] == [
        "boxes",
        "book shelves",
        "trays",
        "tellies",
    ]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("WHAT’S on teh tabel??", "what 's on the table"),
        ("the cupbaord isn't bhind it", "the cupboard is not behind it"),
        ("a bear onthe night-stand", "a bear on the night stand"),
        ("an xbox in the image12 ?", "an xbox in the image"),
    ],
)
def test_slips_are_mended_and_real_words_are_not(written, mended):
    assert " ".join(normalised(written, interpreter(EXAMPLE).lexicon)[0]) == mended


def test_a_count_has_exactly_these_readings():
    assert goals("How many red chairs?") == ["count(_Chair, (is_a(_Chair, chair), color(_Chair, red)), Answer)"]


def test_the_weights_choose_the_attachment():
    question = "Is the lamp behind the table under the window?"
    readings = {
        goal: found for goal, found in zip(goals(question), parses(question), strict=True) if "behind(_Lamp" in goal
    }
    for attachment in ("under(_Table, _Window)", "under(_Lamp, _Window)"):
        wanted = next(goal for goal in readings if attachment in goal)
        assert goals(question, nudged_towards(readings[wanted], question))[0] == wanted


def nudged_towards(target, question):
    """A perceptron's weights."""
    weights = Counter()
    for _ in range(20):
        best = parses(question, weights)[0]
        if best.question != target.question:
            weights.update(target.features)
            weights.subtract(best.features)
    return weights


def test_the_five_templates_of_the_paper():
    templates = {
        feature.split()[0]
        for found in parses("the books of the table that is on the floor")
        for feature in found.features
    }
    assert {"under", "trace", "link", "child"} <= templates
    assert any(feature.startswith("trigger left =") for found in parses("the left cup") for feature in found.features)


def test_the_paper_dialect_speaks_table_1():
    assert all("on(" in goal and "restsOn" not in goal for goal in goals("Is a lamp on the table?", paper=True))


@pytest.mark.parametrize(
    "question", ["Is there a chair that is not green?", "How many green chairs are not on the floor?"]
)
def test_no_reading_drops_a_word_that_matters(question):
    found = goals(question)
    assert found
    assert all("green" in goal and "\\+" in goal for goal in found)


WORDS = "what is the a no not and or all two more than left of on in between largest red chair table kitchen color"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8))
def test_every_parse_of_any_word_salad_runs(words):
    for goal in goals(" ".join(words))[:6]:
        assert all(0 < solution.probability <= 1 + 1e-9 for solution in query(EXAMPLE, goal, worlds=32))


def test_every_family_has_wordings():
    assert sorted(questions.families()) == sorted(name for name in vars(Asker) if not name.startswith("_"))
