"""Goals over worlds, as requests to Prolog."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from qa.logic import sessions, terms
from qa.logic.terms import Part, Rules, atom, listed, string, use_draws, use_worlds
from worlds.errors import InputError, MultiworldError
from worlds.sampling import Draws, Worlds
from worlds.storage import StrPath, read_text

TIME_LIMIT = 10.0  # seconds
LOADING_TIME = 60.0
MAX_GOAL = 100_000  # characters
Method = Literal["at_once", "one_by_one"]
Favoured = tuple[tuple[str, int], ...]  # goals, and how many times as much the worlds weigh where each holds


class GoalError(InputError):
    """A goal or rules file that Prolog cannot read or run."""


class UndecidedError(GoalError):
    """A goal makes a choice that the worlds have not made."""


class TimeLimitError(MultiworldError, TimeoutError):
    """A goal that ran for too long."""


@dataclass(frozen=True)
class Program:
    """What a goal can call, and for how long."""

    domain: str | tuple[str, str] = "pictures"  # the name of one that ships, or a file and its text
    rules: Rules = None
    time_limit: float = TIME_LIMIT

    def __post_init__(self) -> None:
        if not (isinstance(self.time_limit, int | float) and 0 < self.time_limit < math.inf):
            raise InputError(f"The time limit must be a positive number of seconds, not {self.time_limit}.")


ROOMS = Program()


@dataclass(frozen=True)
class Solution:
    bindings: dict[str, Any]
    probability: float


@dataclass(frozen=True)
class Values:
    each: dict[Any, float]  # the probability of each value of a variable
    any: float  # the probability that it has one
    support: dict[Any, float]  # the same as `each`, with no worlds favoured


def check_goal(goal: str) -> None:
    if not isinstance(goal, str) or not goal.strip(" \t\r\n."):
        raise GoalError("The goal is empty." if isinstance(goal, str) else "The goal must be text.")
    if len(goal) > MAX_GOAL:
        raise GoalError(f"The goal has {len(goal):,} characters; the limit is {MAX_GOAL:,}.")


def read_rules(path: StrPath | None) -> Rules:
    return None if path is None else (str(Path(path).absolute()), read_text(path))


def solve(worlds: Worlds, goal: str, program: Program = ROOMS, method: Method = "at_once") -> list[Solution]:
    """Each solution of a goal with its probability, likeliest first."""
    check_goal(goal)
    names, rows = request(worlds, program, "query", string(goal), method)
    solutions = [Solution(dict(zip(names, values, strict=True)), probability) for values, probability in rows]
    return sorted(solutions, key=lambda solution: -solution.probability)


def values(worlds: Worlds, variable: str, goal: str, favoured: Favoured = (), program: Program = ROOMS) -> Values:
    """The values of one of a goal's variables. A list comes back as a tuple."""
    text, claims = string(f"{variable}-({goal})"), listed(f"{string(claim)}-{factor}" for claim, factor in favoured)
    rows, some = request(worlds, program, "values", text, claims, failure="Cannot answer the question")
    return Values(_each(rows), some, _each(rows, column=2))


def outcomes(worlds: Worlds, variable: str, goal: str, program: Program) -> dict[Any, np.ndarray]:
    """In which worlds a variable has each value, as `terms.term` takes it; or "true", if the goal lacks it."""
    rows = request(worlds, program, "outcomes", string(goal), atom(variable))
    return {as_data(value): _bits(mask, len(worlds)) for value, mask in rows}


def holds(worlds: Worlds, goal: str, program: Program) -> np.ndarray:
    return outcomes(worlds, "", goal, program).get("true", np.zeros(len(worlds), bool))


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


@dataclass(frozen=True)
class Scan:
    """One goal over many scenes, each given as the Prolog text of those `parts` of it that the goal needs."""

    goal: str
    variable: str
    program: Program
    draws: Draws
    parts: tuple[Part, ...]
    scenes: list[str]


def scan(job: Scan) -> tuple[list[Part], list[dict[Any, float]]]:
    """The parts that are still needed; or, if none are, the variable's values in each scene."""
    parts, scenes = listed(listed(map(atom, part)) for part in job.parts), listed(f"[{scene}]" for scene in job.scenes)
    status, result = request(job.draws, job.program, "scan", string(job.goal), atom(job.variable), parts, scenes)
    return (list(map(tuple, result)), []) if status == "wanted" else ([], list(map(_each, result)))


def _each(rows: list[list[Any]], column: int = 1) -> dict[Any, float]:
    return {as_data(row[0]): row[column] for row in rows}


def taxonomy() -> tuple[list[list[str]], list[list[str]]]:
    """The facts of kind_of/2 and passes_for/2."""
    return tuple(_request("taxonomy", "Cannot read the kinds"))


def request(
    worlds: Worlds | Draws, program: Program, name: str, *arguments: str, failure: str = "Cannot run the goal"
) -> Any:
    """One of the requests in bridge.pl that take a module first and a time limit last."""
    with (session := sessions.current()).lock:
        domain, module = _modules(program)
        if session.loaded != (worlds, domain):
            session.loaded = None
            loading = use_worlds(worlds, domain) if isinstance(worlds, Worlds) else use_draws(worlds)
            _request(loading, "Cannot load the facts")
            session.loaded = worlds, domain
        text = f"{name}({module},{','.join(arguments)},{program.time_limit:f})"
        return _request(text, failure, program.time_limit)


def _modules(program: Program) -> tuple[str, str]:
    """Of the domain and of the rules. A file is loaded again whenever its text has changed."""
    known = sessions.current().modules

    def loaded(call: str, given: Rules | str) -> str:
        if (call, given) not in known:
            failure = f"Cannot load {given[0] if isinstance(given, tuple) else 'the rules'}"
            known[call, given] = _request(f"{call}{terms.source(given)},{TIME_LIMIT})", failure)
        return known[call, given]

    domain = loaded("domain_module(", program.domain)
    return domain, loaded(f"goal_module({domain},", program.rules)


def _request(text: str, failure: str, seconds: float = LOADING_TIME) -> Any:
    with (session := sessions.current()).lock:
        status, result = json.loads(session.reply(text, seconds), strict=False)
    if status == "timeout":
        raise TimeLimitError(f"{failure}: it was stopped at the time limit of {result:g} s.")
    if status != "ok":
        error = UndecidedError if status == "undecided" else GoalError
        raise error(f"{failure}: {result.rstrip('.')}{'' if result.endswith('?') else '.'}")
    return result
