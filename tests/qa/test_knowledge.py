"""What users add: attributes, relations, rules and domains."""

import json

import pytest

from qa import MultiworldError, Scene, ask, correct, perceive, query, search
from tests.contract import assert_faithful
from tests.helpers import EXAMPLE, MEADOW, ROOT, scene, segment


def plant(open_=0.8):
    return scene(
        segment("v1", "valve", "red", attributes={"state": {"open": open_, "closed": 1 - open_}}),
        segment("v2", "valve", "blue", x=(2, 3), attributes={"state": "closed"}),
        segment("p", "pump", "gray", x=(4, 5), serial="A-7"),
        segment("t", "tank", "white", x=(6, 7)),
        relations=[{"name": "feeds", "from": "p", "to": "t", "probability": 0.9}],
    )


@pytest.mark.parametrize(
    ("question", "value", "probability"),
    [
        ("How many open valves are there?", "1", 0.8),
        ("What is the state of the red valve?", "open", 0.8),
        ("Is the blue valve open?", "no", 1),
        ("Are all the valves closed?", "no", 0.8),
        ("What feeds the tank?", "pump", 0.9),
        ("What does the pump feed?", "tank", 0.9),
        ("Does the tank feed the pump?", "no", 1),
        ("Is the tank fed by the pump?", "yes", 0.9),
    ],
)
def test_attributes_and_relations_are_words(question, value, probability):
    answer = ask(plant(), question)
    assert (answer.value, answer.probability) == (value, pytest.approx(probability, abs=0.01))
    assert_faithful(plant(), answer)


@pytest.mark.parametrize("evidence", ["v1 is closed", "attribute(v1, state, closed)", "there are no open valves"])
def test_they_take_evidence(evidence):
    assert ask(plant(), "How many open valves?", given=evidence).distribution == {"0": pytest.approx(1)}
    assert correct(plant(), evidence).segments[0].attributes == {"state": {"closed": pytest.approx(1)}}


def test_they_take_corrections():
    mended = plant().corrected("v2", attributes={"state": "open"}).related("feeds", "v1", "t")
    assert ask(mended, "How many open valves?").value == "2"
    assert ask(mended, "What feeds the tank?").value == "pump, valve"
    assert ask(correct(plant(), "\\+ relation(feeds, p, t)"), "Does the pump feed the tank?").probability == 1


def test_they_are_in_the_index(tmp_path):
    for name, chance in (("a", 0.9), ("b", 0.2)):
        plant(chance).save(tmp_path / f"{name}.json")
    for text, expected in (("an open valve", [0.9, 0.2]), ("a pump that feeds a tank", [0.9, 0.9])):
        assert [hit.probability for hit in search(tmp_path, text)] == pytest.approx(expected, abs=0.01)


def test_colour_is_an_attribute():
    written = segment("s1", "cup", attributes={"color": {"red": 0.7}})
    for goal in ("color(s1, red)", "attribute(s1, color, red)"):
        assert query(scene(written), goal)[0].probability == pytest.approx(0.7)


def test_an_unknown_key_is_kept_or_refused(tmp_path):
    correct(plant().replace(site="north"), "v1 is open").save(tmp_path / "plant.json")
    saved = json.loads((tmp_path / "plant.json").read_text())
    assert (saved["site"], saved["segments"][2]["serial"]) == ("north", "A-7")
    with pytest.raises(MultiworldError, match="atributes"):
        Scene.from_dict({"segments": [segment("s1", "cup", atributes={})]})


@pytest.mark.parametrize(
    ("source", "rule", "question", "value"),
    [
        (
            EXAMPLE,
            "reading_spot(X) :- is_a(X, table), is_a(L, lamp), restsOn(L, X).",
            "Is there a reading spot?",
            "yes",
        ),
        (EXAMPLE, "hazard(X) :- is_a(X, chair), color(X, black).", "How many hazards are there?", "1"),
        (MEADOW, "lawn_mower(X) :- eats(X, grass).", "Is the frog a lawn mower?", "no"),
        (MEADOW, "hazard(X) :- eats(X, grasshopper).", "Is the frog a hazard?", "yes"),
    ],
)
def test_a_rule_is_a_word_at_once(tmp_path, source, rule, question, value):
    (rules := tmp_path / "rules.pl").write_text(rule)
    assert ask(source, question).status != "answered"
    answer = ask(source, question, rules=rules)
    assert answer.value == value
    assert_faithful(source, answer, rules=rules)


@pytest.mark.parametrize(
    ("source", "rule"), [(EXAMPLE, "is_a(_, lamp)."), (EXAMPLE, "class(s1, a)."), (MEADOW, "eats(a, b).")]
)
def test_a_rule_cannot_redefine_our_predicates(tmp_path, source, rule):
    (rules := tmp_path / "rules.pl").write_text(rule)
    with pytest.raises(MultiworldError, match=f"{rule.partition('(')[0]}/2"):
        ask(source, "How many things are there?", rules=rules)


def test_a_domain_builds_on_scenes(tmp_path):
    (tmp_path / "domain.pl").write_text("is_a(X, leak) :- class(X, valve), attribute(X, state, open).")
    (tmp_path / "lexicon.toml").write_text('[kinds]\nleak = "leak|drip"')
    assert ask(plant(), "How many drips are there?", domain=tmp_path).probability == pytest.approx(0.8)
    assert ask(plant(), "What colour is the pump?", domain=tmp_path).value == "gray"
    hits = search([plant(0.3), plant(0.6)], "a leak", domain=tmp_path)
    assert [hit.probability for hit in hits] == pytest.approx([0.6, 0.3], abs=0.01)


def test_search_in_other_domains(tmp_path):
    for name, links in {"a": "fox,hare,0.7\nhare,clover", "b": "hare,fox", "c": "owl,vole"}.items():
        (tmp_path / f"{name}.csv").write_text(f"eater,eaten,probability\n{links}\n")
    for text in ("the fox eats the hare", "eats(fox, hare)"):
        ((hit),) = search(tmp_path, text, domain="foodwebs")
        assert (hit.image, hit.probability) == (str(tmp_path / "a.csv"), pytest.approx(0.7))
    fruit = ROOT / "examples" / "fruit"
    baskets = [perceive({"facts": [["fruit", name, 0.5, 9] for name in names]}) for names in ("a", "ab")]
    assert [hit.probability for hit in search(baskets, "a ripe fruit", domain=fruit)] == pytest.approx([0.75, 0.5])
