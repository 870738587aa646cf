"""The denotation of a reading: each answer that its goal gives, and the worlds in which it gives it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from qa.answering.options import held
from qa.answering.setting import Run
from qa.language.readings import ANSWER, Offer, Reading
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import LIST

MOST_LISTS = 40  # the likeliest; each of the rest has under a fortieth of the weight
NOTHING = "nothing"


@dataclass(frozen=True)
class Candidate:
    text: str
    values: tuple[Any, ...]  # of Answer: one, or those that make an option right
    referent: str | None = None  # the object that it is said of, where one of several is meant
    offer: Offer | None = None


@dataclass(frozen=True, eq=False)
class Denotation:
    reading: Reading
    run: Run
    candidates: list[Candidate]
    holds: np.ndarray  # candidate × world
    presupposed: np.ndarray  # the worlds that count

    @cached_property
    def weights(self) -> np.ndarray:
        """Of the worlds, given what the goal presupposes."""
        weights = self.run.worlds.weights * self.presupposed
        return weights / (weights.sum() or 1)

    @cached_property
    def contested(self) -> bool:
        """Whether some world has several candidates to share its weight among."""
        return bool(self.holds.sum() > self.holds.any(0).sum())


def denotation(reading: Reading, program: Program, run: Run) -> Denotation:
    goal, count = reading.goal, len(run.worlds)
    variables = [ANSWER, *filter(None, [goal.referent])]
    solutions, presupposed = engine.outcomes(run.worlds, variables, goal.members or goal.query, program)
    if reading.offers is not None:
        rows = _offered(reading.offers, solutions, run.worlds.weights)
    elif goal.members:  # the same as distinct_values/3, which would send thousands of lists
        lists = likeliest_sets(
            {value: holds for (value,), holds in solutions.items()}, run.worlds.weights * presupposed
        )
        rows = [(Candidate(text((LIST, *items)), ((LIST, *items),)), holds) for items, holds in lists.items()]
    else:
        rows = [(Candidate(text(value), (value,), *referent), holds) for (value, *referent), holds in solutions.items()]
    holds = np.array([holds for _, holds in rows], bool).reshape(len(rows), count)
    return Denotation(reading, run, [candidate for candidate, _ in rows], holds & presupposed, presupposed)


def _offered(
    offers: tuple[Offer, ...], solutions: Mapping[tuple, np.ndarray], weights: np.ndarray
) -> list[tuple[Candidate, np.ndarray]]:
    by_value: dict[Any, np.ndarray] = {}
    referents = {}
    for (value, *referent), holds in sorted(solutions.items(), key=lambda solution: solution[1] @ weights):
        for item in items_of(value):
            by_value[item], referents[item] = by_value.get(item, False) | holds, next(iter(referent), None)
    return [
        (Candidate(offer.text, values, referents.get(values[0]) if values else None, offer), holds)
        for offer, values, holds in held(offers, by_value, len(weights))
    ]


def likeliest_sets(
    members: Mapping[Any, np.ndarray], weights: np.ndarray, most: int = MOST_LISTS
) -> dict[tuple, np.ndarray]:
    """The worlds of each of the likeliest sets. Of equals, the one whose members are likeliest goes first."""
    held_in = np.array([np.ones(len(weights), bool), *members.values()])
    codes = np.ascontiguousarray(np.packbits(held_in, axis=0).T)
    _, examples, sets = np.unique(codes.view(f"V{codes.shape[1]}").ravel(), return_index=True, return_inverse=True)
    totals, agreement = np.bincount(sets, weights), (held_in @ weights - weights.sum() / 2) @ held_in[:, examples]
    ranked = np.lexsort((-agreement, -totals.round(12)))[:most]
    return {tuple(compress(members, held_in[1:, examples[n]])): sets == n for n in ranked if totals[n]}


def items_of(value: Any) -> tuple[Any, ...]:
    return value[1:] if isinstance(value, tuple) and value[0] == LIST else (value,)


def text(value: Any) -> str:
    if not isinstance(value, tuple):
        return str(value)
    if value[0] == LIST:
        return ", ".join(map(text, value[1:])) or NOTHING
    return f"{value[0]} in {', '.join(map(text, value[1:]))}"
