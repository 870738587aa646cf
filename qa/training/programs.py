"""Trains a domain of entities: its parser and the scores of its choices together.

Each round parses and searches with the weights so far, and then maximises the likelihood over all that was found.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from qa.answering.candidates import candidates
from qa.answering.entities import lexicon_in
from qa.answering.model import Model
from qa.answering.setting import WORLD, Run, Setting, unsettled
from qa.domains import Domain, open_domain
from qa.language.parser import parse
from qa.logic.beam import Execution, Option, Scorer, Tree, agrees, as_worlds
from qa.parallel import in_parallel
from qa.training.executions import Likelihood, Row
from worlds.errors import InputError
from worlds.facts import Facts
from worlds.records import Situation
from worlds.storage import StrPath

Trees = dict[tuple[Situation, str], Tree]


@dataclass(frozen=True, eq=False)
class Case:
    """A question with its answer, or what some choices should be, or both.

    `labels` maps the names of choices to their values. With no question, they are those of `goal`.
    """

    situation: Situation
    question: str | None = None
    answer: str = ""
    options: tuple[str, ...] | None = None
    labels: Mapping[Any, Any] | None = None
    goal: str = WORLD


@dataclass(frozen=True)
class Plan:
    rounds: int = 4
    parses: int = 16  # of each question, that are run
    width: int = 32  # of the beam of executions
    margin: float = 10.0
    decay: float = 0.1  # of the parser's weights
    choice_decay: float = 0.1
    steps: int = 80
    fewest_uses: int = 1  # of a feature that gets a weight
    anchored: bool = True  # weights are drawn towards those of the starting model, and otherwise towards 0


def train(
    domain: StrPath | Domain,
    cases: Sequence[Case],
    *,
    scorer: nn.Module | None = None,
    start: Model | None = None,
    plan: Plan = Plan(),
    trees: Trees | None = None,
) -> Model:
    """`scorer` maps a sequence of `Option` to a tensor of their scores; without one, choices are log-linear.

    `trees` keeps what Prolog has found, for another training on the same situations.
    """
    domain = open_domain(domain)
    model = replace(start or Model(), domain=domain.name)
    model = replace(model, choices=partial(_scores, scorer)) if scorer else model
    anchor = model if plan.anchored else Model()
    search = _Search(domain, plan, {} if trees is None else trees)
    torch.set_num_threads(1)  # the arrays are small
    for _ in tqdm(range(plan.rounds), "Rounds", delay=3, leave=False):
        if any(case.question is None or search.chooses(case.situation) for case in cases):
            found: Iterable[list[Row]] = [search.rows(case, model) for case in cases]
        else:
            chunks = [cases[at : at + 200] for at in range(0, len(cases), 200)]
            work = in_parallel(partial(search.all_rows, model), chunks, "Parsing", seconds_each=3, delay=3)
            found = (rows for chunk in work for rows in chunk)
        if not (explained := [rows for rows in found if any(row.right.any() for row in rows)]):
            raise InputError("No question has a reading that gives its answer.")
        model = _fitted(explained, model, anchor, scorer, plan)
    return model


def _scores(scorer: nn.Module, options: Sequence[Option]) -> list[float]:
    with torch.no_grad():
        return scorer(options).tolist()


def _items(answer: str | None) -> set[str]:
    return {" ".join(item.replace("_", " ").casefold().split()) for item in (answer or "").split(",")}


class _Search:
    """Executions found in earlier rounds stay, so that what the weights were fitted against is not forgotten."""

    def __init__(self, domain: Domain, plan: Plan, trees: Trees) -> None:
        self.domain, self.plan, self.trees = domain, plan, trees
        self.found: dict[Tree, dict[tuple[int, ...], Execution]] = {}

    def chooses(self, situation: Situation) -> bool:
        return isinstance(situation, Facts) or Setting(situation, self.domain).settles

    def all_rows(self, model: Model, cases: Sequence[Case]) -> list[list[Row]]:
        return [self.rows(case, model) for case in cases]

    def rows(self, case: Case, model: Model) -> list[Row]:
        setting = Setting(case.situation, self.domain)
        run_for = partial(self._run, setting, model.choice_scorer, case.labels)

        def agreeing(run: Run) -> np.ndarray:
            labels = case.labels or {}
            return np.array([not labels or all(agrees(o, labels) for o in e.options) for e in run.executions], float)

        if case.question is None:
            run = run_for(case.goal)
            return [Row({}, run.executions, np.ones(len(run.executions)), agreeing(run))]
        lexicon = lexicon_in(setting)
        sentence = lexicon.read(case.question, guessing=True)
        parses = parse(sentence, lexicon, model.parser, max(self.plan.parses * 2 // 3, 4))[: self.plan.parses]
        return [
            Row(
                Counter(found.parse.features),
                found.run.executions,
                found.shares,
                found.shares * agreeing(found.run) * (_items(found.answer) == _items(case.answer)),
                found.hints,
                case.options is not None,
            )
            for found in candidates(sentence, parses, case.options, lexicon, setting.program, run_for)
        ]

    def _run(self, setting: Setting, scorer: Scorer, labels: Mapping[Any, Any] | None, goal: str) -> Run:
        if not self.chooses(setting.situation):
            return setting.run()
        key = setting.situation, WORLD if setting.settles else goal
        if key not in self.trees:
            self.trees[key] = Tree(unsettled(setting.situation), key[1], setting.program)
        tree, plan = self.trees[key], self.plan
        found = self.found.setdefault(tree, {})
        for wanted in [None, labels] if labels else [None]:
            executions = tree.search(scorer, plan.width // (4 if wanted else 1) or 1, margin=plan.margin, labels=wanted)
            found |= {execution.path: execution for execution in executions}
        return Run(as_worlds(tree.worlds, list(found.values())), tuple(found.values()))


def _linear(model: Model) -> dict[str, float]:
    return {} if callable(model.choices) else model.choices


def _vector(weights: Mapping[str, float], names: Sequence[str]) -> torch.Tensor:
    return torch.tensor([weights.get(name, 0.0) for name in names], dtype=torch.float64)


def _fitted(cases: Sequence[Sequence[Row]], start: Model, anchor: Model, scorer: nn.Module | None, plan: Plan) -> Model:
    uses = Counter(name for rows in cases for name in {name for row in rows for name in (*row.features, *row.hints)})
    features = sorted({*start.parser, *(name for name, count in uses.items() if count >= plan.fewest_uses)})
    options = {option for rows in cases for row in rows for e in row.executions for option in e.options}
    choice_features = (
        [] if scorer else sorted({*_linear(start), *(name for option in options for name in option.features)})
    )
    likelihood = Likelihood(cases, features, choice_features)
    weights, centre = (_vector(model.parser, features) for model in (start, anchor))
    choice_weights, choice_centre = (_vector(_linear(model), choice_features) for model in (start, anchor))
    layers = list(scorer.double().parameters()) if scorer else []
    optimiser = torch.optim.LBFGS(
        [weights.requires_grad_(), choice_weights.requires_grad_(), *layers],
        max_iter=plan.steps,
        history_size=10,
        line_search_fn="strong_wolfe",
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        size = plan.decay * (weights - centre).square().sum()
        size = size + plan.choice_decay * sum(each.square().sum() for each in (choice_weights - choice_centre, *layers))
        (total := size / 2 - likelihood(weights, choice_weights, scorer)).backward()
        return total

    optimiser.step(loss)
    parser = {name: weight for name, weight in zip(features, weights.tolist(), strict=True) if abs(weight) > 0.01}
    choices = start.choices if scorer else dict(zip(choice_features, choice_weights.tolist(), strict=True))
    return replace(start, parser=parser, choices=choices)
