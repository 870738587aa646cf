"""English about a collection as one place: whether, how many things, how many photos, and which."""

from collections.abc import Iterable, Sequence

import numpy as np

from qa.answering.answer import Answer
from qa.answering.inference import FAINTEST
from qa.answering.setting import Setting
from qa.collection.places import of_a_place, solutions_by_place
from qa.collection.reading import understood
from qa.collection.scanning import chances
from qa.collection.store import Store
from qa.language.readings import ANSWER, Objection

TWICE = "What is seen in two photos counts twice."
BLIND = "In some of the photos I cannot recognise all that this speaks of."


def answers_by_place(
    text: str, store: Store, names: list[str], setting: Setting, scheduler: str | None, places: Iterable[Sequence[int]]
) -> list[Answer]:
    """A place is the numbers of some members."""
    if isinstance(found := understood(text, store, setting, searching=False), Objection):
        return [Answer(found.status, reason=found.reason) for _ in places]
    wants, reading = found.wants, found.reading
    places = [[number for number in place if not (wants and number in found.left_out)] for place in places]
    if wants == "which":
        each = np.array(chances(store, statement := str(reading.goal.statement), setting, scheduler))
        sets = (_likeliest_sets([names[number] for number in place], each[place]) for place in places)
        return [_answer(some, statement, "The query is run on each photo; search() ranks them.") for some in sets]
    whole = {"count": "photos(({}), {})", "any": "whether(somewhere(({})), {})"}.get(wants)
    goal = of_a_place(whole.format(reading.goal.statement, ANSWER) if whole else reading.goal.query, setting)
    twice = None in goal.limits and (not wants or "room" in reading.mentions.topics)
    note = " ".join([TWICE] * twice + [BLIND] * bool(found.blind)) or None
    return [
        _answer({str(each.bindings[ANSWER]): each.probability for each in solutions}, goal.goal, note)
        for solutions in solutions_by_place(goal, store, setting, scheduler, places)
    ]


def _answer(distribution: dict[str, float], goal: str, note: str | None) -> Answer:
    (value, probability), *others = sorted(distribution.items(), key=lambda item: -item[1])
    shown = {value: probability} | {other: p for other, p in others if p >= FAINTEST / 100}
    return Answer("answered", value, probability, shown, goal, note=note)


def _likeliest_sets(names: list[str], each: np.ndarray) -> dict[str, float]:
    """The likeliest set of photos, and those that differ from it in one of the most doubtful."""
    chosen = each > 0.5
    sets = [chosen, *(chosen ^ (np.arange(len(each)) == doubtful) for doubtful in np.argsort(abs(each - 0.5))[:5])]
    return {
        ", ".join(np.array(names)[one].tolist()) or "none": float(np.where(one, each, 1 - each).prod()) for one in sets
    }
