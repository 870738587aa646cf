import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa import FoodWeb, MultiworldError, ask, perceive, query
from qa.answering.setting import Setting
from qa.domains import FOODWEBS
from qa.experiments.generation.webs import renamed
from qa.logic import engine
from tests.helpers import EXAMPLE, MEADOW, mwqa, probabilities
from worlds.foodweb import Link

POND = [
    ("reed", "sun"),
    ("snail", "reed"),
    ("tadpole", "reed"),
    ("perch", "snail"),
    ("duck", "snail"),
    ("duck", "reed"),
    ("heron", "perch"),
    ("bacteria", "heron"),
]
ROLES = {
    "organism": "reed snail tadpole perch duck heron bacteria",
    "animal": "snail tadpole perch duck heron",
    "plant": "reed",
    "sun": "sun",
    "decomposer": "bacteria",
    "predator": "perch duck heron",
    "prey": "snail perch",
    "herbivore": "snail tadpole",
    "carnivore": "perch heron",
    "omnivore": "duck",
    "primary_consumer": "snail tadpole duck",
    "secondary_consumer": "perch duck",
    "tertiary_consumer": "heron",
    "top_predator": "duck heron",
}
NAMES = ["a1", "b1", "c1", "d1"]
webs = st.dictionaries(
    st.sampled_from(list(product(NAMES, NAMES))), st.sampled_from([0.3, 0.8, 1]), min_size=1, max_size=7
)


@pytest.mark.parametrize("role", ROLES)
def test_the_fourteen_roles(role):
    assert {s.bindings["X"] for s in query(POND, f"has_role(X, {role})")} == set(ROLES[role].split())


def test_changes_run_along_chains():
    effects = probabilities(query([*POND, ("fox", "hare")], "effect(decrease(perch), X, D)"), "X", "D")
    assert dict(list(effects)) == {
        "heron": "decrease",
        "bacteria": "decrease",
        "snail": "increase",
        "duck": "increase",
        "reed": "decrease",
        "tadpole": "decrease",
        "sun": "unchanged",
        "fox": "unchanged",
        "hare": "unchanged",
    }


@given(webs)
def test_reachability_with_cycles_equals_brute_force(links):
    expected = {}
    for kept in product((False, True), repeat=len(links)):
        weight, reach = 1.0, {pair for pair, keep in zip(links, kept, strict=True) if keep}
        for chance, keep in zip(links.values(), kept, strict=True):
            weight *= chance if keep else 1 - chance
        for _ in NAMES:
            reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
        expected |= {pair: expected.get(pair, 0) + weight for pair in reach if weight}
    found = query([(*pair, chance) for pair, chance in links.items()], "matter_from(A, B)")
    assert probabilities(found, "A", "B") == pytest.approx(expected)


@given(webs, st.sampled_from(["cause(decrease(X), Y)", "has_role(X, Y)", "trophic_level(X, Y)", "chain_height(X, Y)"]))
def test_all_worlds_at_once_equals_one_by_one(links, goal):
    setting = Setting(perceive([(*pair, chance) for pair, chance in links.items()]), FOODWEBS, count=16)
    at_once, one_by_one = (
        engine.solve(setting.worlds, goal, setting.program, way) for way in ("at_once", "one_by_one")
    )
    assert probabilities(at_once, "X", "Y") == pytest.approx(probabilities(one_by_one, "X", "Y"))


QUESTIONS = {
    "If all the snails died, the herons would…": "decrease",
    "What would happen to the snail population if the perch were removed?": "increase",
    "How many organisms consume the snail?": "2",
    "Which animal is both predator and prey?": "perch",
    "What do ducks eat?": "reed, snail",
    "What eats the snail but not the reed?": "perch",
    "What eats the tadpole?": "nothing",
    "Which has more prey, the duck or the heron?": "duck",
    "Does the heron eat the snail?": "no",
    "Are all the predators carnivores?": "no",
    "Does every herbivore eat the reed?": "yes",
    "How many organisms eat at least two things?": "1",
    "Which prey of the duck eats the reed?": "snail",
    "Is there anything that eats perch?": "yes",
    "Is the duck a herbivore or an omnivore?": "omnivore",
    "Does the duck eat only snails?": "no",
    "What eats nothing but snails?": "perch",
    "Which animals have two predators?": "snail",
    "Does the snail have one predator?": "no",
    "Do the duck and the perch compete for food?": "yes",
    "What does the duck compete with the perch for?": "snail",
    "Do ducks and tadpoles eat snails?": "no",
    "What feeds the perch?": "snail",
    "Does energy flow from the perch to the snail?": "no",
    "reed -> ? -> perch": "snail",
    "If more snails died, the perch would": "decrease",
    "If the snails died, which would have no food left?": "bacteria, heron, perch",
    "If the snails died, would the ducks starve?": "no",
    "Which eats reeds, the duck or the heron?": "duck",
    "What is the perch a predator of?": "snail",
    "Is the duck the only animal that eats snails?": "no",
    "If the perch died, what would happen to the snail?": "increase",
    "If the snails and the reeds died, would the ducks starve?": "yes",
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_free_answers_with_a_query_that_runs(question):
    answer = ask(POND, question)
    assert answer.value == QUESTIONS[question]
    (solution,) = query(POND, answer.query)
    found = solution.bindings["Answer"]
    assert (", ".join(found) or "nothing" if isinstance(found, list) else str(found)) == answer.value


def test_names_that_were_never_seen():
    web = renamed(
        perceive(POND), {name: name for name in perceive(POND).names} | {"snail": "glorp", "heron": "wug's bane"}
    )
    assert ask(web, "If all the glorps died, the wug's bane would").value == "decrease"


@pytest.mark.parametrize(
    ("question", "options", "right"),
    [
        ("If the perch died, the snails would", ["decrease", "go up", "stay the same"], 1),
        ("What would happen if the reeds died?", ["More snails", "Tadpoles will decrease", "can't tell"], 1),
        ("Which of these is highest in the food chain?", ["reed", "Snails", "perch"], 2),
        ("Which contains matter that was once part of the snail?", ["tadpole", "heron"], 1),
        ("What eats the reed?", ["snail", "duck", "All of the above"], 2),
        ("What eats the heron?", ["snail", "duck", "None of the above"], 2),
        ("How many predators does the snail have?", ["one", "two", "three"], 1),
        ("The snail is a consumer. Why?", ["It makes its own food.", "It eats another living thing."], 1),
        (
            "In this food chain, the reed is a producer. Why?",
            ["It makes its own food.", "It eats another organism."],
            0,
        ),
        ("Why is the perch a secondary consumer?", ["It eats a producer.", "It eats a primary consumer."], 1),
        ("According to the diagram, the snail", ["provides energy for the heron", "provides energy for the perch"], 1),
        ("Which statement is false?", ["The perch eats the snail", "The heron eats the reed"], 1),
        ("Which is a correct food chain?", ["reed → perch → snail", "reed, snail, perch"], 1),
        ("All of these eat the reed except", ["snail", "duck", "perch"], 2),
        ("How many predators does the snail have?", ["fewer than two", "more than 1"], 1),
        ("If the perch died, which would be affected?", ["Snails would decrease", "Snails would increase"], 1),
        ("Which statement is true?", ["The heron eats the reed", "The duck is an omnivore"], 1),
    ],
)
def test_multiple_choice(question, options, right):
    answer = ask(POND, question, options=options)
    assert answer.value == options[right]
    assert sum(answer.distribution[option] for option in options) == pytest.approx(1)


@pytest.mark.parametrize(
    "options", [["green duck", "heron"], ["neither duck nor perch", "heron"], ["zorbit", "none of the above"]]
)
def test_an_option_that_is_not_understood_is_neither_true_nor_false(options):
    assert ask(POND, "What eats snails?", options=options).status == "not_understood"


def test_several_subjects_each_get_their_direction():
    answer = ask(POND, "If the perch died, what would happen to herons and snails?")
    assert answer.value == "decrease in heron, increase in snail"


def test_letters_are_names():
    assert ask([("r", "s"), ("s", "m")], "Which is eaten by R?").value == "s"


def test_a_link_can_be_corrected():
    web = perceive(POND).corrected("Otter", "perch").corrected("heron", "perch", eats=False)
    assert ask(web, "What eats the perch?").value == "otter"
    with pytest.raises(MultiworldError, match="no link"):
        web.corrected("heron", "reed", eats=False)


@pytest.mark.parametrize(
    "text",
    [
        "Organism,Eaten by\nhare,fox\nclover,hare\nmouse,fox",
        "Prey species,Predator species\nhares,fox\nclover,hare\nmouse,foxes\nSource: a survey, 2020",
        'animal,eats\nfox,"hare, mouse"\nhare,clover\nclover,none',
        "|eater|eaten|Probability (%)|\n|---|---|---|\n|fox|hare|100|\n|hare|clover||\n|fox|mouse|100|",
    ],
)
def test_a_table_means_what_it_says(tmp_path, text):
    (tmp_path / "web.csv").write_text(text)
    web = perceive(tmp_path / "web.csv")
    assert web.links == dict.fromkeys([("fox", "hare"), ("hare", "clover"), ("fox", "mouse")], 1)
    assert len(web.names) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [('a,b\nfox,"hare\nowl,mouse', "line 2: a quot"), ("eater,eaten,probabilty\na,b,0.1", "probabilty")],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, text, cause):
    (tmp_path / "web.csv").write_text(text)
    with pytest.raises(MultiworldError, match=cause):
        perceive(tmp_path / "web.csv")


def test_a_listed_probability_is_taken_at_face_value():
    assert ask(MEADOW, "How many organisms eat the frog?").distribution == pytest.approx({"2": 0.8, "1": 0.2}, abs=0.01)
    assert ask([("fox", "hare", 0.6)], "Does the fox eat hares?").distribution["yes"] == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("What eats the zebra?", "not_seen"),
        ("What does the arctic duck eat?", "not_seen"),
        ("If the wolves died, the snails would", "not_seen"),
        ("What does the duck chase?", "not_understood"),
        ("What is the size of the duck?", "not_understood"),
        ("Why is the duck a predator?", "not_understood"),
        ("What is the biggest animal?", "not_understood"),
        ("Which green animals eat reeds?", "not_understood"),
        ("How many ducks are there?", "not_understood"),
        ("How many food chains are there?", "not_understood"),
        ("How do ducks eat?", "not_understood"),
        ("Does the duck eat itself?", "not_understood"),
    ],
)
def test_what_cannot_be_known_is_declined(question, status):
    answer = ask(POND, question)
    assert (answer.status, answer.value) == (status, None)


def test_the_absent_organism_is_named():
    assert ask(POND, "Is there a sea duck?").reason == "Nothing here is called “sea duck”."


def test_a_grass_snake_is_no_grass():
    assert ask([("grass snake", "frog"), ("hawk", "grass snake")], "What eats grass?").status == "not_seen"


def test_an_annotation_file(tmp_path):
    def text(value, y):
        return {"value": value, "rectangle": [[0, y], [40, y + 10]]}

    pairs = [("intraObjectLabel", "T1", "B0"), ("interObjectLinkage", "T0", "B0"), ("interObjectLinkage", "B0", "B1")]
    annotation = {
        "text": {"T0": text("Kelp", 90), "T1": text("Sea Urchins", 50), "T2": text("A title", 0)},
        "blobs": {"B0": {"polygon": [[0, 30], [9, 40]]}, "B1": {"polygon": [[0, 10], [9, 20]]}},
        "relationships": {str(n): {"category": c, "origin": a, "destination": b} for n, (c, a, b) in enumerate(pairs)},
    }
    (tmp_path / "1.png.json").write_text(json.dumps(annotation))
    assert perceive(tmp_path / "1.png.json").links == {("sea urchins", "kelp"): 1, ("b1", "sea urchins"): 1}
    assert ask(tmp_path / "1.png.json", "What does the urchin eat?").value == "kelp"


@pytest.mark.parametrize(
    "text",
    [
        "fox,hare,0.5\nhare,clover\n",
        "\ufeffPrey;Predator;Probability (%)\r\nHare;Fox;50%\r\n;;\r\nClover;Hare;\r\n",
        "sep=;\nMy web\n\neater;eaten;p\nfox;hare;0,5\nhare;clover;1\nhare;clover;1\n",
        "fox\teats\thare\t.5\nhare\teats\tclover\n",
    ],
)
def test_lists_as_people_save_them(tmp_path, text):
    (tmp_path / "web.csv").write_text(text, encoding="utf-8")
    assert perceive(tmp_path / "web.csv").links == {("fox", "hare"): 0.5, ("hare", "clover"): 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "says nothing"),
        ("fox,hare,often", "line 1: “often” is not a probability"),
        ("fox,hare\nowl", "line 2"),
        ("fox,hare,0.5\nfox,hare,0.6", "another probability"),
        ("predator,victim\nfox,hare", "header"),
    ],
)
def test_a_bad_list_names_its_fault(tmp_path, text, cause):
    (tmp_path / "web.csv").write_text(text)
    with pytest.raises(MultiworldError, match=cause):
        perceive(tmp_path / "web.csv")


def test_the_domain_can_be_overridden_and_is_checked(tmp_path):
    (tmp_path / "web.dat").write_text("fox,hare")
    assert ask(tmp_path / "web.dat", "What eats the hare?", domain="foodwebs").value == "fox"
    with pytest.raises(MultiworldError, match="is a scene, but the domain foodwebs takes a food web"):
        ask(EXAMPLE, "What eats the hare?", domain="foodwebs")


def test_detected_arrows_are_settled_together():
    def arrow(*links):
        return [Link(eater=a, eaten=b, probability=p) for a, b, p in links]

    arrows = [arrow(("fox", "hare", 0.99)), arrow(("fox", "hare", 0.55), ("fox", "vole", 0.44))]
    web = FoodWeb(organisms=[{"id": name} for name in ("fox", "hare", "vole")], arrows=arrows)
    assert probabilities(query(web, "eats(fox, vole)"))[True] == pytest.approx(0.44)
    assert probabilities(query(web.replace(detected=True), "eats(fox, vole)"))[True] > 0.8


def test_learned_scores_settle_a_doubtful_web_by_its_best_executions():
    chain = [(f"kind{number + 1}", f"kind{number}") for number in range(14)]
    arrows = [[Link(eater=eater, eaten=eaten, probability=0.7)] for eater, eaten in chain]
    web = FoodWeb(organisms=[{"id": f"kind{number}"} for number in range(15)], arrows=arrows, detected=True)
    first, second = (probabilities(query(web, "eats(A, _)", worlds=16, seed=seed), "A") for seed in (1, 2))
    assert len(first) == 14
    assert first == second


def test_the_repl_on_a_web_with_evidence(tmp_path):
    typed = f"""
        prob(eats(snake, frog)).
        given(eats(grass, hawk)).
        given("The snake does not eat the frog").
        eats(snake, X).
        save_scene("{tmp_path}/web.json").
        forget_given.
        prob((choose(coin, [h, t], h), eats(snake, frog))).
    """
    done = mwqa("repl", MEADOW, input=typed)
    lines = [line for line in done.stdout.splitlines() if line not in ("", "true.", "false.")]
    assert lines == ["0.800  true", "X = 'field mouse'", f"Wrote {tmp_path}/web.json.", "0.400  true"]
    assert "toplevel" not in done.stderr
    assert "impossible" in done.stderr
    assert ("snake", "frog") not in perceive(tmp_path / "web.json").links
