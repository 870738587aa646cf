"""The process's one SWI-Prolog. No other module touches pyswip."""

import atexit
import json
import math
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from qa.logic import NO_PROLOG, PROLOG
from qa.logic.terms import atom, listed, string, use_worlds
from worlds.errors import InputError, MultiworldError, SetupError
from worlds.sampling import Worlds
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
    stretch: float  # the most by which favouring some worlds can have multiplied a probability


_lock = threading.RLock()
_loaded: Worlds | None = None


def solve(
    worlds: Worlds,
    goal: str,
    *,
    rules: StrPath | None = None,
    time_limit: float = TIME_LIMIT,
    method: Method = "at_once",
) -> list[Solution]:
    """Each solution of a goal with its probability, likeliest first."""
    if not isinstance(goal, str) or not goal.strip(" \t\r\n."):
        raise GoalError("The goal is empty." if isinstance(goal, str) else "The goal must be text.")
    if not 0 < time_limit < math.inf:
        raise InputError(f"The time limit must be a positive number of seconds, not {time_limit}.")
    with _lock:
        _use(worlds)
        module = _goal_module(None if rules is None else (Path(rules).absolute(), read_text(rules)))
        names, rows = _request(f"query({module},{string(goal)},{method},{time_limit:f})", "Cannot run the goal")
    solutions = [Solution(dict(zip(names, values, strict=True)), probability) for values, probability in rows]
    return sorted(solutions, key=lambda solution: -solution.probability)


def values(worlds: Worlds, variable: str, goal: str, favoured: Favoured = ()) -> Values:
    """The values of one of a goal's variables. A list comes back as a tuple."""
    text = string(f"values({variable},({goal}),{listed(f'({claim})-{factor}' for claim, factor in favoured)})")
    with _lock:
        _use(worlds)
        rows, some, growth = _request(f"values({_goal_module(None)},{text},{TIME_LIMIT})", "Cannot answer the question")
    each = {tuple(value) if isinstance(value, list) else value: p for value, p in rows}
    return Values(each, some, math.prod(factor for _, factor in favoured) / growth)


def taxonomy() -> tuple[list[list[str]], list[list[str]]]:
    """The facts of kind_of/2 and passes_for/2."""
    return tuple(_request("taxonomy", "Cannot read the kinds"))


def _use(worlds: Worlds) -> None:
    global _loaded
    if worlds is not _loaded:
        _loaded = None
        _request(use_worlds(worlds), "Cannot load the scene")
        _loaded = worlds


@lru_cache(maxsize=64)
def _goal_module(rules: tuple[Path, str] | None) -> str:
    """The module of a rules file, loaded again whenever its text has changed."""
    file = string(str(rules[0])) if rules else "none"
    return _request(f"goal_module({file},{TIME_LIMIT})", f"Cannot load {rules[0] if rules else 'the rules'}")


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
