"""Tells language what a setting gives names to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter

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

CLASS = "class"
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
    elif ("called", 2) in engine.own_predicates(program):
        bearers = tuple(
            engine.values(unsettled(situation), ("Name", "Kind"), "called(X, Name), once(is_a(X, Kind))", program)
        )
        names = Vocabulary(tuple(dict.fromkeys(name for name, _ in bearers)), bearers=bearers)
    else:
        found = engine.values(unsettled(situation), "X", "entity(X)", program)
        names = Vocabulary(tuple(name for (name,) in found if isinstance(name, str)))
    return replace(names, predicates=tuple(each for each in engine.own_predicates(program) if each not in RESERVED))


def foreign_names(scenes: Iterable[Scene], known: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """The classes and values in some scenes that the built-in perception lacks, added to those `known`."""
    pairs = {(attribute, name) for attribute, names in known.items() for name in names}
    for scene in scenes:
        pairs |= {*((CLASS, name) for name in scene.class_names), *scene.attribute_values}
    pairs -= {*((CLASS, name) for name in built_in().classes), *((COLOR, name) for name in built_in().colors)}
    return {attribute: [name for _, name in some] for attribute, some in groupby(sorted(pairs), itemgetter(0))}


def _is_like_its_training(setting: Setting) -> bool:
    """Then a name that training met is known, though this scene has no such thing."""
    scene, classes = setting.situation, setting.trained.names.get(CLASS, ())
    return isinstance(scene, Scene) and not scene.recall and any(name in classes for name in scene.class_names)


def interpreter_in(setting: Setting, vocabulary: Vocabulary | None = None) -> Interpreter:
    if not vocabulary:
        vocabulary, names = vocabulary_of(setting.situation, setting.program), setting.trained.names
        if isinstance(scene := setting.situation, Scene) and _is_like_its_training(setting):
            values = {(attribute, name) for attribute, _ in scene.attribute_values for name in names.get(attribute, ())}
            classes, attributes = {*vocabulary.classes, *names[CLASS]}, {*vocabulary.attributes, *values}
            vocabulary = replace(vocabulary, classes=tuple(sorted(classes)), attributes=tuple(sorted(attributes)))
    return interpreter_for(setting.domain.lexicons, vocabulary, setting.trained.paper)


def interpreted(
    setting: Setting, question: str, options: Sequence[str] | None, count: int | None = None
) -> Interpretation:
    model, interpreter = setting.trained, interpreter_in(setting)
    members = partial(_members, setting, interpreter.dialect.kind)
    taught = model.jargon | model.taught if _is_like_its_training(setting) else model.taught
    return interpreter.interpret(question, model.weights, taught, options=options, members=members, count=count)


@lru_cache(maxsize=64)
def _members(setting: Setting, predicate: str, kind: str) -> tuple[str, ...]:
    own = (kind, 1) in vocabulary_of(setting.situation, setting.program).predicates
    goal = f"{atom(kind)}(X)" if own else f"{predicate}(X, {atom(kind)})"
    chances = setting.over(goal, lambda run: engine.values(run.worlds, "X", goal, setting.program))
    return tuple(name for (name,), chance in chances.items() if chance > 0.5)
