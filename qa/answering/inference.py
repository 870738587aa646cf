"""Equation 2 with execution scores: sums each answer's probability over readings and worlds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.special import softmax

from qa.answering import scorer
from qa.answering.answer import Objection
from qa.answering.batch import laid_out
from qa.answering.features import scene_table, wording
from qa.answering.model import Model
from qa.answering.readings import Reader, Reading
from qa.language.forms import Count
from qa.language.lexicon import Sentence
from qa.language.parser import Parse

MOST_READINGS = 5
WIDEST_MARGIN = 3.5  # a parse whose score is further than this below the best is not run
LONGEST_LIST = 10


@dataclass(frozen=True)
class Outcome:
    """One reading's answers, with the numbers of the segments that they name."""

    reading: Reading
    answers: dict[str, float]
    segments: dict[str, int]


def contenders(parses: Sequence[Parse]) -> list[Parse]:
    """The best parses, all of which ask for the same kind of answer: the words alone decide which kind."""
    best = parses[0]
    return [p for p in parses if p.asks == best.asks and p.score >= best.score - WIDEST_MARGIN][:MOST_READINGS]


def reading_weights(readings: Sequence[Reading], model: Model) -> np.ndarray:
    scores = np.array([reading.parse.score for reading in readings])
    if model.paper:
        return softmax(scores)
    presence = np.array([reading.presence for reading in readings])
    relaxation = np.array([reading.relaxation for reading in readings])
    learned = [scorer.reading_scores(weights, presence, relaxation, np) for weights in model.scorers]
    return softmax(scores + np.mean(learned, axis=0))


def with_guesses(
    sentence: Sentence, readings: list[Reading], reader: Reader, model: Model
) -> tuple[list[Reading], Objection | None]:
    """The readings to sum over, and the objection to the likeliest. Only a declined question gets looser readings."""
    best = readings[reading_weights(readings, model).argmax()].parse
    objection = reader.objection(best.question)
    if not (objection or sentence.unknown or best.dropped):
        return readings, None
    looser = reader.relaxed(best)
    if objection and looser and isinstance(best.question, Count):  # a count that cannot be trusted is no guess either
        return looser, objection
    return readings + looser, objection


def outcomes(sentence: Sentence, readings: Sequence[Reading], reader: Reader, model: Model) -> list[Outcome]:
    """Each reading's distribution over answers. The readings must all ask for the same kind."""
    if model.paper:
        return [Outcome(r, {text(v): p for v, p in (r.values or {}).items()}, {}) for r in readings]
    table = scene_table(reader.believed)
    batch = laid_out(table, [(wording(sentence), readings)], model.index)
    members = [(weights, scorer.question_vectors(weights, batch, np)) for weights in model.scorers]
    if readings[0].node is None:
        rows = np.mean([scorer.score_plain(weights, batch, words, np) for weights, words in members], axis=0)
        return [
            Outcome(reading, dict(zip(map(text, reading.values or ()), row.tolist(), strict=False)), {})
            for reading, row in zip(readings, rows, strict=True)
        ]
    if not table.names:
        return [Outcome(reading, {}, {}) for reading in readings]
    scores = [scorer.score_picks(weights, batch, words, np) for weights, words in members]
    return [_picked(reading, row, scores, table.names) for row, reading in enumerate(readings)]


@cache
def subsets(size: int) -> np.ndarray:
    return np.array(list(product((0.0, 1.0), repeat=size)))


def _picked(reading: Reading, row: int, members: list[scorer.PickScores], names: list[str]) -> Outcome:
    listing = np.mean([scores.listing[row] for scores in members])
    answers = np.mean([(1 - scores.listing[row]) * scores.single[row] for scores in members], axis=0)
    found = {names[name]: answers[name] for name in np.flatnonzero(answers)}
    first = members[0]
    naming = first.naming * first.preference[row]
    naming /= naming.sum(1, keepdims=True) + scorer.TINY
    if listing > 0.01:
        for columns in _likely_lists(first.listed[row], naming):
            rows, size = np.full(len(columns), row), columns.shape[1]
            chances = np.mean(
                [s.listing[row] * scorer.set_probabilities(s, rows, columns, subsets(size), np) for s in members],
                axis=0,
            )
            for chosen, chance in zip(columns, chances, strict=True):
                answer = text(tuple(names[name] for name in chosen))
                found[answer] = found.get(answer, 0) + chance
    behind = (first.focus[row, :, None] * naming).argmax(0).tolist()
    return Outcome(reading, {answer: float(p) for answer, p in found.items()}, dict(zip(names, behind, strict=True)))


def _likely_lists(listed: np.ndarray, naming: np.ndarray) -> list[np.ndarray]:
    """Sets of names worth scoring, by size: each name alone, and the likeliest few with one more or one swapped."""
    presence = 1 - np.prod(1 - listed[:, None] * naming, axis=0)
    ranked = [name for name in np.argsort(-presence, kind="stable").tolist() if presence[name] > 0]
    lists = [np.array(ranked)[:, None]] if ranked else []
    usual = set(naming[listed > 0.05].argmax(1).tolist())  # so that no list has both "photo" and "picture"
    ranked = [name for name in ranked if name in usual]
    for size in range(2, min(len(ranked), LONGEST_LIST) + 1):
        if presence[ranked[size - 1]] >= (0.1 if size <= 4 else 0.4):
            lists.append(np.array([[*ranked[: size - 1], last] for last in ranked[size - 1 : size + 2]]))
    return lists


def text(value: object) -> str:
    return ", ".join(sorted(value)) if isinstance(value, tuple) else str(value)


def summed(found: Sequence[Outcome], weights: np.ndarray) -> dict[str, float]:
    """Best first. Readings with no solution give their weight to the others."""
    total: dict[str, float] = defaultdict(float)
    solved = sum(weight for outcome, weight in zip(found, weights, strict=True) if outcome.answers)
    for outcome, weight in zip(found, weights.tolist(), strict=True):
        for answer, probability in outcome.answers.items():
            total[answer] += weight * probability / float(solved)
    if total.get("0", 1) < 0.5 and len(total) > 1:  # "Is there any?" gets yes, so the count cannot be 0
        total["0"] = min(total["0"], 0.99 * max(p for answer, p in total.items() if answer != "0"))
    return dict(sorted(total.items(), key=lambda item: (-item[1], item[0] not in ("0", "no"), item[0])))
