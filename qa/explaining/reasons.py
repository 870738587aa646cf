"""The proof of an answer, and the doubt that matters most to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from qa.answering.answer import Answer, Reasoning
from qa.answering.candidates import Denotation, denotation, text
from qa.answering.inference import answer_in
from qa.logic import engine
from qa.logic.evidence import ImpossibleError
from qa.logic.terms import atom, string, term
from worlds.sampling import Fact, Variable
from worlds.scene import twin_name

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


def _denotation(reasoning: Reasoning) -> Denotation:
    """It is found again, so that an answer need not keep its worlds."""
    setting, reading = reasoning.setting, reasoning.readings[0][0]
    return setting.over(reading.goal.query, partial(denotation, reading, setting.program))


def witness_facts(answer: Answer) -> list[Fact]:
    """What is uncertain, as it is in the witness's world."""
    if not ((reasoning := answer.reasoning) and reasoning.witness):
        return []
    return _denotation(reasoning).run.worlds.facts_in(reasoning.witness.world)


def proof(answer: Answer) -> list[Step]:
    """In the witness's world."""
    if not ((reasoning := answer.reasoning) and (witness := reasoning.witness)):
        return []
    proved = partial(engine.request, _denotation(reasoning).run.worlds, reasoning.setting.program, "proof")
    return list(_steps([row for claim in witness.claims for row in proved(string(claim), str(witness.world))]))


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
    setting, found = reasoning.setting, _denotation(reasoning)
    worlds, weights = found.run.worlds, found.weights
    giving = [candidate.text == answer.value for candidate in found.candidates]
    fails = 1 - found.holds[giving].sum(0) / found.holds.sum(0).clip(1)
    surprise, stakes = weights * (fails - weights @ fails), []
    for variable, row in zip(worlds.variables, worlds.choices, strict=True):
        chances, stake = (np.bincount(row, each, len(variable.outcomes)) for each in (weights, surprise))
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
    goal = f"\\+ {term((*variable.stem, usual))}" if other is None else term((*variable.stem, other))
    match variable.stem:
        case "copies", segment:
            count = other or 1
            last, beyond = twin_name(segment, count) if other else segment, twin_name(segment, count + 1)
            exactly = f"seen({atom(last)}), \\+ seen({atom(beyond)})"
            return exactly, f"{segment} is {count} object{'s' * (count > 1)} and not {usual or 1}"
        case "relation", name, source:
            return goal, f"“{source} {name} {other or usual}” is {'false' if other is None else 'true'}"
        case "chosen", choice:
            if other is not None:  # this also works before the choice is made
                goal = f"choose({term(choice)}, [{term(other)}], {term(other)})"
            links = [(value, verb) for value, verb in ((other, "eats"), (usual, "does not eat")) if _is_link(value)]
            if links:
                return goal, " and ".join(f"{eater} {verb} {eaten}" for (_, eater, eaten), verb in links)
            subject, article = term(choice), ""
        case predicate, *rest:
            subject, article = rest[0] if rest else "the room", "a " * (predicate != "attribute")
    names = [f"{article}{text(value).replace('_', ' ')}" for value in (other, usual) if value is not None]
    return goal, f"{subject} is {f'not {names[0]}' if other is None else ' and not '.join(names)}"


def _is_link(value: Any) -> bool:
    return isinstance(value, tuple) and value[0] == "eats"
