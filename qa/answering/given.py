"""Evidence as users give it, and situations that keep it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import cast

from qa.answering.declining import beyond_perception, silences
from qa.answering.limits import check_question
from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreter_in
from qa.language.readings import WITNESS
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


def is_prolog(text: str) -> bool:
    return bool(_PROLOG.search(text))


def as_goals(given: Given, setting: Setting) -> tuple[str, ...]:
    texts = () if given is None else [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple) or len(texts) > MAX_EVIDENCE:
        raise InputError(f"Evidence is a Prolog goal, an English statement, or a list of at most {MAX_EVIDENCE}.")
    for text in texts:
        engine.check_goal(text)
        _check_names(text, setting.situation)
    return tuple(text if is_goal(text, setting) else _stated(text, setting) for text in texts)


def _check_names(goal: str, situation: Situation) -> None:
    """To deny something of a misspelt name would do nothing, and say nothing."""
    if isinstance(situation, Scene):
        known = {*situation.owners}
        named = re.findall(r"\b(?:class|color|attribute|is_a)\(\s*([a-z]\w*)\s*,", goal)
    elif isinstance(situation, FoodWeb):
        known, pairs = {*situation.names}, re.findall(r"\beats\(\s*(\w+)\s*,\s*(\w+)\s*\)", goal)
        named = [name for pair in pairs for name in pair if name[0].islower()]
    else:
        return
    if strangers := [name for name in named if name not in known]:
        raise InputError(f"Cannot take “{goal}” as evidence: there is no {strangers[0]} in this {situation.noun}.")


def is_goal(text: str, setting: Setting) -> bool:
    name = text.strip(" .")
    return is_prolog(text) or (name.isidentifier() and engine.defines(setting.program, f"{atom(name)}/0"))


def _stated(text: str, setting: Setting) -> str:
    check_question(text)
    model, scene = setting.trained, setting.situation if isinstance(setting.situation, Scene) else None
    ids = list(scene.owners) if scene else []
    found = interpreter_in(setting).statement(text, model.weights, model.taught, ids, partial(_referent, setting))
    objection = found.objection
    if scene and found.readings and not objection:
        can_tell = partial(recognisable, recall=scene.recall)
        objection = beyond_perception(found.readings[0].mentions, can_tell, silences(scene))
    if objection or not found.readings:
        raise InputError(f"Cannot take “{text}” as evidence. {objection.reason if objection else 'It states nothing.'}")
    return cast(str, found.readings[0].goal.statement)


def _referent(setting: Setting, phrase: str, goal: str) -> str:
    chances = engine.values(setting.worlds, [WITNESS], goal, setting.program)
    likely = [name for (name,), chance in chances.items() if chance > max(chances.values()) / 2]
    if len(likely) != 1:
        raise InputError(f"I cannot tell which segment “{phrase}” is: use its id.")
    return likely[0]


def with_evidence(setting: Setting) -> Situation:
    """The evidence goes into the posteriors. If it also ties some variables together, it is kept."""
    situation = setting.situation
    if not setting.evidence:
        return situation
    if setting.settles or not isinstance(situation, Scene | FoodWeb):
        setting.over("true", id)  # impossible evidence is not stored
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
