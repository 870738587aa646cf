"""Evidence as users give it, and situations that keep it."""

import re
from collections.abc import Sequence
from typing import Any, cast

from qa.answering import entities, rooms
from qa.answering.answer import Objection, check_question
from qa.answering.readings import silences, unanswerable, unrecognisable
from qa.answering.setting import Setting
from qa.domains import ROOMS
from qa.language.forms import Kind, Whether, walk
from qa.language.goals import Dialect, statement_goal
from qa.language.rooms import lexicon_for
from qa.logic import engine, evidence
from qa.logic.terms import atom
from qa.vocabulary import recognisable
from worlds.errors import InputError
from worlds.foodweb import FoodWeb, Link
from worlds.records import Situation
from worlds.sampling import Variable, arrow_name
from worlds.scene import COLORS, Scene

Given = str | Sequence[str] | None
MAX_EVIDENCE = 100
_PROLOG = re.compile(r"\b[a-z]\w*\((?!s\))|\\\+")
_ABOUT_A_SEGMENT = re.compile(r"\s*(\S+) (?:is|'s)( not|n't)? (.+?)\.?\s*")


def is_prolog(text: str) -> bool:
    return bool(_PROLOG.search(text))


def as_goals(given: Given, setting: Setting) -> tuple[str, ...]:
    texts = () if given is None else [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple) or len(texts) > MAX_EVIDENCE:
        raise InputError(f"Evidence is a Prolog goal, an English statement, or a list of at most {MAX_EVIDENCE}.")
    for text in texts:
        engine.check_goal(text)
    return tuple(text if _is_goal(text, setting) else _stated(text, setting) for text in texts)


def _is_goal(text: str, setting: Setting) -> bool:
    name = text.strip(" .")
    return is_prolog(text) or (name.isidentifier() and engine.defines(setting.program, f"{atom(name)}/0"))


def _stated(text: str, setting: Setting) -> str:
    check_question(text)
    objection: Objection | None
    if setting.domain == ROOMS:
        scene = cast(Scene, setting.situation)
        if goal := _about_a_segment(text, scene):
            return goal
        _, parses, objection = rooms.best_parses(text, lexicon_for(scene), setting.weights, scene)
        dialect = Dialect(paper=setting.weights.paper)
    else:
        lexicon = entities.lexicon_in(setting)
        (_, parses, objection), dialect = entities.understood(text, lexicon, setting), lexicon.dialect
    claim = next(
        (parse.question for parse in parses if isinstance(parse.question, Whether) and not parse.dropped), None
    )
    if claim and not objection and setting.domain == ROOMS:
        unknown = (n for n in walk(claim) if isinstance(n, Kind) and not recognisable(n.names, scene.recall))
        objection = next(map(unrecognisable, unknown), None) or unanswerable(claim, silences(scene))
    if objection or not claim:
        raise InputError(f"Cannot take “{text}” as evidence. {objection.reason if objection else 'It states nothing.'}")
    return statement_goal(claim.statement, dialect)


def _about_a_segment(text: str, scene: Scene) -> str | None:
    """ "s4 is a desk", "s4 is not red"."""
    if not (match := _ABOUT_A_SEGMENT.fullmatch(text)):
        return None
    ids = {name.casefold(): name for segment in scene.segments for name in (segment.id, *segment.twins)}
    lexicon = lexicon_for(scene)
    if match[1].casefold() not in ids or not (name := lexicon.name_of(match[3])):
        return None
    predicate = "color" if name in (*scene.color_names, *COLORS) else "class" if name in scene.class_names else "is_a"
    return ("\\+ " if match[2] else "") + f"{predicate}({atom(ids[match[1].casefold()])}, {atom(name)})"


def with_evidence(setting: Setting) -> Situation:
    """The evidence goes into the posteriors. If it also ties some variables together, it is kept."""
    situation = setting.situation
    if not setting.evidence:
        return situation
    if setting.settles or not isinstance(situation, Scene | FoodWeb):
        setting.run("true")  # impossible evidence is not stored
        return situation.replace(given=setting.evidence)
    with setting.trusting():
        found = evidence.posterior(situation, setting.evidence, setting.program)
    return _with_variables(situation, found.narrowed()).replace(given=() if found.independent else setting.evidence)


def marginal(scene: Scene) -> Scene:
    """The nearest scene without stored evidence: each posterior is right, but they are taken to be independent."""
    if not scene.given:
        return scene
    with (setting := Setting(scene)).trusting():
        found = evidence.posterior(scene, scene.given, setting.program)
    return cast(Scene, _with_variables(scene, found.marginals()).replace(given=()))


def _with_variables(situation: Scene | FoodWeb, variables: list[Variable]) -> Situation:
    posteriors: dict[tuple[str, Any], dict[Any, float]] = {
        (v.attribute, v.subject): {
            o: min(p, 1) for o, p in zip(v.outcomes, v.probabilities.tolist(), strict=True) if o and p
        }
        for v in variables
    }
    if isinstance(situation, FoodWeb):
        arrows = [
            [Link(eater=eater, eaten=eaten, probability=p) for (_, eater, eaten), p in posteriors[key].items()]
            if (key := ("chosen", arrow_name(number))) in posteriors else arrow
            for number, arrow in enumerate(situation.arrows)
        ]  # fmt: skip
        return situation.replace(arrows=arrows)
    fields = {"class": "classes", "color": "colors", "copies": "copies"}
    segments = [
        segment.model_copy(update={name: posteriors.get((key, segment.id), {}) for key, name in fields.items()})
        for segment in situation.segments
    ]
    return situation.replace(segments=segments, room=posteriors["room", ""])
