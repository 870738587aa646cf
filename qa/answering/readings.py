"""Runs the readings of a question over a scene's worlds, and checks what each takes for granted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np

from qa.answering.answer import Objection
from qa.language.english import described
from qa.language.forms import (
    AnyNumber,
    Anything,
    Color,
    Count,
    Extreme,
    Identify,
    Join,
    Kind,
    Locate,
    Not,
    Or,
    Question,
    Region,
    Relation,
    Room,
    Things,
    Whether,
    WhichRoom,
    is_about,
    own_conditions,
    rewritten,
    walk,
)
from qa.language.goals import ANSWER, OBJECT, Dialect, question_goal, things_goal
from qa.language.parser import Parse
from qa.logic import engine
from qa.logic.engine import Favoured, Values
from qa.vocabulary import built_in, recognisable
from worlds.posteriors import scene_of
from worlds.sampling import Worlds
from worlds.scene import Scene

LEAST_SUPPORT = 0.01  # the weight of the worlds in which an answer must solve its query
MENTIONED, PRESUPPOSED = 2, 24  # by how much "a lamp" and "the lamp" favour the worlds that have one
PROMINENT, PROMINENT_AREA = 6, 0.008  # and by how much more, if it covers this much of the photo
MOST_FAVOURED = 4


@dataclass(frozen=True)
class Node:
    """Some things that a reading speaks of: how likely each segment is to be one, and the anchors that locate them."""

    segments: np.ndarray
    support: np.ndarray  # the same, with no worlds favoured
    anchors: tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Reading:
    """A parse with Prolog's solutions: segments if it asks what a thing is or its colour, and otherwise answers."""

    parse: Parse
    presence: float
    relaxation: int  # how far it strays from the question to find a best guess
    node: Node | None = None
    admitted: frozenset[str] = frozenset()  # the classes or colours that those segments can have as solutions
    values: dict[Any, float] | None = None


class Reader:
    """Prolog's solutions in one set of worlds, remembered goal by goal."""

    def __init__(self, worlds: Worlds, *, paper: bool = False, conditioned: bool = False) -> None:
        self.worlds, self.scene = worlds, cast(Scene, worlds.situation)
        self.believed = scene_of(worlds) if conditioned else self.scene
        self.dialect = Dialect(paper, loose=self.scene.naming == "nyu" and not paper)
        self._values = lru_cache(maxsize=1024)(partial(engine.values, worlds))

    def things(self, things: Things, favoured: Favoured = ()) -> Values:
        return self._values(OBJECT, things_goal(things, self.dialect), favoured)

    def favoured(self, question: Question) -> Favoured:
        """Saying "the lamp" takes a lamp for granted. And people mostly ask about what is there, so on a
        perceived scene any mention is evidence of a thing that perception was unsure of.
        """
        if self.dialect.paper:
            return ()
        kinds = list(dict.fromkeys(node for node in walk(question) if isinstance(node, Kind)))[:MOST_FAVOURED]
        taken_for_granted = {things.conditions for things in _presupposed(question)}
        favoured = []
        for kind in kinds:
            goal = things_goal(Things((kind,)), self.dialect)
            if (kind,) in taken_for_granted:
                favoured.append((goal, PRESUPPOSED))
            elif self.dialect.loose:
                favoured += [(goal, MENTIONED), (f"{goal}, size({OBJECT}, Area), Area >= {PROMINENT_AREA}", PROMINENT)]
        return tuple(sorted(favoured))

    def reading(self, parse: Parse, relaxation: int = 0) -> Reading:
        question, favoured = parse.question, self.favoured(parse.question)
        if isinstance(question, Identify) and not self.dialect.paper:
            node, admitted = self._node(question.things, favoured), self._admitted(question)
            return Reading(parse, self.things(question.things, favoured).any, relaxation, node, admitted)
        found = self._values(ANSWER, question_goal(question, self.dialect), favoured)
        values = {v: p for v, p in found.each.items() if self.dialect.paper or found.support[v] >= LEAST_SUPPORT}
        return Reading(parse, found.any, relaxation, values=values)

    def _node(self, things: Things, favoured: Favoured) -> Node:
        found = self.things(things, favoured)
        anchors = [
            (condition.relation.name if isinstance(condition, Join) else "near", self._node(other, favoured))
            for condition in own_conditions(things.conditions)
            if isinstance(condition, Join | Extreme)
            for other in condition.anchors
            if not other.quantity
        ]
        weights = [[each.get(s.id, 0.0) for s in self.scene.segments] for each in (found.each, found.support)]
        return Node(np.array(weights[0]), np.array(weights[1]), tuple(anchors))

    def _admitted(self, question: Identify) -> frozenset[str]:
        about = (Kind, Anything) if question.attribute == "class" else Color
        kept = tuple(c for c in own_conditions(question.things.conditions) if is_about(c, about))
        goal = things_goal(Things((*kept, Anything("seen"))), self.dialect)
        return frozenset(self._values("Value", f"{goal}, {question.attribute}({OBJECT}, Value)").each)

    def objection(self, question: Question) -> Objection | None:
        """Why this reading should not be answered, if the scene gives a reason."""
        counted = question.things.conditions if isinstance(question, Count) else ()
        for kind in (node for node in walk(question) if isinstance(node, Kind)):
            if not recognisable(kind.names, self.scene.recall) and (kind in counted or not self._is_seen(kind)):
                return unrecognisable(kind)
        if objection := unanswerable(question, silences(self.scene)):
            return objection
        if isinstance(question, Identify) and question.attribute == "class" and _names_itself(question.things):
            return Objection("not_understood", f"I cannot tell what this asks about the {described(question.things)}.")
        favoured = self.favoured(question)
        for things in _presupposed(question):
            noun = things.conditions[0] if len(things.conditions) == 1 else None
            seen = self._is_seen(noun) if isinstance(noun, Kind) else self.things(things, favoured).any > 0.5
            if not seen:
                return Objection("not_seen", f"I see no {described(things)}.")
        return None

    def _is_seen(self, kind: Kind) -> bool:
        """Whether "Is there one?" would get yes."""
        things = Things((kind,))
        return self.things(things, self.favoured(Whether(things))).any > 0.5

    def relaxed(self, parse: Parse) -> list[Reading]:
        """Looser readings of a question that is declined, which supply its best guesses."""
        question = parse.question
        if self.dialect.paper or not isinstance(question, Identify | Count):
            return []
        if isinstance(question, Count):
            return [self.reading(replace(parse, question=AnyNumber()), relaxation=4)]

        def vaguer(node: Any) -> Any:
            return replace(node, loose=True) if isinstance(node, Kind) else _without(node, (Color, Region))

        def unnamed(node: Any) -> Any:
            return Anything() if isinstance(node, Kind) and not self._is_seen(node) else node

        steps = [question]
        for change in (vaguer, unnamed, lambda node: _without(node, Join)):
            steps.append(rewritten(steps[-1], change))
        return [
            self.reading(replace(parse, question=step), relaxation)
            for relaxation, step in enumerate(steps)
            if step not in steps[:relaxation]
        ]


def _without(node: Any, unwanted: type | tuple[type, ...]) -> Any:
    if isinstance(node, Things) and not node.quantity:
        return replace(node, conditions=tuple(c for c in node.conditions if not is_about(c, unwanted)))
    return node


def unrecognisable(kind: Kind) -> Objection:
    return Objection("not_understood", f"I cannot recognise “{described(Things((kind,)))}” well enough to tell.")


def silences(scene: Scene) -> list[str]:
    """The topics that a scene says nothing about, where "no" would be made up."""
    colorless = bool(scene.segments) and not scene.color_names
    missing = {"depth": scene.flat, "colour": colorless, "the type of room": not scene.room}
    return [topic for topic, silent in missing.items() if silent]


def unanswerable(question: Question, silent: Collection[str]) -> Objection | None:
    topic = next((topic for topic in map(_topic, walk(question)) if topic in silent), None)
    return (
        Objection("not_understood", f"I have no information about {topic} here, so I cannot tell.") if topic else None
    )


def _topic(node: Any) -> str:
    match node:
        case Relation("inFrontOf" | "behind") | Extreme(_, "depth"):
            return "depth"
        case Color() | Relation("sameColor") | Identify("color"):
            return "colour"
        case Room() | WhichRoom():
            return "the type of room"
    return ""


def _names_itself(things: Things) -> bool:
    """ "What does the television show?" must not be read as "What is the television?"."""
    kinds = [condition for condition in things.conditions if not isinstance(condition, Anything)]
    return len(kinds) == 1 and isinstance(kinds[0], Kind) and len(built_in().kinds.get(kinds[0].names[0], ())) < 2


def _presupposed(question: Question) -> Iterator[Things]:
    """The things that a question speaks of as being there, innermost first."""
    nodes = list(walk(question))
    anchors = [things for node in nodes if isinstance(node, Join | Extreme) for things in node.anchors]
    for things in reversed([node for node in nodes if isinstance(node, Things)]):
        first = things.conditions[0]
        noun = first.among[0] if isinstance(first, Extreme) else first
        named = [Things((part,)) for part in (noun.parts if isinstance(noun, Or) else (noun,))]
        if any(things is anchor for anchor in anchors):
            if things.article != "a" and not things.quantity:
                if len(named) == 1:  # of "the table or the desk", either will do
                    yield named[0]
                yield things
        elif things.article == "the" and (len(things.conditions) > 1 or first is not noun):
            yield from () if isinstance(noun, Not) else named
    if isinstance(question, Identify | Locate):
        noun = question.things.conditions[0]
        if isinstance(noun, Kind):
            yield Things((noun,))
        yield question.things
