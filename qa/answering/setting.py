"""A situation with all that decides its worlds: the domain, the evidence, how many worlds, and the seed."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from qa.answering.model import Model, open_model
from qa.domains import ROOMS, Domain
from qa.logic import beam, engine, evidence, sessions
from qa.logic.beam import WIDTH, Execution, Tree
from qa.logic.engine import TIME_LIMIT, Program, UndecidedError
from qa.logic.rules import File
from worlds.facts import Facts
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.sampling import DEFAULT_WORLDS, Worlds, best_world, check_settings, possible_worlds
from worlds.storage import StrPath

WORLD = "world"  # the goal that makes all of a domain's choices, where it has one
WORLD_WIDTH = 64
NARROWEST = 16  # of a beam; fewer worlds than this are its best, and no sample
MOST_PAIRINGS = 2**18  # of an execution with a world


@dataclass(frozen=True)
class Run:
    """The worlds in which to run a goal. If it makes choices, each execution in turn has as many of them."""

    worlds: Worlds
    executions: tuple[Execution, ...] = (Execution(0.0, (), ()),)


@dataclass(frozen=True)
class Setting:
    situation: Situation
    domain: Domain = ROOMS
    count: int = DEFAULT_WORLDS
    seed: int = 0
    model: StrPath | Model | None = None
    given: tuple[str, ...] = ()  # goals
    rules: File | None = None
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        check_settings(self.count, self.seed)

    @property
    def program(self) -> Program:
        return Program(self.domain.shipped, self.domain.prolog, self.rules, self.time_limit)

    @property
    def trained(self) -> Model:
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
        if self.settles:
            return _searched(replace(self, model=self.trained), WORLD).worlds
        return _unsearched(
            replace(self, model=None) if self.evidence else Setting(self.situation, ROOMS, self.count, self.seed)
        )

    def over[Result](self, goal: str, work: Callable[[Run], Result]) -> Result:
        """Does `work` on worlds that have made the choices of a goal. Questions and queries both come this way."""
        try:
            return work(Run(self.worlds))
        except UndecidedError:
            return work(_searched(replace(self, model=self.trained), goal))


@lru_cache(maxsize=4)  # the same object each time, which spares Prolog a reload
def _unsearched(setting: Setting) -> Worlds:
    if not setting.evidence:
        return possible_worlds(setting.situation, setting.count, setting.seed)
    with setting.trusting():
        return evidence.conditioned(setting.situation, setting.evidence, setting.program, setting.count, setting.seed)


@lru_cache(maxsize=16)
def _searched(setting: Setting, goal: str) -> Run:
    settling, given = goal == WORLD and setting.settles, setting.evidence
    if settling:
        base = unsettled(setting.situation)
    else:
        try:
            base, given = setting.worlds, ()
        except UndecidedError:
            base = replace(setting, given=(), situation=setting.situation.replace(given=())).worlds
    width = min(WORLD_WIDTH if settling else WIDTH, setting.count)
    learned = setting.trained.choices and (settling or setting.domain.prolog)  # fitted to the best executions alone
    tree = Tree(
        base, f"{evidence.conjunction(given)}, forall(({goal.strip().removesuffix('.')}\n), true)", setting.program
    )
    with setting.trusting() if given else nullcontext():
        executions = tree.search(
            setting.trained.choice_scorer,
            max(width, NARROWEST),
            margin=np.inf if given else beam.MARGIN,
            solved=True,
            seed=None if learned or width < NARROWEST else setting.seed,
        )
        pruned, executions = tree.pruned or len(executions) > width, executions[:width]
        if not executions:
            raise evidence.impossible(given)
        base = base.at_most(MOST_PAIRINGS // len(executions), setting.seed)
        worlds = beam.as_worlds(base, executions, searched=not settling, estimated=pruned and setting.count > 1)
        if given and len(base) > 1:
            worlds = evidence.restricted(worlds, engine.holds(worlds, evidence.conjunction(given), setting.program))
    return Run(worlds, tuple(executions))


def unsettled(situation: Situation) -> Worlds:
    """The one world in which nothing is chosen yet."""
    return replace(world := best_world(situation), variables=[], choices=world.choices[:0])
