"""Answers in a domain of named entities, such as food webs: one normalised sum over parses and executions (P³)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from qa.answering.answer import MAX_PHRASES, Answer, Objection, Reasoning, evenly_over, misreading, quoted, shown
from qa.answering.candidates import SLIP, Candidate, candidates, swayed
from qa.answering.claims import asks_which_holds, claimed, is_a_claim
from qa.answering.options import offers_of
from qa.answering.setting import Setting, unsettled
from qa.language.entities import EntityLexicon, is_a_stranger, lexicon_of
from qa.language.forms import (
    And,
    Anything,
    Count,
    Every,
    Identify,
    Name,
    Question,
    Relate,
    Things,
    Whether,
    Which,
    rewritten,
    walk,
)
from qa.language.goals import OBJECT, question_goal, things_goal
from qa.language.grammar import is_asked, is_bare
from qa.language.lexicon import Sentence
from qa.language.parser import Parse, parse
from qa.language.words import could_be_a_name
from qa.logic import engine
from qa.logic.engine import Program
from worlds.foodweb import FoodWeb, Organism
from worlds.records import Situation

MOST_READINGS = 6
WIDEST_MARGIN = 6.0  # a parse whose score is further than this below the best is not run


@lru_cache(maxsize=16)
def _entities(situation: Situation, program: Program) -> tuple[str, ...]:
    if isinstance(situation, FoodWeb):
        return tuple(situation.names)
    return tuple(
        x for x in engine.values(unsettled(situation), "X", "entity(X)", program=program).each if isinstance(x, str)
    )


def lexicon_in(setting: Setting) -> EntityLexicon:
    return lexicon_of(setting.domain, _entities(setting.situation, setting.program))


def understood(
    question: str, lexicon: EntityLexicon, setting: Setting
) -> tuple[Sentence, list[Parse], Objection | None]:
    """The parses, best first, and any reason to decline. With unknown words, the parses are only guesses."""

    def parsed(guessing: bool) -> tuple[Sentence, list[Parse]]:
        sentence = lexicon.read(question, guessing=guessing)
        return sentence, [] if len(sentence.mentions) > MAX_PHRASES else parse(
            sentence, lexicon, setting.weights.parser
        )

    sentence, parses = parsed(False)
    objection = misreading(sentence, parses, setting.situation.noun)
    if not sentence.unknown:
        return sentence, parses, objection
    nouns = {m.start for m in sentence.mentions if m.meanings[0].predicate == "noun"}
    absent = {m.text: m.end in nouns for m in sentence.mentions if is_a_stranger(m)}
    if objection or not all(could_be_a_name(text.split()[-1], before_a_noun=b) for text, b in absent.items()):
        objection = Objection("not_understood", f"I do not know {quoted(sentence.unknown)}.")
    else:
        objection = Objection("not_seen", f"Nothing in this {setting.situation.noun} is called {quoted(list(absent))}.")
    return (*parsed(True), objection)


def contenders(parses: Sequence[Parse], *, any_kind: bool) -> list[Parse]:
    """The best parses. Those that differ only in the order of their conditions count as one."""
    merged: dict[Question, Parse] = {}
    for each in parses:
        if each.score >= parses[0].score - WIDEST_MARGIN and (any_kind or each.asks == parses[0].asks):
            first = merged.get(key := rewritten(each.question, _unordered))
            merged[key] = replace(first, score=np.logaddexp(first.score, each.score).item()) if first else each
    return list(merged.values())[:MOST_READINGS]


def _unordered(node: Any) -> Any:
    if not isinstance(node, Things) or isinstance(node.quantity, Every):
        return node
    conditions = {part for c in node.conditions for part in (c.parts if isinstance(c, And) else (c,))}
    return Things(tuple(sorted((c for c in conditions if not isinstance(c, Anything)), key=repr)), "", node.quantity)


def answer_entities(setting: Setting, question: str, options: tuple[str, ...] | None = None) -> Answer:
    lexicon = lexicon_in(setting)
    reasoning = Reasoning(setting, question, options, lexicon.dialect)
    evenly = evenly_over(options)
    if isinstance(web := setting.situation, FoodWeb) and not web.arrows:
        missing = "arrows between its labels" if web.organisms else "labels"
        return Answer("not_seen", distribution=evenly, reason=f"I can read no {missing} in this.", reasoning=reasoning)

    sentence, parses, objection = understood(question, lexicon, setting)
    found = _candidates(sentence, parses, options, lexicon, setting)
    if found and options and asks_which_holds(sentence) and found[0].parse.asks == "whether" and not sentence.unknown:
        objection = None
    if not found:
        objection = objection or Objection("not_understood", "I cannot tell what this asks.")
        return Answer(objection.status, distribution=evenly, reason=objection.reason, reasoning=reasoning)

    chances = softmax([_score(candidate, setting, options is not None) for candidate in found]).tolist()
    totals: dict[Any, float] = defaultdict(float)
    by_reading: dict[Question, float] = defaultdict(float)
    for candidate, chance in zip(found, chances, strict=True):
        totals[candidate.answer] += chance
        by_reading[candidate.parse.question] += chance
    distribution = dict(sorted(((a, p) for a, p in totals.items() if a is not None), key=lambda item: -item[1]))
    value = next(iter(distribution))
    source = max(zip(found, chances, strict=True), key=lambda pair: pair[1] * (pair[0].answer == value))[0]
    ranked = sorted(by_reading.items(), key=lambda item: (item[0] != source.parse.question, -item[1]))
    objection = objection or (_unfit(source, found, setting) if options else None)
    reasoning = replace(reasoning, readings=tuple(ranked), values=source.values)
    query, listed = (
        question_goal(source.parse.question, lexicon.dialect),
        distribution if options else shown(distribution),
    )
    if objection:
        return Answer(objection.status, distribution=listed, query=query, reason=objection.reason, reasoning=reasoning)
    objects = _organisms(source, lexicon, setting)
    return Answer("answered", value, distribution[value], listed, query, objects, reasoning=reasoning)


def _unfit(best: Candidate, found: Sequence[Candidate], setting: Setting) -> Objection | None:
    """Why the best option cannot be the answer. One that is not understood does not count as false."""
    rivals = (each for each in found if each.parse.asks == best.parse.asks)
    unclear = [each.answer or "" for each in rivals if {"option vague", "option opaque"} & {*each.hints}]
    by_default = "option none" in best.hints or best.shares.max() < SLIP + 0.01
    if best.answer in unclear or (unclear and by_default):
        return Objection("not_understood", f"I do not understand {quoted(unclear)}, and no other option fits.")
    if best.shares.max() < SLIP + 0.01:
        return Objection("not_seen", f"None of the options fits this {setting.situation.noun}.")
    return None


def _score(candidate: Candidate, setting: Setting, among_options: bool) -> float:
    weights = setting.weights.parser
    hints = sum(weights.get(name, 0) * amount for name, amount in candidate.hints.items())
    executions = logsumexp([execution.score for execution in candidate.run.executions], b=candidate.shares)
    return candidate.parse.score + swayed(hints, among_options, np) + executions


def _candidates(
    sentence: Sentence, parses: list[Parse], options: Sequence[str] | None, lexicon: EntityLexicon, setting: Setting
) -> list[Candidate]:
    """Options are values, unless the question says nothing by itself or asks why, or they read as statements."""
    best = parses[0].question if parses else None
    why = "why" in sentence.cues and isinstance(best, Whether)
    empty = why or (isinstance(best, Which) and (is_bare if options else is_asked)(best.things))
    suited = [p for p in parses if any(offer.parts for offer in offers_of(options or (), p.asks, lexicon))]
    about_it = isinstance(best, Whether | Identify | Relate) and any(is_a_claim(o, lexicon) for o in options or ())
    claiming = asks_which_holds(sentence) or (best and (empty or about_it or not suited))
    if options and claiming and (claims := claimed(options, sentence, best, lexicon, setting)):
        return claims
    readings = [] if empty else contenders(suited or parses, any_kind=options is not None)
    return list(candidates(sentence, readings, options, lexicon, setting.program, setting.run))


def _organisms(source: Candidate, lexicon: EntityLexicon, setting: Setting) -> list[Organism]:
    """Those that the answer names or counts, or else those that the question does."""
    if not isinstance(web := setting.situation, FoodWeb):
        return []
    question = source.parse.question
    names = [name for value in source.values for name in _atoms(value) if name in lexicon.names]
    if isinstance(question, Count):
        goal = things_goal(question.things, lexicon.dialect)
        each = engine.values(source.run.worlds, OBJECT, goal, program=setting.program).each
        names = sorted(each, key=lambda name: -each[name])[: next((v for v in source.values if isinstance(v, int)), 0)]
    elif not names and not isinstance(question, Which):
        names = [name for node in walk(question) if isinstance(node, Name) for name in node.names]
    by_name = {organism.id: organism for organism in web.organisms}
    return [by_name[name] for name in dict.fromkeys(names)]


def _atoms(value: Any) -> list[Any]:
    return [atom for part in value[1:] for atom in _atoms(part)] if isinstance(value, tuple) else [value]
