from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa import MultiworldError, ask, correct, perceive, query, search
from tests.helpers import EXAMPLE, mwqa, probabilities, scene, segment

CLAIMS = [
    "class(s0, chair)",
    "\\+ class(s1, _)",
    "count(_X, class(_X, chair), 2)",
    "class(_A, desk), color(_A, red)",
    "class(s0, _C), class(s2, _C)",
    "findall(_X, class(_X, desk), [_])",
    "seen(s1_2)",
    "(room(office) ; color(s2, blue))",
]
GOAL = "(class(X, V) ; color(X, V))"


def random_room(seed):
    random = np.random.default_rng(seed)

    def posterior(*names):
        return dict(zip(names, random.dirichlet(np.full(len(names) + 1, 0.6)).tolist(), strict=False))

    segments = [segment(f"s{n}", posterior("chair", "desk"), posterior("red", "blue")) for n in range(3)]
    segments[1]["copies"] = {2: 0.3}
    return scene(*segments, room=posterior("office"))


@settings(max_examples=25)
@given(st.integers(0, 99), st.lists(st.sampled_from(CLAIMS), min_size=1, max_size=2, unique=True))
def test_evidence_equals_exact_conditioning(seed, claims):
    room, both = random_room(seed), ", ".join(f"\\+ \\+ ({claim})" for claim in claims)
    if not (prior := probabilities(query(room, both)).get(True)):
        with pytest.raises(MultiworldError, match="impossible"):
            query(room, "true", given=claims)
        return
    exact = {key: p / prior for key, p in probabilities(query(room, f"{both}, {GOAL}"), "X", "V").items()}
    assert probabilities(query(room, GOAL, given=claims), "X", "V") == pytest.approx(exact, abs=1e-6)
    sampled = probabilities(query(room, GOAL, given=claims, worlds=400), "X", "V")
    assert max(abs(sampled.get(key, 0) - exact[key]) for key in exact) < 0.07


@pytest.mark.parametrize(("count", "chairs", "error"), [(14, 12, 0.002), (40, 20, 0.04)], ids=["exact", "weighted"])
def test_very_unlikely_evidence(count, chairs, error):
    odds = [0.2, *[0.02] * (count - 1)]
    room = scene(*(segment(f"s{n}", {"chair": each / (1 + each), "box": 0.5}) for n, each in enumerate(odds)))
    first, others = 0.2 * comb(count - 1, chairs - 1), 0.02 * comb(count - 1, chairs)
    found = query(room, "class(s0, chair)", given=f"count(_X, class(_X, chair), {chairs})")
    assert found[0].probability == pytest.approx(first / (first + others), abs=error)


def test_statements_in_english():
    assert ask(EXAMPLE, "Is there a stool?", given="there are exactly two chairs").distribution["no"] > 0.999
    assert ask(EXAMPLE, "How many chairs are there?", given=["s5 is a stool", "s4 is not a stool"]).value == "1"
    done = mwqa("query", EXAMPLE, "class(s1, C)", "--given", "There is no table")
    assert done.stdout == "1.000  C = desk\n"


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ("class(s1, piano)", "class\\(s1, piano\\) is impossible"),
        ("There are five chairs", "impossible"),
        (["class(s1, desk)", "class(s1, table)"], "with the rest, is impossible"),
        ("The chair is wooden", "do not know “wooden”"),
        ("klass(s1, desk)", "no predicate klass/2"),
        (3, "Evidence is a Prolog goal"),
    ],
)
def test_bad_evidence_is_a_clear_error(evidence, cause):
    with pytest.raises(MultiworldError, match=cause):
        ask(EXAMPLE, "Is there a desk?", given=evidence)


def test_a_correction_is_saved_as_plain_posteriors(tmp_path):
    assert mwqa("perceive", EXAMPLE, "--given", "class(s1, desk)", "-o", tmp_path / "room.json").returncode == 0
    saved = perceive(tmp_path / "room.json")
    assert (saved.segments[0].classes, saved.given) == ({"desk": 1}, ())
    assert saved.segments[1].classes == pytest.approx(perceive(EXAMPLE).segments[1].classes)
    assert saved.corrected("s1", name="piano").segments[0].classes == {"piano": 1}


def test_evidence_that_ties_segments_is_saved_whole(tmp_path):
    correct(EXAMPLE, "There is exactly one chair").save(tmp_path / "room.json")
    assert probabilities(query(tmp_path / "room.json", "count(_X, class(_X, chair), N)"), "N") == {1: 1}
    assert search(tmp_path, "class(s5, chair)")[0].probability == pytest.approx(0.035 / 0.32, abs=0.01)


def test_a_goal_in_a_file_cannot_reach_the_shell(tmp_path):
    perceive(EXAMPLE).replace(given=[f"shell('touch {tmp_path}/made')"]).save(tmp_path / "room.json")
    with pytest.raises(MultiworldError, match="sandbox does not allow"):
        ask(tmp_path / "room.json", "Is there a desk?")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("given", ["the chair on the right is a stool", "s5 is a stool, not a chair", "s5 is a stool"])
def test_a_correction_in_words_speaks_of_the_segment(given):
    assert probabilities(query(EXAMPLE, "class(s5, C)", given=given), "C") == pytest.approx({"stool": 1})


@pytest.mark.parametrize(
    ("given", "cause"), [("the chair is a stool", "which segment"), ("\\+ class(s55, chair)", "no s55")]
)
def test_evidence_about_no_one_segment_is_refused(given, cause):
    with pytest.raises(MultiworldError, match=cause):
        query(EXAMPLE, "true", given=given)


def test_a_class_corrected_to_a_plural_hides_nothing():
    scene = perceive(EXAMPLE).corrected("s9", name="chairs")
    assert ask(scene, "How many chairs are there?").value == "3"


def test_evidence_decides_a_colour():
    answer = ask(EXAMPLE, "What colour is the chair left of the table?", given="color(s4, gray)")
    assert (answer.value, answer.probability) == ("gray", pytest.approx(1, abs=0.02))


def test_a_leading_no_denies_nothing():
    assert ask(EXAMPLE, "Is there a stool?", given="No, there is a stool").value == "yes"
