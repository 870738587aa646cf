"""Possible worlds of a scene or a food web: sampled, enumerated, or the single best."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from worlds.errors import InputError
from worlds.foodweb import FoodWeb, Link
from worlds.records import Situation
from worlds.scene import Scene, twin_name

DEFAULT_WORLDS = 4096
MAX_WORLDS = 1_000_000


@dataclass(frozen=True)
class Variable:
    """One uncertain thing about a scene. Its last outcome is None, "none of these", where that can happen."""

    attribute: str  # class, color, copies, room, or chosen
    subject: Any
    outcomes: list[Any]
    probabilities: np.ndarray


@dataclass(frozen=True, eq=False)
class Worlds:
    """`choices[v, w]` indexes the outcome of variable `v` in world `w`. The weights sum to 1."""

    situation: Situation
    variables: list[Variable]
    choices: np.ndarray
    weights: np.ndarray
    searched: bool = False  # these are the executions of one goal

    def __len__(self) -> int:
        return len(self.weights)

    def attributes(self) -> Iterator[tuple[str, Any, list[Any], np.ndarray]]:
        """(attribute, subject, values, each world's index into them), where an index past the end means none."""
        for number, subject, twin in _subjects(self.variables):
            variable, row = self.variables[number], self.choices[number]
            values = [outcome for outcome in variable.outcomes if outcome is not None]
            if twin:
                row = np.where(twin.exists[self.choices[twin.variable]], row, len(values))
            if values:
                yield variable.attribute, subject, values, row

    def dependencies(self) -> Iterator[tuple[int, int | slice, tuple]]:
        """(variable, outcomes, fact), where those outcomes must be told apart to know whether the fact holds."""
        for number, subject, twin in _subjects(self.variables):
            variable = self.variables[number]
            for index, value in enumerate(variable.outcomes):
                fact = ("room", value) if variable.attribute == "room" else (variable.attribute, subject, value)
                yield number, index, fact
                if twin:
                    yield twin.variable, slice(None), fact

    def resampled(self, count: int, random: np.random.Generator) -> Worlds:
        """Each world gets its share of `count` equal ones, to within one."""
        points = (np.arange(count) + random.random()) / count
        drawn = self.weights.cumsum().searchsorted(points).clip(max=len(self) - 1)
        return replace(self, choices=self.choices[:, random.permutation(drawn)], weights=np.full(count, 1 / count))

    def at_most(self, count: int, seed: int) -> Worlds:
        return self if len(self) <= count else self.resampled(count, np.random.default_rng(seed))

    def likeliest(self) -> Worlds:
        return replace(self, choices=self.choices[:, [self.weights.argmax()]], weights=np.ones(1))


class _Twin(NamedTuple):
    variable: int  # the one that says how many objects its segment holds
    exists: np.ndarray  # under each outcome of that


def _subjects(unknowns: list[Variable]) -> Iterator[tuple[int, Any, _Twin | None]]:
    """Each variable with each thing that it is about. A segment's twins share its class and colour."""
    copies = {variable.subject: number for number, variable in enumerate(unknowns) if variable.attribute == "copies"}
    for number, variable in enumerate(unknowns):
        if variable.attribute != "copies":
            yield number, variable.subject, None
            if variable.subject in copies:
                held = np.array([count or 1 for count in unknowns[copies[variable.subject]].outcomes])
                for least in range(2, held.max() + 1):
                    yield number, twin_name(variable.subject, least), _Twin(copies[variable.subject], held >= least)


def arrow_name(number: int) -> str:
    return f"a{number + 1}"


def is_sure(arrow: tuple[Link, ...]) -> bool:
    return len(arrow) == 1 and arrow[0].probability >= 1


def meanings(arrow: tuple[Link, ...], name: str) -> Variable:
    posterior: dict[tuple[str, str, str], float] = defaultdict(float)
    for link in arrow:
        posterior["eats", link.eater, link.eaten] += link.probability
    return _variable("chosen", name, posterior)


def variables(scene: Situation) -> list[Variable]:
    if isinstance(scene, FoodWeb):
        return [meanings(arrow, arrow_name(n)) for n, arrow in enumerate(scene.arrows) if not is_sure(arrow)]
    if not isinstance(scene, Scene):
        return []
    found = [_variable("room", "", scene.room)]
    for segment in scene.segments:
        found += [_variable("class", segment.id, segment.classes), _variable("color", segment.id, segment.colors)]
        if segment.copies:
            found.append(_variable("copies", segment.id, segment.copies))
    return found


def _variable(attribute: str, subject: str, posterior: dict) -> Variable:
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


def possible_worlds(scene: Situation, count: int = DEFAULT_WORLDS, seed: int = 0) -> Worlds:
    """The best world if `count` is 1, every world if there are at most `count`, and otherwise a sample."""
    check_settings(count, seed)
    if count == 1:
        return best_world(scene)
    unknowns = variables(scene)
    if math.prod(len(variable.outcomes) for variable in unknowns) <= count:
        return enumerated(scene, unknowns)
    return sampled(scene, unknowns, count, seed)


def best_world(scene: Situation) -> Worlds:
    unknowns = variables(scene)
    best = np.array([variable.probabilities.argmax() for variable in unknowns], int)
    return Worlds(scene, unknowns, best[:, None], np.ones(1))


def enumerated(scene: Situation, unknowns: list[Variable]) -> Worlds:
    possible = [np.flatnonzero(variable.probabilities) for variable in unknowns]
    numbers = np.arange(math.prod(map(len, possible)))
    choices, weights = np.zeros((len(unknowns), len(numbers)), np.uint16), np.ones(len(numbers))
    for variable, outcomes, row in zip(unknowns, possible, choices, strict=True):
        row[:] = outcomes[0]
        if len(outcomes) > 1:
            numbers, digits = np.divmod(numbers, len(outcomes))
            row[:] = outcomes[digits]
            weights *= variable.probabilities[row]
    return Worlds(scene, unknowns, choices, weights)


def sampled(scene: Situation, unknowns: list[Variable], count: int, seed: int) -> Worlds:
    """Stratified: each outcome gets its share of the worlds to within one, in an order of its own."""
    random = np.random.default_rng(seed)
    choices = np.zeros((len(unknowns), count), np.uint16)
    for variable, row in zip(unknowns, choices, strict=True):
        row[:] = variable.probabilities.argmax()
        if np.count_nonzero(variable.probabilities) > 1:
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
    for number, subject, twin in _subjects(unknowns):
        variable, in_best, also = unknowns[number], True, []
        bounds, best = [0, *variable.probabilities.cumsum().tolist()], variable.probabilities.argmax()
        if twin:  # "one object" is the last outcome, so the twin's share of the draws starts where it first exists
            chances = unknowns[twin.variable].probabilities
            low = chances[: twin.exists.argmax()].sum()
            in_best, also = twin.exists[chances.argmax()], [(twin.variable, low, low + chances[twin.exists].sum())]
        for index, value in enumerate(variable.outcomes):
            if value is not None:
                ranges = [(number, bounds[index], bounds[index + 1]), *also]
                yield RangedFact(variable.attribute, subject, value, in_best and index == best, ranges)
