"""Parses a training question with the weights so far, and runs its readings through Prolog."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from qa.answering.candidates import Denotation, denotation
from qa.answering.scorer import Hints, hints_of
from qa.answering.setting import WORLD, Run, Setting, unsettled
from qa.answering.vocabulary import interpreted, interpreter_in, vocabulary_of
from qa.language.readings import Reading
from qa.logic.beam import Execution, Tree, agrees, as_worlds
from qa.logic.engine import GoalError, TimeLimitError
from qa.pairs import items
from worlds.records import Situation

PART_CREDIT = 0.1  # for one item of an answer that has several, which still shows what people mean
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
    any_of: bool = False  # each item of the answer is right alone
    weight: float = 1.0


@dataclass(frozen=True)
class Derivation:
    """One reading of a case. Its worlds are in groups: those of one execution in which the same candidates hold."""

    features: Mapping[str, float]
    executions: Sequence[Execution]
    execution: np.ndarray  # of each group
    shares: np.ndarray  # of each group, in the worlds of its execution
    holds: np.ndarray  # candidate × group
    right: np.ndarray  # the same: the credit for giving it
    hints: Hints | None = None

    @classmethod
    def wrong(cls, features: Mapping[str, float]) -> Derivation:
        return cls(features, Run.executions, np.zeros(1, int), np.ones(1), np.zeros((0, 1), bool), np.zeros((0, 1)))


class Search:
    """Executions found in earlier rounds stay, so that what the weights were fitted against is not forgotten."""

    def __init__(self, width: int, margin: float, trees: Trees) -> None:
        self.width, self.margin, self.trees = width, margin, trees
        self.found: dict[Tree, dict[tuple[int, ...], Execution]] = {}

    def over(self, case: Case, setting: Setting, goal: str, work: Callable[[Run], Any]) -> Any:
        """As `Setting.over`, with executions that agree with the labels among them."""
        key = setting.situation, WORLD if setting.settles else goal
        if key not in self.trees:
            self.trees[key] = Tree(unsettled(key[0]) if setting.settles else setting.worlds, key[1], setting.program)
        found, search = (
            self.found.setdefault(tree := self.trees[key], {}),
            partial(tree.search, setting.trained.choice_scorer),
        )
        for labels in [None, case.labels] if case.labels else [None]:
            executions = search(self.width // (4 if labels else 1) or 1, margin=self.margin, labels=labels)
            found |= {execution.path: execution for execution in executions}
        return work(Run(as_worlds(tree.worlds, list(found.values())), tuple(found.values())))


def derivations(case: Case, setting: Setting, parses: int, search: Search | None = None) -> list[Derivation]:
    """Empty, if no reading gives the answer. A `search` is for choices whose scores are being learned."""
    over = partial(search.over, case, setting) if search else setting.over
    if case.question is None:
        executions = over(case.goal, lambda run: run.executions)
        ones = np.ones((1, len(executions)))
        found = [
            Derivation({}, executions, np.arange(ones.size), ones[0], ones > 0, ones * _agreeing(case, executions))
        ]
    else:
        credit = credit_for(case, setting)

        def derived(reading: Reading) -> Derivation:
            try:
                if _could_give(reading, case):
                    return _grouped(
                        over(reading.goal.query, partial(denotation, reading, setting.program)), case, setting, credit
                    )
            except GoalError, TimeLimitError:  # a reading that is far from the mark may not even run
                pass
            return Derivation.wrong(reading.features)

        found = list(map(derived, interpreted(setting, case.question, case.options, parses).readings))
    return found if any(each.right.any() for each in found) else []


def credit_for(case: Case, setting: Setting) -> Callable[[str], float]:
    """An item of the answer may also be another word for a name: "couch" for sofa."""
    known = vocabulary_of(setting.situation, setting.program).classes
    said = [item.strip() for item in case.answer.split(",")]
    names = (item if item in known else interpreter_in(setting).name_of(item) or item for item in said)
    wanted = [items(case.answer), items(", ".join(names))]

    def credit(answer: str) -> float:
        if (given := items(answer)) in wanted:
            return 1.0
        among = bool(given) and any(given <= each for each in wanted)
        return among * (1.0 if case.any_of else PART_CREDIT * bool(known and len(given) == 1))

    return credit


def _could_give(reading: Reading, case: Case) -> bool:
    if case.options:
        return True
    answer = items(case.answer, True)
    counted = len(answer) <= 1 and all(map(str.isdigit, answer))
    return (reading.asks == "whether") == (answer in ({"yes"}, {"no"})) and (reading.asks != "count" or counted)


def _agreeing(case: Case, executions: Sequence[Execution]) -> np.ndarray:
    return np.array([all(agrees(option, case.labels or {}) for option in each.options) for each in executions])


def _grouped(found: Denotation, case: Case, setting: Setting, credit: Callable[[str], float]) -> Derivation:
    executions, features = found.run.executions, found.reading.features
    credits = np.array([credit(candidate.text) for candidate in found.candidates])
    if not found.holds.any() or not (case.options or credits @ found.holds.any(1)):
        return Derivation.wrong(features)
    weights = found.run.worlds.weights.reshape(len(executions), -1).sum(0)
    counting = np.flatnonzero(found.presupposed)
    holds = found.holds[:, counting]
    if not case.options:  # it does not matter which wrong answer a world gives
        holds = holds & (credits @ holds > 0)
    groups, group = np.unique(np.vstack([counting // len(weights), holds]), axis=1, return_inverse=True)
    used = groups[1:].any(1) | bool(case.options)
    execution, holds = groups[0], groups[1:][used] > 0
    right = holds * credits[used, None] * _agreeing(case, executions)[execution]
    hints = None
    if (holds.sum(0) > 1).any():
        candidates = [candidate for candidate, kept in zip(found.candidates, used, strict=True) if kept]
        hints = hints_of(replace(found, candidates=candidates), setting.program)
    return Derivation(
        features, executions, execution, np.bincount(group, weights[counting % len(weights)]), holds, right, hints
    )
