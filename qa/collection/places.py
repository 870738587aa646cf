"""Goals about several photos as one place. Each photo is scanned for a few counts, which add up independently."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from qa.answering.setting import Setting
from qa.collection.scanning import scanned
from qa.collection.store import Store
from qa.logic import engine
from qa.logic.engine import GoalError, Solution
from qa.logic.terms import listed, string

MOST_COUNTS = 10
NEGLIGIBLE = 1e-9
type Counts = dict[tuple[int, ...], float]  # the probability of each


@dataclass(frozen=True)
class PlaceGoal:
    """As prolog/engine/places.pl takes it apart."""

    goal: str
    counting: str
    verdict: str
    limits: tuple[int | None, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(f"_Count{number}" for number in range(len(self.limits)))


def of_a_place(goal: str, setting: Setting) -> PlaceGoal:
    engine.check_goal(goal)
    (spread, counting, verdict), limits, within = engine.request(
        setting.worlds, setting.program, "tallied", string(goal)
    )
    if within:
        advice = f"write _{within[0]} if any will do, or search for the photos"
        raise GoalError(f"{within[0]} has its values in each photo, and none in the place as a whole: {advice}.")
    if len(limits) > MOST_COUNTS:
        raise GoalError(f"A goal about a place can look for at most {MOST_COUNTS} separate things, not {len(limits)}.")
    return PlaceGoal(spread, counting, verdict, tuple(None if limit == "none" else limit for limit in limits))


def subfolders(store: Store) -> dict[str, list[int]]:
    """The numbers of the members under each subfolder. Those at the top are a place too."""
    places = defaultdict(list)
    for number, member in enumerate(store.members()):
        places["".join(PurePath(member.path).parent.parts[:1])].append(number)
    return places


def solutions_by_place(
    goal: PlaceGoal, store: Store, setting: Setting, scheduler: str | None, places: Iterable[Sequence[int]]
) -> list[list[Solution]]:
    """Likeliest first, in each place, which is the numbers of some members."""
    each = scanned(store, goal.counting, goal.variables, setting, scheduler)
    totals = [_summed([each[number] for number in place], goal.limits) for place in places]
    possible = list(set().union(*totals))
    cases = f"nth0(Tally, {listed(listed(map(str, counts)) for counts in possible)}, {listed(goal.variables)})"
    verdicts: dict[tuple[int, ...], list[dict[str, Any]]] = defaultdict(list)
    for solution in engine.solve(setting.worlds, f"{cases}, ({goal.verdict})", setting.program):
        verdicts[possible[solution.bindings.pop("Tally")]].append(solution.bindings)

    def weighed(total: Counts) -> list[Solution]:
        chances: dict[tuple, float] = defaultdict(float)
        for counts, chance in total.items():
            for bindings in verdicts[counts]:
                chances[tuple(bindings.items())] += chance
        return [Solution(dict(items), min(p, 1.0)) for items, p in sorted(chances.items(), key=lambda item: -item[1])]

    return list(map(weighed, totals))


def _summed(parts: Sequence[Counts], limits: Sequence[int | None]) -> Counts:
    """The distribution of the sums of independent counts, each of which stops at its limit."""
    highest = np.array([limit or np.iinfo(int).max for limit in limits], int)
    sums, chances = np.zeros((1, len(limits)), int), np.ones(1)
    for part in (part for part in parts if any(map(any, part))):
        sums = np.minimum(sums[:, None] + np.array(list(part)), highest).reshape(-1, len(limits))
        codes = np.ravel_multi_index(tuple(sums.T), sums.max(0) + 1)
        _, first, same = np.unique(codes, return_index=True, return_inverse=True)
        chances = np.bincount(same, np.outer(chances, list(part.values())).ravel())
        sums, chances = sums[first[chances > NEGLIGIBLE]], chances[chances > NEGLIGIBLE]
    return dict(zip(map(tuple, sums.tolist()), (chances / chances.sum()).tolist(), strict=True))
