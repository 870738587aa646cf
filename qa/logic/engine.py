"""Goals over worlds, as requests to Prolog."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np

from qa.logic import sessions, terms
from qa.logic.rules import File, note_companions
from qa.logic.terms import Part, atom, listed, string, use_draws, use_worlds
from worlds.errors import InputError, MultiworldError
from worlds.sampling import Draws, Worlds

TIME_LIMIT = 10.0  # seconds
LOADING_TIME = 60.0
MAX_GOAL = 100_000  # characters
ESTIMATED = "There are too many choices to follow them all, so this is an estimate, and rare outcomes may be missing."
Method = Literal["at_once", "one_by_one"]


class GoalError(InputError):
    """A goal or rules file that Prolog cannot read or run."""


class UndecidedError(GoalError):
    """A goal makes a choice that the worlds have not made."""


class TimeLimitError(MultiworldError, TimeoutError):
    """A goal that ran for too long."""


@dataclass(frozen=True)
class Program:
    """What a goal can call, and for how long."""

    shipped: str = "pictures"  # a folder of prolog/domains, or "core"
    domain: File | None = None  # the user's, on top of it
    rules: File | None = None
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        if not (isinstance(self.time_limit, int | float) and 0 < self.time_limit < math.inf):
            raise InputError(f"The time limit must be a positive number of seconds, not {self.time_limit}.")


PICTURES = Program()


@dataclass(frozen=True)
class Solution:
    bindings: dict[str, Any]
    probability: float
    estimated: bool = False  # the beam had to leave out some ways to make the goal's choices


class Solutions(list[Solution]):
    """Likeliest first. Even where there are none, `estimated` tells whether some may have been missed."""

    estimated = False

    def __repr__(self) -> str:
        return super().__repr__() + " (estimated)" * (self.estimated and not self)


class LongInteger(int):
    """One with more digits than Python prints."""

    def __repr__(self) -> str:
        return str(Decimal(self))


class Outcomes(NamedTuple):
    solutions: dict[tuple, np.ndarray]  # the worlds in which the variables have those values
    presupposed: np.ndarray  # the worlds that meet the goal's presuppositions


def check_goal(goal: str) -> None:
    if not isinstance(goal, str) or not goal.strip(" \t\r\n."):
        raise GoalError("The goal is empty." if isinstance(goal, str) else "The goal must be text.")
    if len(goal) > MAX_GOAL:
        raise GoalError(f"The goal has {len(goal):,} characters; the limit is {MAX_GOAL:,}.")


def solve(worlds: Worlds, goal: str, program: Program = PICTURES, method: Method = "at_once") -> Solutions:
    """Each solution of a goal with its probability, likeliest first."""
    check_goal(goal)
    names, rows = request(worlds, program, "query", string(goal), method)
    rows.sort(key=lambda row: -row[1])
    solutions = Solutions(Solution(dict(zip(names, values, strict=True)), p, worlds.estimated) for values, p in rows)
    solutions.estimated = worlds.estimated
    return solutions


def values(worlds: Worlds, variables: Sequence[str], goal: str, program: Program = PICTURES) -> dict[tuple, float]:
    """The probability that some of a goal's variables have those values. A compound comes back as text."""
    return _table(request(worlds, program, "values", string(goal), listed(map(atom, variables))))


def outcomes(worlds: Worlds, variables: Sequence[str], goal: str, program: Program) -> Outcomes:
    """Values come back as `terms.term` takes them."""
    given, rows = request(worlds, program, "outcomes", string(goal), listed(map(atom, variables)))
    return Outcomes({as_data(found): _bits(mask, len(worlds)) for found, mask in rows}, _bits(given, len(worlds)))


def holds(worlds: Worlds, goal: str, program: Program) -> np.ndarray:
    return outcomes(worlds, (), goal, program).solutions.get((), np.zeros(len(worlds), bool))


def as_data(value: Any) -> Any:
    return tuple(map(as_data, value)) if isinstance(value, list) else value


def _bits(mask: str, count: int) -> np.ndarray:
    packed = np.frombuffer(int(mask, 16).to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(bool)


def next_choices(worlds: Worlds, goal: str, program: Program, paths: Sequence[Sequence[int]]) -> list[Any]:
    """After each path: "solved", "failed", or a choice's name with the (value, prior, features) of its options."""
    method = "one_by_one" if len(worlds) == 1 else "at_once"
    return request(worlds, program, "next_choices", string(goal), method, json.dumps(paths))


def defines(program: Program, predicate: str) -> bool:
    with sessions.current().lock:
        return _request(f"defines({_modules(program)[1]},{predicate})", "Cannot read the domain") == "yes"


def own_predicates(program: Program) -> list[tuple[str, int]]:
    """Those that the user's domain and rules define."""
    with sessions.current().lock:
        return sorted(map(tuple, _request(f"own_predicates({_modules(program)[1]})", "Cannot read the rules")))


@dataclass(frozen=True)
class Scan:
    """One goal over many scenes, each given as the Prolog text of those `parts` of it that the goal needs."""

    goal: str
    variables: tuple[str, ...]
    program: Program
    draws: Draws
    parts: tuple[Part, ...]
    scenes: list[str]


def scan(job: Scan) -> tuple[list[Part], list[dict[tuple, float]]]:
    """The parts that are still needed; or, if none are, the variables' values in each scene."""
    parts, scenes = listed(listed(map(atom, part)) for part in job.parts), listed(f"[{scene}]" for scene in job.scenes)
    variables = listed(map(atom, job.variables))
    arguments = string(job.goal), variables, parts, scenes
    status, result = request(job.draws, job.program, "scan", *arguments, runs=len(job.scenes))
    return (list(map(tuple, result)), []) if status == "wanted" else ([], list(map(_table, result)))


def _table(rows: list[list[Any]]) -> dict[tuple, float]:
    return {as_data(found): probability for found, probability in rows}


def request(worlds: Worlds | Draws, program: Program, name: str, *arguments: str, runs: int = 1) -> Any:
    """One of the requests in bridge.pl that take a module first and last a time limit, for each of its `runs`."""
    with (session := sessions.current()).lock:
        domain, module = _modules(program)
        if session.loaded != (worlds, domain):
            session.loaded = None
            loading = (
                use_worlds(worlds, domain, by_ranks=_shares_draws(worlds, session))
                if isinstance(worlds, Worlds)
                else use_draws(worlds)
            )
            _request(loading, "Cannot load the facts")
            session.loaded = worlds, domain
        text = f"{name}({module},{','.join(arguments)},{terms.term(program.time_limit)})"
        return _request(text, "Cannot run the goal", program.time_limit * runs)


def _shares_draws(worlds: Worlds, session: sessions.Session) -> bool:
    """Draws cost more to load than one scene's worlds, so they are loaded only when a second scene uses them."""
    if not worlds.strata or not (wanted := worlds.strata.draws).shared:
        return False
    if (held := session.draws) is None or (held.count, held.seed) != (wanted.count, wanted.seed):
        session.draws = replace(wanted, variables=0)
        return False
    if held.variables < wanted.variables:
        session.draws = None
        _request(terms.load_draws(wanted, held.variables), "Cannot load the facts")
        session.draws = wanted
    return True


def _modules(program: Program) -> tuple[str, str]:
    """Of the domain and of the rules. A file is loaded again whenever it or a file that it loads has changed."""
    domain = _layer(f"domain_module({program.shipped},", program.domain)
    return domain, _layer(f"goal_module({domain},", program.rules, domain)


def _layer(call: str, file: File | None, base: str = "") -> str:
    session = sessions.current()
    if (call, file) not in session.layers:
        if file:
            session.layers = {k: v for k, v in session.layers.items() if not v.replaceable or v.module == base}
        failure = f"Cannot load {file.name if file else 'the domain'}"
        module, companions, named = _request(f"{call}{terms.source(file)},{TIME_LIMIT:g})", failure)
        session.layers[call, file] = sessions.Layer(module, replaceable=named == "yes")
        if file:
            note_companions(file, companions)
    return session.layers[call, file].module


def _request(text: str, failure: str, seconds: float = LOADING_TIME) -> Any:
    with (session := sessions.current()).lock:
        reply = session.reply(text, seconds)
    try:
        status, result = json.loads(reply)
    except ValueError:
        status, result = json.loads(reply, parse_int=lambda digits: LongInteger(Decimal(digits)))
    if status != "ok":
        error = {"timeout": TimeLimitError, "undecided": UndecidedError}.get(status, GoalError)
        raise error(f"{failure}: {result.rstrip('.')}{'' if result.endswith(('?', '.`')) else '.'}")
    return result
