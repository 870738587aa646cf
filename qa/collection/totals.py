"""English about a whole collection: which photos, how many photos, and how many things in all."""

import numpy as np

from qa.answering.answer import Answer
from qa.answering.inference import FAINTEST
from qa.answering.setting import Setting
from qa.collection.reading import understood
from qa.collection.scanning import chances, scanned
from qa.collection.store import Store
from qa.language.readings import ANSWER, Objection

TWICE = "An object seen in two photos counts twice."


def answer_collection(text: str, store: Store, names: list[str], setting: Setting, scheduler: str | None) -> Answer:
    if isinstance(found := understood(text, store, setting, searching=False), Objection):
        return Answer(found.status, reason=found.reason)
    wants, reading = found
    if not (goal := reading.goal.statement):
        counts = scanned(store, reading.goal.query, (ANSWER,), setting, scheduler)
        return _answer(_total([{n: p for (n,), p in each.items()} for each in counts]), reading.goal.query, TWICE)
    each = np.array(chances(store, goal, setting, scheduler))
    if wants == "count":
        return _answer(_total([{0: 1 - p, 1: p} for p in each]), goal, "The query is run on each photo.")
    if wants == "which":
        return _answer(_likeliest_sets(names, each), goal, "The query is run on each photo; search() ranks them.")
    none = float(np.prod(1 - each))
    return _answer({"no": none, "yes": 1 - none}, goal, "This says whether it holds in at least one photo.")


def _answer(distribution: dict[str, float], goal: str, note: str) -> Answer:
    (value, probability), *others = sorted(distribution.items(), key=lambda item: -item[1])
    shown = {value: probability} | {other: p for other, p in others if p >= FAINTEST / 100}
    return Answer("answered", value, probability, shown, goal, note=note)


def _total(counts: list[dict[int, float]]) -> dict[str, float]:
    """The distribution of the sum of independent counts."""
    lowest, total = 0, np.ones(1)
    for count in counts:
        total = np.convolve(total, np.bincount(list(count), list(count.values())))
        kept = np.flatnonzero(total > 1e-15)
        lowest, total = lowest + int(kept[0]), total[kept[0] : kept[-1] + 1]
    return {str(lowest + offset): p for offset, p in enumerate(total.tolist())}


def _likeliest_sets(names: list[str], each: np.ndarray) -> dict[str, float]:
    """The likeliest set of photos, and those that differ from it in one of the most doubtful."""
    chosen = each > 0.5
    sets = [chosen, *(chosen ^ (np.arange(len(each)) == doubtful) for doubtful in np.argsort(abs(each - 0.5))[:5])]
    return {
        ", ".join(np.array(names)[one].tolist()) or "none": float(np.where(one, each, 1 - each).prod()) for one in sets
    }
