"""P(meant | reading, world): shares each world's weight among the candidates that hold in it.

A candidate's score is the weight of the hints that the domain's hint/3 gives about its topics: its values and its
referent. A score can only divide, so a candidate is never likelier than its solution.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from qa.answering.candidates import Denotation
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import atom, listed, term


@dataclass(frozen=True)
class Hints:
    """A hint has a weight under each of the `contexts`."""

    contexts: list[str]
    of_topics: list[dict[str, float]]  # the probability of each hint
    topics: np.ndarray  # candidate × topic: how much each counts

    def features(self) -> dict[str, list[str]]:
        return {hint: [context + hint for context in self.contexts] for hint in set().union(*self.of_topics)}

    def scores(self, weights: Mapping[str, float]) -> np.ndarray:
        worth = {hint: sum([weights.get(name, 0) for name in names]) for hint, names in self.features().items()}
        return self.topics @ [sum([worth[hint] * p for hint, p in each.items()]) for each in self.of_topics]


def meant(found: Denotation, program: Program, weights: Mapping[str, float]) -> np.ndarray:
    """The probability of each candidate."""
    if not found.contested:
        return found.holds @ found.weights
    scores = hints_of(found, program).scores(weights)
    salience, holds = np.exp((scores - scores.max()).clip(-30), dtype=np.float32), found.holds.astype(np.float32)
    totals = salience @ holds
    return salience * (holds @ (found.weights / np.where(totals, totals, 1)).astype(np.float32))


def hints_of(found: Denotation, program: Program) -> Hints:
    reading, candidates = found.reading, found.candidates
    shares = [
        {value: 1 / len(candidate.values) for value in candidate.values}
        | ({candidate.referent: 1.0} if candidate.referent else {})
        for candidate in candidates
    ]
    topics = list(dict.fromkeys(topic for each in shares for topic in each))
    contexts = [*reading.mentions.contexts, *(relation for relation, _ in reading.goal.anchors[:1])]
    prefixes = [f"hint {reading.asks}: ", *(f"hint {reading.asks} {context}: " for context in contexts)]
    hints: list[dict[str, float]] = [{} for _ in topics]
    if topics and engine.defines(program, "hint/3"):
        anchors = _anchors(found, program)
        pairs = (
            f"({term(topic)})-{listed(map(atom, anchors.get(topic, reading.mentions.entities)))}" for topic in topics
        )
        goal = f"nth0(N, {listed(pairs)}, Topic-Named), hint(Topic, Named, Hint)"
        for (number, hint), chance in engine.values(found.run.worlds, ("N", "Hint"), goal, program).items():
            hints[number][str(hint)] = chance
    columns = {topic: number for number, topic in enumerate(topics)}
    matrix = np.zeros((len(candidates), len(topics)))
    for row, each in zip(matrix, shares, strict=True):
        row[[columns[topic] for topic in each]] = list(each.values())
    if reading.offers is None:
        return Hints(prefixes, hints, matrix)
    kinds = [{f"option {offer.kind}": 1.0} for offer in reading.offers]
    return Hints(prefixes, hints + kinds, np.hstack([matrix, np.eye(len(kinds))]))


def _anchors(found: Denotation, program: Program) -> dict[Any, list[str]]:
    """For each referent, the objects that it is likeliest to be located by."""
    goal = found.reading.goal
    if not (goal.referent and goal.anchors):
        return {}
    chances: dict[Any, dict[str, float]] = defaultdict(dict)
    for (referent, anchor), chance in engine.values(
        found.run.worlds, (goal.referent, goal.anchors[0][1]), goal.query, program
    ).items():
        chances[referent][anchor] = chance
    return {referent: [a for a, p in each.items() if p > max(each.values()) / 2] for referent, each in chances.items()}
