"""Possible worlds of a scene: sampled, enumerated, or the single best."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from numbers import Integral
from typing import Literal

import numpy as np

from worlds.errors import InputError
from worlds.scene import Scene

DEFAULT_WORLDS = 4096
MAX_WORLDS = 1_000_000


@dataclass(frozen=True)
class Variable:
    """One uncertain thing about a scene. Its last outcome is None, "none of these", where that can happen."""

    attribute: Literal["class", "color", "copies", "room"]
    subject: str
    outcomes: list[str | int | None]
    probabilities: np.ndarray


@dataclass(frozen=True, eq=False)
class Worlds:
    """`choices[v, w]` indexes the outcome of variable `v` in world `w`. The weights sum to 1."""

    scene: Scene
    variables: list[Variable]
    choices: np.ndarray
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.weights)

    def attributes(self) -> Iterator[tuple[str, str, list[str], np.ndarray]]:
        """(attribute, subject, values, each world's index into them), where an index past the end means none.

        A segment's twins share its class and colour, in the worlds where it holds that many objects.
        """
        rows = list(zip(self.variables, self.choices, strict=True))
        copies = {v.subject: np.array([n or 1 for n in v.outcomes])[row] for v, row in rows if v.attribute == "copies"}
        twins = {segment.id: segment.twins for segment in self.scene.segments}
        for variable, row in rows:
            values = [outcome for outcome in variable.outcomes if isinstance(outcome, str)]
            if values:
                yield variable.attribute, variable.subject, values, row
                for number, twin in enumerate(twins.get(variable.subject, ()), start=2):
                    yield (
                        variable.attribute,
                        twin,
                        values,
                        np.where(copies[variable.subject] >= number, row, len(values)),
                    )


def variables(scene: Scene) -> list[Variable]:
    found = [_variable("room", "", scene.room)]
    for segment in scene.segments:
        found += [_variable("class", segment.id, segment.classes), _variable("color", segment.id, segment.colors)]
        if segment.copies:
            found.append(_variable("copies", segment.id, segment.copies))
    return found


def _variable(attribute: Literal["class", "color", "copies", "room"], subject: str, posterior: dict) -> Variable:
    possible = {outcome: p for outcome, p in sorted(posterior.items()) if p > 0}  # whatever the order in the file
    if (missing := 1 - sum(possible.values())) > 1e-9:
        possible[None] = missing
    probabilities = np.array(list(possible.values()))
    return Variable(attribute, subject, list(possible), probabilities / probabilities.sum())


def check_settings(count: int, seed: int) -> None:
    if not isinstance(count, Integral) or not 1 <= count <= MAX_WORLDS:
        raise InputError(f"The number of worlds must be a whole number from 1 to {MAX_WORLDS:,}, not {count!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")


def possible_worlds(scene: Scene, count: int = DEFAULT_WORLDS, seed: int = 0) -> Worlds:
    """The best world if `count` is 1, every world if there are at most `count`, and otherwise a sample."""
    check_settings(count, seed)
    if count == 1:
        return best_world(scene)
    unknowns = variables(scene)
    if math.prod(len(variable.outcomes) for variable in unknowns) <= count:
        return _enumerated(scene, unknowns)
    return _sampled(scene, unknowns, count, seed)


recent_worlds = lru_cache(maxsize=4)(possible_worlds)  # the same object each time, which spares Prolog a reload


def best_world(scene: Scene) -> Worlds:
    unknowns = variables(scene)
    return Worlds(scene, unknowns, np.array([[variable.probabilities.argmax()] for variable in unknowns]), np.ones(1))


def _enumerated(scene: Scene, unknowns: list[Variable]) -> Worlds:
    sizes = np.array([len(variable.outcomes) for variable in unknowns])
    choices = np.arange(sizes.prod()) // (sizes.cumprod() // sizes)[:, None] % sizes[:, None]
    weights = np.prod([variable.probabilities[row] for variable, row in zip(unknowns, choices, strict=True)], axis=0)
    return Worlds(scene, unknowns, choices, weights)


def _sampled(scene: Scene, unknowns: list[Variable], count: int, seed: int) -> Worlds:
    """Stratified: each outcome gets its share of the worlds to within one, in an order of its own."""
    random = np.random.default_rng(seed)
    choices = np.zeros((len(unknowns), count), np.uint16)
    for variable, row in zip(unknowns, choices, strict=True):
        if len(variable.outcomes) > 1:
            ends = np.minimum(variable.probabilities[:-1].cumsum() * count + random.random(), count).astype(int)
            shares = np.diff(ends, prepend=0, append=count)
            row[:] = random.permutation(np.repeat(np.arange(len(shares)), shares))
    return Worlds(scene, unknowns, choices, np.full(count, 1 / count))


@dataclass(frozen=True)
class Draws:
    """Stratified random numbers that any number of scenes can share: each row is an order of the worlds."""

    count: int
    seed: int
    variables: int

    def rows(self) -> Iterator[np.ndarray]:
        random = np.random.default_rng(self.seed)
        return (random.permutation(self.count).astype(np.uint32) for _ in range(self.variables))


@dataclass(frozen=True)
class RangedFact:
    """It holds in the worlds whose draws, as shares of the way from 0 to 1, fall in each (variable, low, high)."""

    attribute: str
    subject: str
    value: str
    in_best_world: bool
    ranges: list[tuple[int, float, float]]


def ranged_facts(scene: Scene) -> Iterator[RangedFact]:
    unknowns = variables(scene)
    numbers = {(variable.attribute, variable.subject): number for number, variable in enumerate(unknowns)}
    segments = {segment.id: segment for segment in scene.segments}
    for number, variable in enumerate(unknowns):
        bounds, best = [0, *variable.probabilities.cumsum().tolist()], variable.probabilities.argmax()
        subjects: list[tuple[str, bool, list]] = [(variable.subject, True, [])]
        if copies := numbers.get(("copies", variable.subject)):
            counts, chances = np.array([n or 1 for n in unknowns[copies].outcomes]), unknowns[copies].probabilities
            subjects += [
                (twin, counts[chances.argmax()] >= least, [(copies, 0, chances[counts >= least].sum())])
                for least, twin in enumerate(segments[variable.subject].twins, start=2)
            ]
        for (subject, in_best, also), (index, value) in product(subjects, enumerate(variable.outcomes)):
            if isinstance(value, str):
                ranges = [(number, bounds[index], bounds[index + 1]), *also]
                yield RangedFact(variable.attribute, subject, value, in_best and index == best, ranges)
