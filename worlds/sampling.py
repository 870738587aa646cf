"""Possible worlds of a scene or a food web: sampled, enumerated, or the single best."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from worlds.errors import InputError
from worlds.foodweb import FoodWeb, Link
from worlds.records import Situation
from worlds.scene import Scene, twin_name

DEFAULT_WORLDS = 4096
MAX_WORLDS = 1_000_000
SHARED_VARIABLES = 256  # up to this many, in up to the default number of worlds, scenes share their draws
Fact = tuple[Any, ...]  # a predicate and its arguments


@dataclass(frozen=True)
class Variable:
    """One uncertain thing, whose outcomes are facts. The last is None, "none of these", where that can happen."""

    stem: Fact  # all of each fact but its last argument, which is the outcome: ("class", "s1")
    outcomes: list[Any]
    probabilities: np.ndarray


class Rivals(NamedTuple):
    """Facts of which at most one holds."""

    stem: Fact
    outcomes: list[Any]
    row: np.ndarray  # each world's index into the outcomes; one past the end means none
    variable: int | None  # if it alone decides


class Strata(NamedTuple):
    """Each outcome holds in the worlds whose rank, in its variable's draw, is between the end before and its own."""

    draws: Draws
    ends: np.ndarray  # variable × outcome


@dataclass(frozen=True, eq=False)
class Worlds:
    """`choices[v, w]` indexes the outcome of variable `v` in world `w`. The weights sum to 1."""

    situation: Situation
    variables: list[Variable]
    choices: np.ndarray
    weights: np.ndarray
    searched: bool = False  # these are the executions of one goal
    estimated: bool = False  # a beam chose them, and left some out
    strata: Strata | None = field(default=None, init=False)  # which `replace` drops, as the choices may change

    def __len__(self) -> int:
        return len(self.weights)

    def rivals(self) -> Iterator[Rivals]:
        for number, stem, twin in _stems(self.variables):
            row, outcomes = self.choices[number], self.variables[number].outcomes
            outcomes = outcomes[:-1] if outcomes[-1] is None else outcomes
            if twin:
                row = np.where(twin.exists[self.choices[twin.variable]], row, len(outcomes))
            if outcomes:
                yield Rivals(stem, outcomes, row, None if twin else number)

    def facts(self) -> Iterator[tuple[list[Fact], np.ndarray]]:
        """Rival facts, with each world's index into them. An index past the end means none."""
        return (([(*each.stem, outcome) for outcome in each.outcomes], each.row) for each in self.rivals())

    def facts_in(self, world: int) -> list[Fact]:
        return [rivals[row[world]] for rivals, row in self.facts() if row[world] < len(rivals)]

    def dependencies(self) -> Iterator[tuple[int, int | slice, Fact]]:
        """(variable, outcomes, fact), where those outcomes must be told apart to know whether the fact holds."""
        for number, stem, twin in _stems(self.variables):
            for index, outcome in enumerate(self.variables[number].outcomes):
                yield number, index, (*stem, outcome)
                if twin:
                    yield twin.variable, slice(None), (*stem, outcome)

    @cached_property
    def log_likelihoods(self) -> np.ndarray:
        """Of each world, but for a constant. Sampled worlds weigh the same, yet are not equally likely."""
        if np.ptp(self.weights):
            return np.log(self.weights + 1e-300)
        logs = (np.log(v.probabilities + 1e-300)[row] for v, row in zip(self.variables, self.choices, strict=True))
        return sum(logs, np.zeros(len(self)))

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


def _stems(unknowns: list[Variable]) -> Iterator[tuple[int, Fact, _Twin | None]]:
    """Each variable with each stem that it completes. A segment's twins share its class and attributes."""
    copies = {variable.stem[1]: number for number, variable in enumerate(unknowns) if variable.stem[0] == "copies"}
    for number, variable in enumerate(unknowns):
        if variable.stem[0] != "copies":
            yield number, variable.stem, None
        if variable.stem[0] in ("class", "attribute") and variable.stem[1] in copies:
            predicate, segment, *rest = variable.stem
            held = np.array([count or 1 for count in unknowns[copies[segment]].outcomes])
            for least in range(2, held.max() + 1):
                yield number, (predicate, twin_name(segment, least), *rest), _Twin(copies[segment], held >= least)


def arrow_name(number: int) -> str:
    return f"a{number + 1}"


def is_sure(arrow: tuple[Link, ...]) -> bool:
    return len(arrow) == 1 and arrow[0].probability >= 1


def meanings(arrow: tuple[Link, ...], name: str) -> Variable:
    posterior: dict[tuple[str, str, str], float] = defaultdict(float)
    for link in arrow:
        posterior["eats", link.eater, link.eaten] += link.probability
    return _variable(("chosen", name), posterior)


def variables(scene: Situation) -> list[Variable]:
    if isinstance(scene, FoodWeb):
        return [meanings(arrow, arrow_name(n)) for n, arrow in enumerate(scene.arrows) if not is_sure(arrow)]
    if not isinstance(scene, Scene):
        return []
    found = [_variable(("room",), scene.room)]
    for segment in scene.segments:
        found.append(_variable(("class", segment.id), segment.classes))
        found += [_variable(("attribute", segment.id, name), p) for name, p in sorted(segment.all_attributes.items())]
        if segment.copies:
            found.append(_variable(("copies", segment.id), segment.copies))
    return found + [_variable(("relation", r.name, r.source), {r.target: r.probability}) for r in scene.relations]


def _variable(stem: Fact, posterior: dict) -> Variable:
    possible = {outcome: p for outcome, p in sorted(posterior.items()) if p > 0}  # whatever the order in the file
    if (missing := 1 - sum(possible.values())) > 1e-9:
        possible[None] = missing
    probabilities = np.array(list(possible.values()))
    return Variable(stem, list(possible), probabilities / probabilities.sum())


def check_settings(count: int, seed: int) -> None:
    if not isinstance(count, (int, np.integer)) or not 1 <= count <= MAX_WORLDS:
        raise InputError(f"The number of worlds must be a whole number from 1 to {MAX_WORLDS:,}, not {count!r}.")
    if not isinstance(seed, (int, np.integer)) or seed < 0:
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
    draws, sizes = Draws(count, seed, len(unknowns)), np.array([len(v.outcomes) for v in unknowns], int)
    shares = np.zeros((len(unknowns), sizes.max(initial=1)))
    for variable, row in zip(unknowns, shares, strict=True):
        row[: len(variable.outcomes)] = variable.probabilities
    shares, offsets = shares.cumsum(1), np.random.default_rng([seed, 1]).random((len(unknowns), 1))
    ends = np.minimum(shares / shares[:, -1:] * count + offsets, count).astype(int)
    choices, indices = np.empty((len(unknowns), count), np.uint16), np.arange(shares.shape[1], dtype=np.uint16)
    for worlds_each, ranks, row in zip(np.diff(ends, prepend=0), draws.rows(), choices, strict=True):
        indices.repeat(worlds_each).take(ranks, out=row, mode="clip")
    worlds = Worlds(scene, unknowns, choices, np.full(count, 1 / count))
    object.__setattr__(worlds, "strata", Strata(draws, ends))
    return worlds


@dataclass(frozen=True)
class Draws:
    """Stratified random numbers that any number of scenes can share: each row gives every world a rank."""

    count: int
    seed: int
    variables: int

    @property
    def shared(self) -> bool:
        """Whether they are few enough to keep."""
        return self.count <= DEFAULT_WORLDS and self.variables <= SHARED_VARIABLES

    def rows(self) -> Iterator[np.ndarray]:
        return (
            (_kept_draw if self.shared else _draw)(self.count, self.seed, number) for number in range(self.variables)
        )


def _draw(count: int, seed: int, number: int) -> np.ndarray:
    return np.random.default_rng([seed, 0, number]).permutation(count)


_kept_draw = lru_cache(SHARED_VARIABLES)(_draw)


@dataclass(frozen=True)
class RangedFact:
    """It holds in the worlds whose draws, as shares of the way from 0 to 1, fall in each (variable, low, high)."""

    fact: Fact
    in_best_world: bool
    ranges: list[tuple[int, float, float]]


def ranged_facts(scene: Scene) -> Iterator[RangedFact]:
    unknowns = variables(scene)
    for number, stem, twin in _stems(unknowns):
        variable, in_best, also = unknowns[number], True, []
        bounds, best = [0, *variable.probabilities.cumsum().tolist()], variable.probabilities.argmax()
        if twin:  # "one object" is the last outcome, so the twin's share of the draws starts where it first exists
            chances = unknowns[twin.variable].probabilities
            low = chances[: twin.exists.argmax()].sum()
            in_best, also = twin.exists[chances.argmax()], [(twin.variable, low, low + chances[twin.exists].sum())]
        for index, value in enumerate(variable.outcomes):
            if value is not None:
                ranges = [(number, bounds[index], bounds[index + 1]), *also]
                yield RangedFact((*stem, value), in_best and index == best, ranges)
