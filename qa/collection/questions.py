"""English about a whole collection: which photos, how many photos, and how many things in all."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from qa.answering.answer import FAINTEST, Answer, Objection
from qa.answering.model import Model
from qa.answering.readings import unanswerable, unrecognisable
from qa.answering.rooms import best_parses
from qa.collection.scanning import Settings, scanned
from qa.collection.store import Store
from qa.language.forms import Count, Kind, Not, Outnumber, Things, Whether, walk
from qa.language.goals import ANSWER, Dialect, question_goal, statement_goal
from qa.language.patterns import expansions
from qa.language.rooms import lexicon_with, source
from qa.vocabulary import recognisable
from worlds.scene import Scene

TWICE = "An object seen in two photos counts twice."
ELSEWHERE = (
    "Of a collection I can say which photos, how many photos, whether any, and how many things in all. "
    "To ask this of each photo, use `mwqa ask FOLDER --questions FILE`."
)


@dataclass(frozen=True)
class Request:
    wants: str  # "which" or "count" of the photos, or "" where the question does not speak of photos
    question: Whether | Count


@cache
def _openings() -> dict[str, re.Pattern[str]]:
    def longest_first(pattern: str) -> str:
        phrases = sorted(expansions(pattern), key=len, reverse=True)
        return "|".join(re.sub(r" > (\w+)$", r"(?= \1\\b)", phrase) for phrase in phrases)

    return {wants: re.compile(rf"({longest_first(pattern)})\b") for wants, pattern in source()["collections"].items()}


def of_each_photo(line: str) -> tuple[str, str]:
    """What a question in plain lower-case words wants of the photos, and what it goes on to ask of each."""
    found = ((wants, match) for wants, opening in _openings().items() if (match := opening.match(line)))
    return next(((wants, line[match.end() :]) for wants, match in found), ("", line))


def understood(text: str, store: Store, model: Model, *, searching: bool) -> Request | Objection:
    """The same parser reads what is asked of each photo."""
    recalls, silences = zip(*store.segmenters(), strict=True)
    classes = store.names("class").union(*recalls)
    lexicon = lexicon_with(classes, store.names("color"), store.names("room"))
    wants, line = of_each_photo(" ".join(lexicon.normalised(text, model.taught)))
    known = Scene(segments=(), recall=dict.fromkeys(classes, 1.0) if not all(recalls) else recalls[0])
    _, parses, objection = best_parses(line, lexicon, model, known)
    if objection and wants:  # "pictures above a bed" hang on a wall
        _, whole, misread = best_parses(text, lexicon, model, known)
        wants, parses, objection = (wants, parses, objection) if misread else ("", whole, None)
    if wants or searching:
        parses = [parse for parse in parses if parse.asks == "whether"]
    if objection or not parses or not isinstance(parses[0].question, Whether | Count):
        return objection or Objection("not_understood", ELSEWHERE)
    question = parses[0].question
    nodes = list(walk(question))
    finds_only = searching and not any(
        isinstance(node, Not | Outnumber) or (isinstance(node, Things) and node.quantity) for node in nodes
    )
    for kind in (node for node in nodes if isinstance(node, Kind)):
        known_to = [recognisable(kind.names, recall) for recall in recalls]
        if not all(known_to) and not (finds_only and (any(known_to) or classes & set(kind.names))):
            return unrecognisable(kind)
    silent = set.intersection(*map(set, silences)) if finds_only else set().union(*silences)
    return unanswerable(question, silent) or Request(wants, question)


def chances(store: Store, goal: str, settings: Settings) -> list[float]:
    """The probability, in each photo, that a goal has a solution."""
    return [table.get("true", 0.0) for table in scanned(store, goal, "", settings)]


def answer_collection(text: str, store: Store, names: list[str], model: Model, settings: Settings) -> Answer:
    request, dialect = understood(text, store, model, searching=False), Dialect(paper=model.paper)
    if isinstance(request, Objection):
        return Answer(request.status, reason=request.reason)
    if not isinstance(request.question, Whether):
        goal = question_goal(request.question, dialect)
        return _answer(_total(scanned(store, goal, ANSWER, settings)), goal, TWICE)
    goal = statement_goal(request.question.statement, dialect)
    each = np.array(chances(store, goal, settings))
    if request.wants == "count":
        return _answer(_total([{0: 1 - p, 1: p} for p in each]), goal, "The query is run on each photo.")
    if request.wants == "which":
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
        lowest, total = lowest + kept[0], total[kept[0] : kept[-1] + 1]
    return {str(lowest + offset): p for offset, p in enumerate(total.tolist())}


def _likeliest_sets(names: list[str], each: np.ndarray) -> dict[str, float]:
    """The likeliest set of photos, and those that differ from it in one of the most doubtful."""
    chosen = each > 0.5
    sets = [chosen, *(chosen ^ (np.arange(len(each)) == doubtful) for doubtful in np.argsort(abs(each - 0.5))[:5])]
    return {
        ", ".join(np.array(names)[one].tolist()) or "none": float(np.where(one, each, 1 - each).prod()) for one in sets
    }
