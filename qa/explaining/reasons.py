"""The proof of an answer, and the doubt that matters most to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from qa.answering.answer import Answer, Reasoning
from qa.answering.candidates import text
from qa.api import answer_in
from qa.language.forms import Causes, Effects, Identify, Relate, Which
from qa.language.goals import ANSWER, OBJECT, members_goal, question_goal, things_goal
from qa.logic import engine
from qa.logic.evidence import ImpossibleError
from qa.logic.terms import LIST, atom, listed, string, term
from worlds.sampling import Variable, Worlds
from worlds.scene import twin_name

MOST_CLAIMS = 8
DOUBTS_TRIED = 5
LEAST_STAKE = 0.002
_LONG_FRACTION = re.compile(r"(\b\d+\.\d{3})\d+")


@dataclass(frozen=True)
class Step:
    text: str
    goal: Any
    probability: float | None  # of a fact
    steps: tuple[Step, ...]

    def walk(self, depth: int = 0) -> Iterator[tuple[int, Step]]:
        yield depth, self
        for step in self.steps:
            yield from step.walk(depth + 1)


def _claims(answer: Answer, reasoning: Reasoning) -> list[str]:
    """A goal for each part of the answer, which holds in the worlds that give it."""
    question, dialect = reasoning.readings[0][0], reasoning.dialect
    whole = question_goal(question, dialect)
    if isinstance(question, Identify) and not (dialect.named or dialect.paper) and answer.objects:
        naming = "called" if question.attribute == "class" and dialect.loose else question.attribute
        subjects = f"member({OBJECT}, {listed(atom(each.id) for each in answer.objects)})"
        things = things_goal(question.things, dialect)
        return [f"{subjects}, {things}, {naming}({OBJECT}, {term(value)})" for value in reasoning.values]
    values = [(LIST, *reasoning.values)] if dialect.paper and isinstance(question, Identify) else reasoning.values
    if dialect.named and isinstance(question, Which | Relate | Effects | Causes | Identify):
        members = [member for value in values for member in (value[1:] if _is_list(value) else [value])]
        if members and (reasoning.options or _is_list(values[0])):
            return [f"{members_goal(question, dialect)}, {ANSWER} = {term(member)}" for member in members]
    return [f"{whole}, {ANSWER} = {term(value)}" for value in values] or [whole]


def _is_list(value: Any) -> bool:
    return isinstance(value, tuple) and value[0] == LIST


def _worlds(reasoning: Reasoning) -> Worlds:
    question, dialect = reasoning.readings[0][0], reasoning.dialect
    goal = (members_goal if reasoning.options and dialect.named else question_goal)(question, dialect)
    return reasoning.setting.run(goal).worlds


def proof(answer: Answer) -> list[Step]:
    """In the likeliest of the worlds that give the answer."""
    if not (reasoning := answer.reasoning) or answer.status != "answered":
        return []
    worlds, program = _worlds(reasoning), reasoning.setting.program
    likelihood = np.log(worlds.weights)
    if np.ptp(likelihood) == 0:  # a sample
        likelihood = likelihood + sum(
            np.log(v.probabilities[row]) for v, row in zip(worlds.variables, worlds.choices, strict=True)
        )
    rows = []
    for claim in _claims(answer, reasoning)[:MOST_CLAIMS]:
        if (holds := engine.holds(worlds, claim, program)).any():
            rows += engine.request(
                worlds, program, "proof", string(claim), str(np.where(holds, likelihood, -np.inf).argmax())
            )
    return list(_steps(rows))


def _steps(rows: list[Any]) -> tuple[Step, ...]:
    steps = (
        Step(_LONG_FRACTION.sub(r"\1", line), engine.as_data(goal), None if p == "none" else p, _steps(more))
        for line, goal, p, more in rows
    )
    return tuple(dict.fromkeys(steps))


def chain(steps: list[Step]) -> list[tuple[str, str]]:
    """The links of a food web that a proof rests on."""
    goals = (step.goal for top in steps for _, step in top.walk() if step.probability is not None)
    return list(dict.fromkeys(goal[1:] for goal in goals if goal[0] == "eats"))


def doubt(answer: Answer) -> str | None:
    """The outcomes that go most with the answer's failing are tried as evidence, until one changes it."""
    if not (reasoning := answer.reasoning) or answer.status != "answered":
        return None
    setting, worlds = reasoning.setting, _worlds(reasoning)
    whole = f"{answer.query}, {ANSWER} = {term(reasoning.values[0])}" if reasoning.values else "true"
    claims = [whole] if reasoning.dialect.named and not reasoning.options else _claims(answer, reasoning)
    fails = ~np.all(
        [np.ones(len(worlds), bool), *(engine.holds(worlds, claim, setting.program) for claim in claims)], axis=0
    )
    surprise, stakes = worlds.weights * (fails - worlds.weights @ fails), []
    for variable, row in zip(worlds.variables, worlds.choices, strict=True):
        chances, stake = (np.bincount(row, weights, len(variable.outcomes)) for weights in (worlds.weights, surprise))
        if stake.max() > LEAST_STAKE and not (worlds.searched and variable.outcomes[stake.argmax()] is None):
            stakes.append((stake.max(), chances[stake.argmax()], variable, stake.argmax(), stake.argmin()))
    for _, chance, variable, other, usual in sorted(stakes, key=lambda each: -each[0])[:DOUBTS_TRIED]:
        goal, supposition = _supposing(variable, variable.outcomes[other], variable.outcomes[usual])
        try:
            otherwise = answer_in(replace(setting, given=(*setting.given, goal)), reasoning.question, reasoning.options)
        except ImpossibleError:
            continue
        if otherwise.value != answer.value:
            result = (
                f"the answer is {otherwise.value}." if otherwise.value else f"there is no answer. {otherwise.reason}"
            )
            return f"If {supposition} ({chance:.2f}), {result}"
    return None


def _supposing(variable: Variable, other: Any, usual: Any) -> tuple[str, str]:
    """That a variable has another outcome than its usual one: as a goal, and in English."""
    subject, attribute = variable.subject, variable.attribute
    if attribute == "copies":
        count = other or 1
        last, beyond = twin_name(subject, count) if other else subject, twin_name(subject, count + 1)
        exactly = f"seen({atom(last)}), \\+ seen({atom(beyond)})"
        return exactly, f"{subject} is {count} object{'s' * (count > 1)} and not {usual or 1}"
    fact = f"{attribute}({'' if attribute == 'room' else f'{term(subject)}, '}{{}})".format
    goal = f"\\+ {fact('_')}" if other is None else fact(term(other))
    if attribute == "chosen" and other is not None:
        goal = f"choose({term(subject)}, [{term(other)}], {term(other)})"  # which also works before it is made
    nothing = (None, "none")
    if attribute == "chosen" and any(isinstance(value, tuple) and value[0] == "eats" for value in (other, usual)):
        said = [
            f"{value[1]} {verb} {value[2]}"
            for value, verb in ((other, "eats"), (usual, "does not eat"))
            if value not in nothing
        ]
        return goal, " and ".join(said)
    article = {"class": "a ", "room": "a "}.get(attribute, "")
    names = [f"{article}{text(value).replace('_', ' ')}" for value in (other, usual) if value is not None]
    verdict = f"not {names[0]}" if other is None else " and not ".join(names)
    return (
        goal,
        f"{'the room' if attribute == 'room' else subject if attribute != 'chosen' else term(subject)} is {verdict}",
    )
