"""The process's one SWI-Prolog. No other module touches pyswip."""

import atexit
import json
import math
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from qa.logic import NO_PROLOG, PROLOG, terms
from qa.logic.terms import Part, Rules, atom, listed, string, use_draws, use_worlds
from worlds.errors import InputError, MultiworldError, SetupError
from worlds.sampling import Draws, Worlds
from worlds.storage import StrPath, read_text

TIME_LIMIT = 10.0  # seconds
Method = Literal["at_once", "one_by_one"]
Favoured = tuple[tuple[str, int], ...]  # goals, and how many times as much the worlds weigh where each holds


class GoalError(InputError):
    """A goal or rules file that Prolog cannot read or run."""


class TimeLimitError(MultiworldError, TimeoutError):
    """A goal that ran for too long."""


@dataclass(frozen=True)
class Solution:
    bindings: dict[str, Any]
    probability: float


@dataclass(frozen=True)
class Values:
    each: dict[Any, float]  # the probability of each value of a variable
    any: float  # the probability that it has one
    support: dict[Any, float]  # the same as `each`, with no worlds favoured


_lock = threading.RLock()
_loaded: Worlds | Draws | None = None


def check_goal(goal: str, time_limit: float) -> None:
    if not isinstance(goal, str) or not goal.strip(" \t\r\n."):
        raise GoalError("The goal is empty." if isinstance(goal, str) else "The goal must be text.")
    if not 0 < time_limit < math.inf:
        raise InputError(f"The time limit must be a positive number of seconds, not {time_limit}.")


def read_rules(path: StrPath | None) -> Rules:
    return None if path is None else (str(Path(path).absolute()), read_text(path))


def solve(
    worlds: Worlds,
    goal: str,
    *,
    rules: StrPath | None = None,
    time_limit: float = TIME_LIMIT,
    method: Method = "at_once",
) -> list[Solution]:
    """Each solution of a goal with its probability, likeliest first."""
    check_goal(goal, time_limit)
    with _lock:
        _use(worlds)
        module = _goal_module(read_rules(rules))
        names, rows = _request(f"query({module},{string(goal)},{method},{time_limit:f})", "Cannot run the goal")
    solutions = [Solution(dict(zip(names, values, strict=True)), probability) for values, probability in rows]
    return sorted(solutions, key=lambda solution: -solution.probability)


def values(worlds: Worlds, variable: str, goal: str, favoured: Favoured = ()) -> Values:
    """The values of one of a goal's variables. A list comes back as a tuple."""
    text, claims = string(f"{variable}-({goal})"), listed(f"{string(claim)}-{factor}" for claim, factor in favoured)
    with _lock:
        _use(worlds)
        rows, some = _request(
            f"values({_goal_module(None)},{text},{claims},{TIME_LIMIT})", "Cannot answer the question"
        )
    return Values(_each(rows), some, _each(rows, column=2))


@dataclass(frozen=True)
class Scan:
    """One goal over many scenes, each given as the Prolog text of those `parts` of it that the goal needs."""

    goal: str
    variable: str
    rules: Rules
    time_limit: float
    draws: Draws
    parts: tuple[Part, ...]
    scenes: list[str]


def scan(job: Scan) -> tuple[list[Part], list[dict[Any, float]]]:
    """The parts that are still needed; or, if none are, the variable's values in each scene."""
    parts, scenes = listed(listed(map(atom, part)) for part in job.parts), listed(f"[{scene}]" for scene in job.scenes)
    with _lock:
        _use(job.draws)
        goal = f"{_goal_module(job.rules)},{string(job.goal)},{atom(job.variable)}"
        request = f"scan({goal},{parts},{scenes},{job.time_limit:f})"
        status, result = _request(request, "Cannot run the goal")
    return (list(map(tuple, result)), []) if status == "wanted" else ([], list(map(_each, result)))


def _each(rows: list[list[Any]], column: int = 1) -> dict[Any, float]:
    return {tuple(row[0]) if isinstance(row[0], list) else row[0]: row[column] for row in rows}


def taxonomy() -> tuple[list[list[str]], list[list[str]]]:
    """The facts of kind_of/2 and passes_for/2."""
    return tuple(_request("taxonomy", "Cannot read the kinds"))


def _use(worlds: Worlds | Draws) -> None:
    global _loaded
    if worlds != _loaded:
        _loaded = None
        _request(use_worlds(worlds) if isinstance(worlds, Worlds) else use_draws(worlds), "Cannot load the scene")
        _loaded = worlds


@lru_cache(maxsize=64)
def _goal_module(rules: Rules) -> str:
    """The module of a rules file, loaded again whenever its text has changed."""
    return _request(
        f"goal_module({terms.rules(rules)},{TIME_LIMIT})", f"Cannot load {rules[0] if rules else 'the rules'}"
    )


def _request(request: str, failure: str) -> Any:
    with _lock:
        (reply,) = _prolog().query(f"bridge:reply({request},Json)", maxresult=1)
    status, result = json.loads(reply["Json"], strict=False)
    if status == "timeout":
        raise TimeLimitError(f"{failure}: it was stopped at the time limit of {result:g} s.")
    if status == "error":
        raise GoalError(f"{failure}: {result.rstrip('.')}{'' if result.endswith('?') else '.'}")
    return result


@cache
def _prolog() -> Any:
    try:
        from pyswip import Prolog, core
    except Exception as error:  # pyswip's own error class cannot be imported either
        raise SetupError(NO_PROLOG) from error
    atexit.unregister(core.cleanupProlog)  # it waits for the threads that ever asked a question
    list(Prolog.query(f"set_prolog_flag(stack_limit,536870912),use_module({atom(str(PROLOG / 'bridge'))},[])"))
    return Prolog
