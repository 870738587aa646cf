"""Tells language what a setting gives names to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from qa.answering.setting import Setting, unsettled
from qa.language.interpreter import Interpreter, interpreter_for
from qa.language.readings import Interpretation, Vocabulary
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import atom
from qa.vocabulary import built_in
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.scene import COLOR, Scene

RESERVED = {("entity", 1), ("world", 0)}  # what a domain says to the engine


def picture_vocabulary(
    classes: Iterable[str], rooms: Iterable[str], attributes: Iterable[tuple[str, str]], relations: Iterable[str]
) -> Vocabulary:
    """These names, with those of the built-in perception."""
    known = built_in()
    return Vocabulary(
        classes=tuple(sorted({*known.classes, *classes})),
        kinds=tuple((name, kind) for kind, names in known.kinds.items() for name in names),
        rooms=tuple(sorted({*known.rooms, *rooms})),
        attributes=tuple(sorted({*((COLOR, color) for color in known.colors), *attributes})),
        relations=tuple(sorted({*relations})),
    )


@lru_cache(maxsize=16)
def vocabulary_of(situation: Situation, program: Program) -> Vocabulary:
    if isinstance(scene := situation, Scene):
        relations = (relation.name for relation in scene.relations)
        names = picture_vocabulary({*scene.recall, *scene.class_names}, scene.room, scene.attribute_values, relations)
        names = replace(names, photographed=scene.photographed)
    elif isinstance(situation, FoodWeb):
        names = Vocabulary(tuple(situation.names))
    else:
        found = engine.values(unsettled(situation), "X", "entity(X)", program)
        names = Vocabulary(tuple(name for (name,) in found if isinstance(name, str)))
    return replace(names, predicates=tuple(each for each in engine.own_predicates(program) if each not in RESERVED))


def interpreter_in(setting: Setting, vocabulary: Vocabulary | None = None) -> Interpreter:
    vocabulary = vocabulary or vocabulary_of(setting.situation, setting.program)
    return interpreter_for(setting.domain.lexicons, vocabulary, setting.trained.paper)


def interpreted(
    setting: Setting, question: str, options: Sequence[str] | None, count: int | None = None
) -> Interpretation:
    model, interpreter = setting.trained, interpreter_in(setting)
    members = partial(_members, setting, interpreter.dialect.kind)
    return interpreter.interpret(question, model.weights, model.taught, options=options, members=members, count=count)


@lru_cache(maxsize=64)
def _members(setting: Setting, predicate: str, kind: str) -> tuple[str, ...]:
    own = (kind, 1) in vocabulary_of(setting.situation, setting.program).predicates
    goal = f"{atom(kind)}(X)" if own else f"{predicate}(X, {atom(kind)})"
    chances = setting.over(goal, lambda run: engine.values(run.worlds, "X", goal, setting.program))
    return tuple(name for (name,), chance in chances.items() if chance > 0.5)
