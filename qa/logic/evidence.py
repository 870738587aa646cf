"""Worlds given that some goals hold, however unlikely they were.

Only the facts that the goals look up matter, and a variable's other outcomes count as one. What is left is usually
small enough to enumerate, which is exact. Otherwise it is sampled with importance weights.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from qa.logic import engine
from qa.logic.beam import softmax
from qa.logic.engine import Program
from qa.logic.terms import string
from worlds.errors import InputError
from worlds.records import Situation
from worlds.sampling import Variable, Worlds, enumerated, sampled, variables

MOST_CELLS = 2**24  # worlds × variables, in one pass
MOST_WORLDS = 2**17
TEMPERATURES = (1, 0.6, 0.3, 0)  # powers of the prior, tried until some worlds fit
ADAPTATIONS = 8
ENOUGH, TOO_FEW = 2000, 30  # effective numbers of worlds


class ImpossibleError(InputError):
    """Evidence that holds in no world."""


@dataclass(frozen=True)
class Posterior:
    """`worlds` all fit the evidence. In them, one outcome of each variable stands for all those in its `unasked`."""

    worlds: Worlds
    unasked: list[np.ndarray]
    complete: bool  # every way to fit is there

    def marginals(self) -> list[Variable]:
        found = []
        for variable, row, rest in zip(self.worlds.variables, self.worlds.choices, self.unasked, strict=True):
            shares = np.bincount(row, self.worlds.weights, len(rest))
            if rest.any():
                shares[rest] = shares[rest].sum() * variable.probabilities[rest] / variable.probabilities[rest].sum()
            found.append(replace(variable, probabilities=shares))
        return found

    def narrowed(self) -> list[Variable]:
        """The variables without the outcomes that the evidence rules out."""
        if not self.complete:
            return self.worlds.variables
        kept = [
            v.probabilities * (marginal.probabilities > 0)
            for v, marginal in zip(self.worlds.variables, self.marginals(), strict=True)
        ]
        return [replace(v, probabilities=p / p.sum()) for v, p in zip(self.worlds.variables, kept, strict=True)]

    @property
    def independent(self) -> bool:
        """Whether the narrowed variables say all that the evidence does."""
        return self.complete and len(self.worlds) == math.prod(len(np.unique(row)) for row in self.worlds.choices)


def conjunction(goals: Sequence[str]) -> str:
    """That each of the goals has a solution."""
    return ", ".join(f"\\+ \\+ ({goal.strip().removesuffix('.')}\n)" for goal in goals) or "true"


def impossible(goals: Sequence[str], complete: bool = True) -> ImpossibleError:
    verdict = "is impossible: it holds in no world" if complete else "is impossible, or too unlikely to reason from"
    return ImpossibleError(f"The evidence {goals[-1].strip()}{', with the rest,' * (len(goals) > 1)} {verdict}.")


def restricted(worlds: Worlds, fits: np.ndarray) -> Worlds:
    weights = worlds.weights[fits]
    return replace(worlds, choices=worlds.choices[:, fits], weights=weights / (weights.sum() or 1))


def posterior(situation: Situation, goals: Sequence[str], program: Program, seed: int = 0) -> Posterior:
    """One goal at a time, so that what each rules out makes the next smaller."""
    unknowns = variables(situation)
    for count in range(1, len(goals) + 1):
        found = _Search(situation, unknowns, conjunction(goals[:count]), program, seed).posterior()
        if not len(found.worlds):
            raise impossible(goals[:count], found.complete)
        unknowns = found.narrowed()
    return found


def conditioned(situation: Situation, goals: Sequence[str], program: Program, count: int, seed: int) -> Worlds:
    """As `possible_worlds`, given the goals."""
    found = posterior(situation, goals, program, seed)
    unknowns = found.narrowed()
    if _size([variable.probabilities for variable in unknowns]) <= count:
        worlds = enumerated(situation, unknowns)
        return restricted(worlds, engine.holds(worlds, conjunction(goals), program))
    if count == 1:
        return found.worlds.likeliest()
    random = np.random.default_rng(seed)
    choices = found.worlds.resampled(count, random).choices
    for variable, row, rest in zip(unknowns, choices, found.unasked, strict=True):
        if (open_ := rest[row]).any():
            within = replace(variable, probabilities=(p := variable.probabilities * rest) / p.sum())
            row[open_] = sampled(situation, [within], open_.sum(), random.integers(2**32).item()).choices[0]
    return Worlds(situation, unknowns, choices, np.full(count, 1 / count))


def _size(priors: Sequence[np.ndarray]) -> int:
    return math.prod(int(np.count_nonzero(prior)) for prior in priors)


class _Search:
    def __init__(self, situation: Situation, unknowns: list[Variable], goal: str, program: Program, seed: int) -> None:
        self.situation, self.unknowns, self.goal, self.program = situation, unknowns, goal, program
        self.random = np.random.default_rng(seed)
        self.unasked = [variable.probabilities > 0 for variable in unknowns]
        self.most = int(np.clip(MOST_CELLS // max(len(unknowns), 1), 4096, MOST_WORLDS))

    def posterior(self) -> Posterior:
        """Starts again whenever the goal turns out to look up more."""
        while True:
            self.surprised = False
            priors = [self._merged(v.probabilities, rest) for v, rest in zip(self.unknowns, self.unasked, strict=True)]
            complete = _size(priors) <= self.most
            worlds = self._fitting(enumerated(self.situation, self._with(priors))) if complete else self._sample(priors)
            if not self.surprised:
                return Posterior(worlds, self.unasked, complete)

    @staticmethod
    def _merged(prior: np.ndarray, rest: np.ndarray) -> np.ndarray:
        merged = prior * ~rest
        merged[(prior * rest).argmax()] += prior[rest].sum()
        return merged

    def _with(self, priors: Sequence[np.ndarray]) -> list[Variable]:
        return [replace(v, probabilities=prior / prior.sum()) for v, prior in zip(self.unknowns, priors, strict=True)]

    def _fitting(self, worlds: Worlds) -> Worlds:
        worlds = replace(worlds, variables=self.unknowns)
        asked = set(map(engine.as_data, engine.request(worlds, self.program, "looked_up", string(self.goal))))
        for number, index, fact in worlds.dependencies():
            if fact in asked and self.unasked[number][index].any():
                self.unasked[number][index] = False
                self.surprised = True
        return restricted(worlds, engine.holds(worlds, self.goal, self.program))

    def _sample(self, priors: list[np.ndarray]) -> Worlds:
        def drawn(proposal: list[np.ndarray]) -> tuple[Worlds, np.ndarray]:
            unknowns = self._with(proposal)
            worlds = self._fitting(
                sampled(self.situation, unknowns, self.most // 2, self.random.integers(2**32).item())
            )
            ratios = zip(priors, unknowns, worlds.choices, strict=True)
            logs = (np.log(prior[row] / v.probabilities[row]) for prior, v, row in ratios)
            return worlds, sum(logs, np.zeros(len(worlds)))

        for power in TEMPERATURES:
            worlds, logs = drawn(proposal := [(prior > 0) * prior**power for prior in priors])
            if self.surprised or len(worlds) >= TOO_FEW:
                break
        for _ in range(ADAPTATIONS):
            if self.surprised or not len(worlds) or _effective(logs) >= ENOUGH:
                break
            power = next(p for p in (1, 0.5, 0.2, 0.1, 0) if _effective(p * logs) >= min(300, len(logs) - 1))
            shares = [
                np.bincount(row, softmax(power * logs), len(q)) for row, q in zip(worlds.choices, proposal, strict=True)
            ]
            worlds, logs = drawn(
                proposal := [0.9 * s + 0.1 * q / q.sum() for s, q in zip(shares, proposal, strict=True)]
            )
        if not len(worlds) or _effective(logs) < TOO_FEW:
            return restricted(worlds, np.zeros(len(worlds), bool))
        return replace(worlds, weights=softmax(logs))


def _effective(log_weights: np.ndarray) -> float:
    return float(1 / (softmax(log_weights) ** 2).sum())
