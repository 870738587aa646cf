import math
import shutil
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from torch import nn

from qa import MultiworldError, ask, query
from qa.answering.model import Model
from qa.answering.setting import Setting, unsettled
from qa.domains import open_domain
from qa.logic.beam import Tree, log_linear
from qa.logic.rules import read_rules
from qa.training.derivations import Search, derivations
from qa.training.executions import Likelihood, OverFeatures
from qa.training.programs import Case, Plan, train
from tests.helpers import EXAMPLE, ROOT, probabilities
from worlds.facts import Facts
from worlds.readers.sources import perceive

FRUIT = ROOT / "examples" / "fruit"
WALK = """
walk(0, 0).
walk(N, Place) :- N > 0, M is N-1, walk(M, Before), choose(step(N), [-1, 0, 2], Step), Place is Before+Step.
feature(step(_), Step, size, abs(Step)).
feature(step(N), Step, repeats, 1) :- M is N-1, chosen(step(M), Step).
"""
NOTHING = {"segments": []}


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "walk.pl").write_text(WALK)
    return tmp_path / "walk.pl"


def test_choices_nest_and_are_remembered():
    goal = "choose(a, [1, 2], [3, 1], A), (A = 1 -> choose(b, [10, 20], B) ; B = 0), choose(a, [1, 2], C), X is A+B+C"
    assert probabilities(query(NOTHING, goal), "X") == pytest.approx({12: 0.375, 22: 0.375, 4: 0.25})


def test_a_choice_combines_with_the_doubt_in_a_scene():
    found = query(EXAMPLE, "choose(which, [s4, s5], X), class(X, chair)")
    assert probabilities(found, "X") == pytest.approx({"s4": 0.475, "s5": 0.35}, abs=0.001)


def test_many_options_beside_many_worlds():
    found = query(EXAMPLE, "numlist(1, 200, _All), choose(n, _All, N), class(s10, floor)")
    assert probabilities(found, "N") == pytest.approx(dict.fromkeys(range(1, 201), 0.005))


def test_endless_recursion_ends_when_it_grows_unlikely(tmp_path):
    (tmp_path / "flips.pl").write_text("flips(N, M) :- choose(N, [h, t], S), (S = h -> M = N ; K is N+1, flips(K, M)).")
    found = probabilities(query(NOTHING, "flips(1, N)", rules=tmp_path / "flips.pl"), "N")
    assert [found[n] for n in (1, 2, 3)] == pytest.approx([0.5, 0.25, 0.125], abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_equals_brute_force(rules, seed):
    size, repeats = np.random.default_rng(seed).normal(size=2).tolist()
    exact = Counter()
    for steps in product((-1, 0, 2), repeat=4):
        exact[sum(steps)] += math.exp(size * sum(map(abs, steps)) + repeats * np.sum(np.diff(steps) == 0))
    model = Model(choices={"size": size, "repeats": repeats})
    found = probabilities(query(NOTHING, "walk(4, X)", rules=rules, model=model), "X")
    assert found == pytest.approx({place: weight / exact.total() for place, weight in exact.items()}, abs=1e-5)


def test_a_narrow_beam_keeps_the_best(rules):
    setting = Setting(perceive(NOTHING), rules=read_rules(rules))
    tree = Tree(unsettled(setting.situation), "walk(3, _)", setting.program)
    best, *others = tree.search(log_linear({"size": 1, "repeats": 1}), width=2)
    assert [option.value for option in best.options] == [2, 2, 2]
    assert len(others) == 1


def test_a_full_beam_is_a_fair_sample():
    heads = probabilities(query(NOTHING, "between(1, 14, I), choose(coin(I), [h, t], [1, 3], h)"), "I")
    assert heads == pytest.approx(dict.fromkeys(range(1, 15), 0.25), abs=0.03)


def test_evidence_about_choices_conditions_them(rules):
    found = query(NOTHING, "walk(1, X)", rules=rules, given="walk(2, 1)")
    assert probabilities(found, "X") == pytest.approx({-1: 0.5, 2: 0.5})


@pytest.mark.parametrize("goal", ["choose(_, [a], X)", "choose(c, [], X)", "choose(c, [a, b], [1], X)"])
def test_a_malformed_choice_is_an_error(goal):
    with pytest.raises(MultiworldError, match="Cannot run the goal"):
        query(NOTHING, goal)


def basket(*softnesses):
    return Facts(
        facts=[("fruit", name, soft, 100) for name, soft in zip(("fig", "pear", "plum"), softnesses, strict=True)]
    )


def network():
    torch.manual_seed(0)
    return OverFeatures(["ripe", "softness"], nn.Sequential(nn.Linear(2, 6), nn.Tanh(), nn.Linear(6, 1))).double()


def test_gradients_equal_finite_differences():
    cases = [
        Case(basket(0.9, 0.2, 0.6), "How many fruits are ripe?", "2"),
        Case(basket(0.1, 0.8, 0.4), "Which fruit is not ripe?", "fig, plum", labels={("ripe", "pear"): "true"}),
    ]
    search, setting = Search(32, 10, {}), Setting(cases[0].situation, open_domain(FRUIT))
    found = {case: derivations(case, replace(setting, situation=case.situation), 4, search) for case in cases}
    features = sorted({name for some in found.values() for each in some for name in each.features})[::20]
    likelihood, scorer = Likelihood(found, features, ["ripe", "softness"]), network()
    weights = [torch.randn(size, dtype=torch.float64, requires_grad=True) for size in (len(features), 2)]
    assert likelihood(*weights, scorer) < 0
    assert torch.autograd.gradcheck(lambda a, b, *_: likelihood(a, b, scorer), [*weights, *scorer.parameters()])


def test_a_neural_scorer_learns_through_the_beam_what_a_linear_one_cannot():
    baskets = np.random.default_rng(0).choice([0.05, 0.5, 0.95], (20, 3)).tolist()
    cases = [Case(basket(*each), "How many fruits are ripe?", str(each.count(0.5))) for each in baskets]

    def answer(scorer):
        model = train(FRUIT, cases, scorer=scorer, plan=Plan(rounds=2, choice_decay=0.01))
        found = query(basket(0.05, 0.5, 0.95), "is_a(X, ripe)", domain=FRUIT, model=model)
        return [solution.bindings["X"] for solution in found if solution.probability > 0.8]

    assert answer(network()) == ["pear"]
    assert answer(None) != ["pear"]


def test_labelled_worlds_alone_train_the_choices():
    labels = {("ripe", "fig"): "false", ("ripe", "pear"): "true", ("ripe", "plum"): "false"}
    model = train(FRUIT, [Case(basket(0.1, 0.9, 0.2), labels=labels, goal="is_a(_, ripe)")])
    assert model.choices["softness"] > 1
    assert model.weights == {}


def test_a_domain_says_what_is_wrong_with_it(tmp_path):
    today = FRUIT / "today.json"
    with pytest.raises(MultiworldError, match="need a domain"):
        ask(today, "Which fruit is ripe?")
    with pytest.raises(MultiworldError, match="shell/1"):
        query({"facts": [["shell", "ls"]]}, "entity(X)", domain=FRUIT)
    shutil.copytree(FRUIT, tmp_path, dirs_exist_ok=True)
    for text in ("[kinds", "[verb]\nheavier = 'outweighs'"):
        (tmp_path / "lexicon.toml").write_text(text)
        with pytest.raises(MultiworldError, match="lexicon is not valid"):
            ask(today, "Which fruit is ripe?", domain=tmp_path)
