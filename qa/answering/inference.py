"""P(answer) = Σ reading P(reading | question)  Σ world P(world | evidence)  Σ solution P(meant | reading, world)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from qa.answering.answer import Answer, Reasoning
from qa.answering.candidates import Denotation, denotation
from qa.answering.declining import ambiguous, objection_to, unfit, unreadable
from qa.answering.limits import check_question, checked_options
from qa.answering.options import SLIP
from qa.answering.scorer import meant
from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreted
from qa.answering.witnesses import witnessed
from qa.language.readings import Objection
from qa.logic import engine
from qa.logic.engine import ESTIMATED, GoalError, Solutions
from worlds.errors import InputError

FAINTEST = 5e-4  # less likely answers are left out of the distribution


def solutions_in(setting: Setting, goal: str) -> Solutions:
    engine.check_goal(goal)
    try:
        return setting.over(goal, lambda run: engine.solve(run.worlds, goal, setting.program))
    except GoalError as error:
        if objection := unreadable(setting.situation):
            raise InputError(f"{objection.reason} {error}") from None
        raise


def answer_in(setting: Setting, question: str, options: Sequence[Any] | None = None) -> Answer:
    check_question(question)
    program, offered = setting.program, checked_options(options)
    reasoning = Reasoning(setting, question, offered)
    if objection := unreadable(setting.situation):
        return _declined(objection, reasoning, _ranked({}, offered))
    interpretation = interpreted(setting, question, offered)
    found = [
        setting.over(r.goal.query, partial(denotation, r, program))
        for r in interpretation.readings[: 1 if interpretation.objection else None]
    ]
    objection = interpretation.objection or objection_to(found[0], program)
    if objection and not found:
        return _declined(objection, reasoning, _ranked({}, offered))
    found = found[:1] + [each for each in found[1:] if not (objection or objection_to(each, program))]

    likelihoods = np.exp([each.reading.score - found[0].reading.score for each in found])
    likelihoods /= likelihoods.sum()
    chances = [p * meant(each, program, setting.trained.weights) for each, p in zip(found, likelihoods, strict=True)]
    totals = [_by_text(each, row) for each, row in zip(found, chances, strict=True)]
    distribution = _ranked(
        {text: sum(each.get(text, 0) for each in totals) for some in totals for text in some}, offered
    )
    value = next(iter(distribution), "")
    best = max(range(len(found)), key=lambda number: totals[number].get(value, 0))
    source, order = found[best], [best, *(number for number in range(len(found)) if number != best)]
    reasoning = replace(reasoning, readings=tuple((found[n].reading, likelihoods[n].item()) for n in order))
    if objection := objection or (
        unfit(source, distribution) if offered else ambiguous(reasoning.readings, [totals[n] for n in order])
    ):
        return _declined(objection, reasoning, distribution)

    giving = np.where([candidate.text == value for candidate in source.candidates], chances[best], -1)
    witness, names = witnessed(source, int(giving.argmax()), program)
    objects, reasoning = setting.situation.entities(names), replace(reasoning, witness=witness)
    query, note = source.reading.goal.query, ESTIMATED if any(each.run.worlds.estimated for each in found) else None
    return Answer("answered", value, distribution[value], distribution, query, objects, note=note, reasoning=reasoning)


def _by_text(found: Denotation, chances: np.ndarray) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for candidate, chance in zip(found.candidates, chances.tolist(), strict=True):
        totals[candidate.text] += chance
    return totals


def _ranked(chances: dict[str, float], options: Sequence[str] | None) -> dict[str, float]:
    """Best first. Among options, it is given that one of them is right."""
    if options:
        chances = {
            option: (chances.get(option, 0) + SLIP) / (sum(chances.values()) + SLIP * len(options))
            for option in options
        }
    ranked = sorted(chances.items(), key=lambda item: (-round(item[1], 6), item[0] not in ("0", "no")))
    return {text: min(p, 1.0) for rank, (text, p) in enumerate(ranked) if options or p >= FAINTEST or not rank}


def _declined(objection: Objection, reasoning: Reasoning, guesses: dict[str, float]) -> Answer:
    query = reasoning.readings[0][0].goal.query if reasoning.readings else None
    return Answer(objection.status, distribution=guesses, query=query, reason=objection.reason, reasoning=reasoning)
