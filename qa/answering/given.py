"""Evidence as users give it, and situations that keep it."""

import re
from collections.abc import Sequence
from typing import cast

from qa.answering import entities, rooms
from qa.answering.answer import Objection, check_question
from qa.answering.readings import silences, unanswerable, unrecognisable
from qa.answering.setting import Setting
from qa.domains import ROOMS
from qa.language.forms import And, Anything, Color, Kind, Name, Statement, Things, Whether, is_about, walk
from qa.language.goals import OBJECT, Dialect, statement_goal, things_goal
from qa.language.rooms import lexicon_for
from qa.logic import engine, evidence
from qa.logic.terms import atom
from qa.vocabulary import recognisable
from worlds.errors import InputError
from worlds.foodweb import FoodWeb
from worlds.posteriors import with_variables
from worlds.records import Situation
from worlds.scene import Scene

Given = str | Sequence[str] | None
MAX_EVIDENCE = 100
_PROLOG = re.compile(r"\b[a-z]\w*\((?!s\))|\\\+")
_DESCRIPTION = re.compile(r"\s*(?:[Nn]o[,.] )?(.+?) (?:is|are|'s)( not|n't)? (.+?)\.?\s*")


def is_prolog(text: str) -> bool:
    return bool(_PROLOG.search(text))


def as_goals(given: Given, setting: Setting) -> tuple[str, ...]:
    texts = () if given is None else [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple) or len(texts) > MAX_EVIDENCE:
        raise InputError(f"Evidence is a Prolog goal, an English statement, or a list of at most {MAX_EVIDENCE}.")
    for text in texts:
        engine.check_goal(text)
        _check_names(text, setting.situation)
    return tuple(text if _is_goal(text, setting) else _stated(text, setting) for text in texts)


def _check_names(goal: str, situation: Situation) -> None:
    """To deny something of a misspelt name would do nothing, and say nothing."""
    if isinstance(situation, Scene):
        known = {name for segment in situation.segments for name in (segment.id, *segment.twins)}
        named = re.findall(r"\b(?:class|color|is_a)\(\s*([a-z]\w*)\s*,", goal)
    elif isinstance(situation, FoodWeb):
        known, pairs = {*situation.names}, re.findall(r"\beats\(\s*(\w+)\s*,\s*(\w+)\s*\)", goal)
        named = [name for pair in pairs for name in pair if name[0].islower()]
    else:
        return
    if strangers := [name for name in named if name not in known]:
        raise InputError(f"Cannot take “{goal}” as evidence: there is no {strangers[0]} in this {situation.noun}.")


def _is_goal(text: str, setting: Setting) -> bool:
    name = text.strip(" .")
    return is_prolog(text) or (name.isidentifier() and engine.defines(setting.program, f"{atom(name)}/0"))


def _stated(text: str, setting: Setting) -> str:
    check_question(text)
    objection: Objection | None
    if setting.domain == ROOMS:
        scene = cast(Scene, setting.situation)
        if goal := _about_segments(text, setting):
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


def _about_segments(text: str, setting: Setting) -> str | None:
    """ "s4 is a desk", "s4 and s5 are not red"; or "the table is a desk", which speaks of what looks like one."""
    if not (match := _DESCRIPTION.fullmatch(text)):
        return None
    scene, (subject, denial, description) = cast(Scene, setting.situation), match.groups()
    lexicon, denial = lexicon_for(scene), " not" * bool(denial)
    claim = _claim(f"the thing is{denial} {description}", setting)
    said = [c for c in getattr(claim, "conditions", ()) if not isinstance(c, Anything)]
    if not said or not all(is_about(condition, (Kind, Color)) for condition in said):
        return None
    ids = {name.casefold(): name for segment in scene.segments for name in (segment.id, *segment.twins)}
    meant = [ids.get(word, "") for word in re.split(r"\s*(?:,|\band\b)[\s,]*", subject.casefold()) if word]
    if not all(meant):
        if not any(isinstance(node, Kind) for node in walk(tuple(said))) or not subject.casefold().startswith("the "):
            return None
        meant = [_referent(subject, setting)]
    if (name := lexicon.name_of(description)) in scene.class_names:
        return ", ".join("\\+ " * bool(denial) + f"class({atom(each)}, {atom(name)})" for each in meant)
    return statement_goal(And(tuple(Things((Name((each,)), *said)) for each in meant)), Dialect())


def _claim(text: str, setting: Setting) -> Statement | None:
    scene = cast(Scene, setting.situation)
    _, parses, objection = rooms.best_parses(text, lexicon_for(scene), setting.weights, scene)
    return None if objection else next((p.question.statement for p in parses if isinstance(p.question, Whether)), None)


def _referent(subject: str, setting: Setting) -> str:
    things = _claim(f"there is {subject}", setting)
    goal = things_goal(things, Dialect()) if isinstance(things, Things) else "fail"
    chances = engine.values(setting.worlds, OBJECT, goal, program=setting.program).each
    likely = [name for name, chance in chances.items() if chance > max(chances.values()) / 2]
    if len(likely) != 1:
        raise InputError(f"I cannot tell which segment “{subject}” is: use its id.")
    return likely[0]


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
    return with_variables(situation, found.narrowed()).replace(given=() if found.independent else setting.evidence)


def marginal(scene: Scene) -> Scene:
    """The nearest scene without stored evidence: each posterior is right, but they are taken to be independent."""
    if not scene.given:
        return scene
    with (setting := Setting(scene)).trusting():
        found = evidence.posterior(scene, scene.given, setting.program)
    return cast(Scene, with_variables(scene, found.marginals()).replace(given=()))
