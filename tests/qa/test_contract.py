"""The answer is the logic's, in every domain; and its objects, proof and corrections tell the same story."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa import ask, perceive, query
from qa.experiments.generation import rooms, webs
from qa.experiments.generation.questions import generate
from qa.explaining import reasons
from qa.explaining.pictures import object_labels
from tests.contract import assert_faithful
from tests.helpers import MEADOW, ROOT, scene, segment

seeds, few = st.integers(0, 10_000), settings(max_examples=8)
chances = st.integers(5, 95).map(lambda percent: percent / 100)


@few
@given(seeds, st.sampled_from(["default", "paper"]), st.booleans())
def test_in_rooms(seed, model, photographed):
    truth = rooms.generated_room(seed)
    seen = rooms.blurred(truth, seed)
    if photographed:
        touching = {"touches": {seen.segments[0].id: 0.1}}
        views = (view.model_copy(update=touching) for view in seen.views)
        seen = seen.replace(
            segments=[s.model_copy(update={"view": v}) for s, v in zip(seen.segments, views, strict=True)]
        )
    for each in generate(truth, 10, list(rooms.SIZES), list(rooms.FURNITURE)):
        assert_faithful(seen, ask(seen, each.question, model=model, worlds=256), worlds=256)


@few
@given(seeds, st.booleans())
def test_in_food_webs(seed, detected):
    web = perceive(MEADOW).replace(detected=detected)
    sure = web.replace(arrows=[[link.model_copy(update={"probability": 1})] for (link,) in web.arrows])
    for each in webs.generate(sure, 8, seed, multiple_choice=0):
        assert_faithful(web, ask(web, each.question))


@few
@given(st.lists(chances, min_size=3, max_size=3))
def test_in_a_domain_that_chooses(softness):
    basket = {"facts": [["fruit", name, x, 100 * x] for name, x in zip(("fig", "pear", "plum"), softness, strict=True)]}
    domain = ROOT / "examples" / "fruit"
    for question in ("How many fruits are ripe?", "Which fruits are ripe?", "Is the fig ripe?"):
        answer = ask(basket, question, domain=domain)
        assert answer.status == "answered"
        assert_faithful(basket, answer, domain=domain)


@few
@given(st.lists(chances, min_size=1, max_size=6))
def test_a_count_has_as_many_objects_and_follows_a_correction(chairs):
    room = scene(*(segment(f"s{n}", {"chair": p, "stool": 1 - p}, x=(n, n + 0.5)) for n, p in enumerate(chairs)))
    answer = ask(room, "How many chairs are there?")
    counted = {each.id for each in answer.objects}
    proved = {step.goal[1] for top in reasons.proof(answer) for _, step in top.walk() if step.probability}
    assert (len(counted), proved, set(object_labels(answer))) == (int(answer.value), counted, counted)
    for name in sorted(counted)[:1]:
        corrected = ask(room, "How many chairs are there?", given=f"{name} is a stool")
        assert_faithful(room, corrected, given=f"class({name}, stool)")
        assert name not in {each.id for each in corrected.objects}
        assert corrected.distribution != answer.distribution


def test_a_presupposition_conditions_a_query():
    room = scene(segment("s1", {"lamp": 0.5}, {"red": 0.8}))
    assert query(room, "is_a(X, lamp), color(X, red)")[0].probability == pytest.approx(0.4)
    assert query(room, "presuppose(is_a(X, lamp)), color(X, red)")[0].probability == pytest.approx(0.8)
    assert query(room, "presuppose(is_a(X, bed)), color(X, red)") == []
