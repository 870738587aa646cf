"""The answers that a question's readings give in a domain of entities, for answering and for training alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from types import ModuleType
from typing import Any

import numpy as np

from qa.answering.options import Members, Offer, held, offers_of
from qa.answering.setting import Run
from qa.language.entities import EntityLexicon
from qa.language.forms import Affected, Change, Extreme, Kind, Name, Question, Relation, Which, walk
from qa.language.goals import ANSWER, is_a_set, members_goal, question_goal
from qa.language.lexicon import Sentence
from qa.language.parser import Parse
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import LIST, atom, listed, term
from worlds.weights import Array

MOST_ANSWERS = 40
SLIP = 0.01  # how much an option weighs in the worlds where it is wrong, since questions and diagrams have errors
SWAY = 2.0  # the most that hints add to an option or take from it, so that a wrong one never beats a right one
NOTHING = "nothing"


@dataclass(frozen=True)
class Candidate:
    parse: Parse
    run: Run
    answer: str | None  # None stands for all that are too unlikely to list
    values: tuple[Any, ...]  # what the answer is made of
    shares: np.ndarray  # of each execution, in which it is the answer
    hints: dict[str, float]


def swayed(hints: Array, among_options: Array, xp: ModuleType) -> Array:
    return xp.where(among_options, SWAY * xp.tanh(hints / SWAY), hints)


def text(value: Any) -> str:
    if not isinstance(value, tuple):
        return str(value)
    if value[0] == LIST:
        return ", ".join(map(text, value[1:])) or NOTHING
    return f"{value[0]} in {', '.join(map(text, value[1:]))}"


def candidates(
    sentence: Sentence,
    parses: Sequence[Parse],
    options: Sequence[str] | None,
    lexicon: EntityLexicon,
    program: Program,
    run_for: Callable[[str], Run],
) -> Iterator[Candidate]:
    hinted = engine.defines(program, "hint/3")

    @cache
    def members(kind: str) -> tuple[str, ...]:
        goal = f"{lexicon.dialect.kind}({ANSWER}, {atom(kind)})"
        chances = engine.values(run_for(goal).worlds, ANSWER, goal, program=program).each
        return tuple(name for name, chance in chances.items() if chance > 0.5)

    rows: list[tuple[str | None, tuple[Any, ...], np.ndarray, dict[str, float]]]
    for parse in parses:
        if options is None:
            whole = not is_a_set(parse.question)
            run = run_for(goal := (question_goal if whole else members_goal)(parse.question, lexicon.dialect))
            found = engine.outcomes(run.worlds, ANSWER, goal, program)
            found = found if whole else _likeliest_sets(found, run.worlds.weights)
            rows = [(v if v is None else text(v), (v,), run.shares(holds), {}) for v, holds in found.items()]
        else:
            offers = offers_of(options, parse.asks, lexicon, members, guessing=bool(sentence.unknown))
            parse = replace(parse, question=_among(parse.question, offers))
            run = run_for(goal := members_goal(parse.question, lexicon.dialect))
            found = engine.outcomes(run.worlds, ANSWER, goal, program)
            rows = [
                (offer.text, values, run.shares(holds) + SLIP, {f"option {offer.kind}": 1.0})
                for offer, values, holds in held(offers, found, len(run.worlds))
            ]
        about = dict.fromkeys(value for row in rows for value in row[1] if value is not None)
        swaying = hinted and parse.asks != "whether" and (options is not None or parse.asks == "what")
        hints = _hints(run, list(about), _named(parse.question, members), program) if swaying and about else {}
        contexts = [parse.asks, *(f"{parse.asks} {context}" for context in _contexts(sentence, parse.question))]
        for answer, values, shares, own in rows:
            for value in values:
                for hint, chance in hints.get(value, {}).items():
                    for name in (f"hint {context}: {hint}" for context in contexts):
                        own[name] = own.get(name, 0) + chance / len(values)
            yield Candidate(parse, run, answer, values, shares, own)


def _likeliest_sets(members: dict[Any, np.ndarray], weights: np.ndarray) -> dict[Any, np.ndarray]:
    """The worlds of the likeliest few sets, and under None the rest. Prolog would list thousands."""
    held_in = np.array([np.ones(len(weights), bool), *members.values()])
    codes = np.ascontiguousarray(np.packbits(held_in, axis=0).T)
    _, examples, sets = np.unique(codes.view(f"V{codes.shape[1]}").ravel(), return_index=True, return_inverse=True)
    ranked = np.argsort(-np.bincount(sets, weights), kind="stable")
    found: dict[Any, np.ndarray] = {
        (LIST, *compress(members, held_in[1:, examples[n]])): sets == n for n in ranked[:MOST_ANSWERS]
    }
    return found | ({None: np.isin(sets, ranked[MOST_ANSWERS:])} if len(ranked) > MOST_ANSWERS else {})


def _among(question: Question, offers: Sequence[Offer]) -> Question:
    """ "Which of these is highest?" ranks the options alone."""
    names = tuple(dict.fromkeys(name for offer in offers for part in offer.parts for name in part))
    if not (isinstance(question, Which) and names and isinstance(extreme := question.things.conditions[0], Extreme)):
        return question
    ranked = replace(extreme, among=(Name(names), *extreme.among))
    return Which(replace(question.things, conditions=(ranked, *question.things.conditions[1:])))


def _named(question: Question, members: Members) -> list[str]:
    """The entities that a question names, and those of a kind that it supposes to change."""
    changing = [node for change in walk(question) if isinstance(change, Change) for node in walk(change)]
    groups = [node.names for node in walk(question) if isinstance(node, Name)]
    groups = groups or [members(node.names[0]) for node in changing if isinstance(node, Kind)]
    return list(dict.fromkeys(name for group in groups for name in group))


def _hints(run: Run, values: list[Any], names: list[str], program: Program) -> dict[Any, dict[str, float]]:
    named = listed(map(atom, names))
    goal = f"nth0(N, {listed(map(term, values))}, Value), hint(Value, {named}, Hint)"
    hints: dict[Any, dict[str, float]] = defaultdict(dict)
    for (number, hint), chance in engine.values(run.worlds, "[N,Hint]", goal, program=program).each.items():
        hints[values[number]][str(hint)] = chance
    return hints


def _contexts(sentence: Sentence, question: Question) -> list[str]:
    """What a hint's weight may depend on."""
    found = []
    for node in walk(question):
        match node:
            case Kind((name, *_)) | Extreme(_, name):
                found.append(name)
            case Relation():
                found.append(node.name)
            case Change(direction):
                found.append(f"after {direction}")
            case Affected(direction, by):
                found.append(f"{direction} after {by.direction}")
    nouns = (m.text for m in sentence.mentions if m.meanings[0].predicate in ("noun", "thing"))
    return list(dict.fromkeys([*found, f"plural {next(nouns, '').endswith('s')}"]))
