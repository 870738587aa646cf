"""Beam search over the executions of a goal that calls `choose`."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from qa.logic import engine
from qa.logic.engine import Program, TimeLimitError
from worlds.sampling import Variable, Worlds

WIDTH = 1024
MARGIN = 14.0  # an execution whose score is this far below the best is dropped


@dataclass(frozen=True, eq=False, slots=True)
class Option:
    """One way to make a choice. A Prolog compound is a tuple, such as ("eats", "fox", "hare")."""

    choice: Any
    value: Any
    log_prior: float
    features: Mapping[str, float]


Scorer = Callable[[Sequence[Option]], Sequence[float]]


def log_linear(weights: Mapping[str, float]) -> Scorer:
    return lambda options: [sum(weights.get(name, 0) * x for name, x in o.features.items()) for o in options]


UNTRAINED = log_linear({})


class Execution(NamedTuple):
    score: float  # the sum of its options' log priors and scores
    path: tuple[int, ...]
    options: tuple[Option, ...]


class Tree:
    """The choices of one goal. What Prolog says of each path is kept, since it does not depend on any weights."""

    def __init__(self, worlds: Worlds, goal: str, program: Program) -> None:
        self.worlds, self.goal, self.program = worlds, goal, program
        self.pruned = False  # whether the last search left out an execution within the margin
        self._next: dict[tuple[int, ...], list[tuple[int, Option]] | str] = {}
        self._offers: dict[str, list[tuple[int, Option]]] = {}

    def search(
        self,
        scorer: Scorer = UNTRAINED,
        width: int = WIDTH,
        *,
        margin: float = MARGIN,
        solved: bool = False,
        labels: Mapping[Any, Any] | None = None,
        seed: int | None = None,
    ) -> list[Execution]:
        """Executions, best first: if asked, only those that solve the goal and agree with `labels`.

        A full beam keeps the best. With a `seed` it keeps a fair sample, whose scores stand in for those left out.
        """
        narrowed = _best if seed is None else partial(_sampled, np.random.default_rng(seed))
        scores: dict[Option, float] = {}
        live, finished = [Execution(0.0, (), ())], list[Execution]()
        deadline = time.monotonic() + self.program.time_limit
        self.pruned = False
        while live:
            if time.monotonic() > deadline:
                limit = f"{self.program.time_limit:g} s"
                raise TimeLimitError(f"Cannot run the goal: it was still making choices at the time limit of {limit}.")
            self._explore([execution.path for execution in live])
            steps = []
            for execution in live:
                if isinstance(offers := self._next[execution.path], list):
                    steps += [(execution, *offer) for offer in offers if not labels or agrees(offer[1], labels)]
                elif offers == "solved" or not solved:
                    finished.append(execution)
            if new := [option for option in dict.fromkeys(step[2] for step in steps) if option not in scores]:
                scores |= {option: option.log_prior + score for option, score in zip(new, scorer(new), strict=True)}
            kept = narrowed([execution.score for execution in finished], width)
            self.pruned |= len(kept) < len(finished)
            finished = [finished[at]._replace(score=score) for at, score in kept]
            totals = [execution.score + scores[option] for execution, _, option in steps]
            least = max([*totals, *(execution.score for execution in finished)], default=0) - margin
            if len(finished) == width and np.logaddexp.reduce(totals) < min(score for _, score in kept):
                self.pruned |= any(total >= least for total in totals)
                break
            grown = ((score, *steps[at]) for at, score in narrowed(totals, width) if score >= least)
            live = [Execution(score, (*e.path, number), (*e.options, option)) for score, e, number, option in grown]
            self.pruned |= sum(total >= least for total in totals) > width
        return sorted(finished, key=lambda execution: -execution.score)

    def _explore(self, paths: list[tuple[int, ...]]) -> None:
        paths = [path for path in paths if path not in self._next]
        replies = engine.next_choices(self.worlds, self.goal, self.program, paths) if paths else []
        for path, reply in zip(paths, replies, strict=True):
            self._next[path] = reply if isinstance(reply, str) else self._options(*reply)

    def _options(self, choice: Any, offers: list[Any]) -> list[tuple[int, Option]]:
        """The same objects for the same offers, so that each is scored once."""
        if (key := repr((choice, offers))) not in self._offers:
            self._offers[key] = [
                (number, Option(engine.as_data(choice), engine.as_data(value), math.log(prior), _summed(features)))
                for number, (value, prior, features) in enumerate(offers)
                if prior
            ]
        return self._offers[key]


def softmax(scores: Sequence[float] | np.ndarray) -> np.ndarray:
    """SciPy's would add a fifth to the start of every command."""
    return np.exp(scores - np.logaddexp.reduce(scores))


def _best(scores: list[float], width: int) -> list[tuple[int, float]]:
    return sorted(enumerate(scores), key=lambda pair: -pair[1])[:width]


def _sampled(random: np.random.Generator, scores: list[float], width: int) -> list[tuple[int, float]]:
    """Fearnhead and Clifford (2003): those above a threshold stay as they are, and the rest are drawn in strata."""
    if len(scores) <= width:
        return list(enumerate(scores))
    weights = np.exp(np.subtract(scores, top := float(np.max(scores)))) + 1e-300
    tails = np.sort(weights).cumsum()[::-1][:width]  # of all but the heaviest 0, 1, 2, ...
    threshold = (tails / np.arange(width, 0, -1)).min()
    heavy = weights > threshold * (1 + 1e-9)
    light, draws = np.flatnonzero(~heavy), width - heavy.sum()
    ends = weights[light].cumsum()
    drawn = light[np.searchsorted(ends, (np.arange(draws) + random.random(draws)) / draws * ends[-1])]
    weights = weights * heavy + np.bincount(drawn, minlength=len(scores)) * ends[-1] / max(int(draws), 1)
    return [(at, top + math.log(weights[at])) for at in np.flatnonzero(weights).tolist()]


def agrees(option: Option, labels: Mapping[Any, Any]) -> bool:
    return labels.get(option.choice, option.value) == option.value


def _summed(features: list[tuple[Any, float]]) -> dict[str, float]:
    total: dict[str, float] = {}
    for name, amount in features:
        total[str(name)] = total.get(str(name), 0) + amount
    return total


def as_worlds(
    base: Worlds, executions: Sequence[Execution], *, searched: bool = True, estimated: bool = False
) -> Worlds:
    """Each execution in each of the base worlds, execution by execution."""
    weights = softmax([execution.score for execution in executions])
    made: dict[Any, dict[int, Any]] = {}
    for number, execution in enumerate(executions):
        for option in execution.options:
            made.setdefault(option.choice, {})[number] = option.value
    variables, rows = [], np.zeros((len(made), len(executions)), np.uint16)
    for (choice, taken), row in zip(made.items(), rows, strict=True):
        outcomes = [*dict.fromkeys(taken.values()), None]
        row[:] = [outcomes.index(taken.get(number)) for number in range(len(executions))]
        variables.append(Variable(("chosen", choice), outcomes, np.bincount(row, weights, len(outcomes))))
    choices = np.vstack([np.tile(base.choices.astype(np.uint16), len(executions)), rows.repeat(len(base), axis=1)])
    weights = np.outer(weights, base.weights).ravel()
    return Worlds(base.situation, base.variables + variables, choices, weights, searched, estimated or base.estimated)
