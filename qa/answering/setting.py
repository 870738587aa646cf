"""A situation with all that decides its worlds: the domain, the evidence, how many worlds, and the seed."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from qa.answering.model import Model, open_model
from qa.domains import FOODWEBS, ROOMS, Domain
from qa.logic import beam, engine, evidence, sessions
from qa.logic.beam import Execution, Tree
from qa.logic.engine import TIME_LIMIT, Program, UndecidedError
from qa.logic.terms import Rules
from worlds.facts import Facts
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.sampling import DEFAULT_WORLDS, Worlds, best_world, check_settings, possible_worlds
from worlds.storage import StrPath

WORLD = "world"  # the goal that makes all of a domain's choices, where it has one
WORLD_WIDTH, GOAL_WIDTH = 64, 1024
NARROWEST = 16  # of a beam; fewer worlds than this are its best, and no sample
MOST_PAIRINGS = 2**18  # of an execution with a world
Result = TypeVar("Result")


@dataclass(frozen=True)
class Run:
    """The worlds in which to run a goal. If it makes choices, there is one for each execution."""

    worlds: Worlds
    executions: tuple[Execution, ...] = (Execution(0.0, (), ()),)

    def shares(self, holds: np.ndarray) -> np.ndarray:
        """The part of each execution in which something holds."""
        return holds @ self.worlds.weights[:, None] if len(self.executions) == 1 else holds.astype(float)


@dataclass(frozen=True)
class Setting:
    situation: Situation
    domain: Domain = ROOMS
    count: int = DEFAULT_WORLDS
    seed: int = 0
    model: StrPath | Model | None = None
    given: tuple[str, ...] = ()  # goals
    rules: Rules = None
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        check_settings(self.count, self.seed)

    @property
    def program(self) -> Program:
        return Program(self.domain.prolog, self.rules, self.time_limit)

    @property
    def weights(self) -> Model:
        return open_model(self.model, self.domain)

    @property
    def evidence(self) -> tuple[str, ...]:
        return (*self.situation.given, *self.given)

    @property
    def settles(self) -> bool:
        """Whether one search settles all its choices, for every question."""
        if isinstance(self.situation, Facts):
            return engine.defines(self.program, f"{WORLD}/0")
        return isinstance(self.situation, FoodWeb) and self.situation.detected

    def trusting(self) -> AbstractContextManager[None]:
        """Goals that came in a file run in the sandbox."""
        return sessions.confined() if self.situation.given else nullcontext()

    @property
    def worlds(self) -> Worlds:
        """Raises UndecidedError if the evidence makes choices that only a search can."""
        return self.run().worlds

    def run(self, goal: str | None = None) -> Run:
        """For a goal of the domain's own, which makes choices only where the domain leaves them open."""
        if self.settles:
            return _searched(replace(self, model=self.weights), WORLD, WORLD_WIDTH)
        if goal and isinstance(self.situation, Facts):
            return _searched(replace(self, model=self.weights), goal, beam.WIDTH)
        plain = Setting(self.situation, self.domain, self.count, self.seed)
        return _unsearched(replace(self, model=None) if self.evidence else plain)

    def over(self, goal: str, work: Callable[[Worlds], Result]) -> Result:
        """Does `work` on worlds that have made the choices of any goal."""
        try:
            return work(self.worlds)
        except UndecidedError:
            pass
        try:
            base, pending = self.worlds, tuple[str, ...]()
        except UndecidedError:
            base, pending = replace(self, given=(), situation=self.situation.replace(given=())).worlds, self.evidence
        with self.trusting() if pending else nullcontext():
            executions = self._executions(base, goal, pending, 1 if self.count == 1 else GOAL_WIDTH, fair=True)
            worlds = beam.as_worlds(base.at_most(MOST_PAIRINGS // len(executions), self.seed), executions)
            fits = engine.holds(worlds, evidence.conjunction(pending), self.program)
        return work(evidence.restricted(worlds, fits))

    def _executions(self, base: Worlds, goal: str, given: tuple[str, ...], width: int, fair: bool) -> list[Execution]:
        whole = f"{evidence.conjunction(given)}, forall(({goal.strip().removesuffix('.')}\n), true)"
        margin = np.inf if given else beam.MARGIN
        tree, seed = Tree(base, whole, self.program), self.seed if fair and width >= NARROWEST else None
        found = tree.search(self.weights.choice_scorer, max(width, NARROWEST), margin=margin, solved=True, seed=seed)
        if not found:
            raise evidence.impossible(given)
        return found[:width]


@lru_cache(maxsize=4)  # the same object each time, which spares Prolog a reload
def _unsearched(setting: Setting) -> Run:
    if not setting.evidence:
        return Run(possible_worlds(setting.situation, setting.count, setting.seed))
    with setting.trusting():
        return Run(
            evidence.conditioned(setting.situation, setting.evidence, setting.program, setting.count, setting.seed)
        )


@lru_cache(maxsize=16)
def _searched(setting: Setting, goal: str, width: int) -> Run:
    base = unsettled(setting.situation)
    fair = not setting.weights.choices  # learned scores were fitted to the best executions, and hold only there
    with setting.trusting():
        executions = setting._executions(base, goal, setting.evidence, min(width, setting.count), fair)
    return Run(beam.as_worlds(base, executions, searched=goal != WORLD), tuple(executions))


def unsettled(situation: Situation) -> Worlds:
    """The one world in which nothing is chosen yet."""
    return replace(world := best_world(situation), variables=[], choices=world.choices[:0])


def domain_of(situation: Situation) -> Domain:
    return FOODWEBS if isinstance(situation, FoodWeb) else ROOMS
