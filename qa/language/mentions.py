"""What a logical form speaks of."""

from typing import Any

from qa.language.forms import (
    Affected,
    Change,
    Choose,
    Count,
    Degree,
    Kind,
    Name,
    Not,
    Outnumber,
    Quantity,
    Question,
    Relation,
    Room,
    Things,
    Value,
    Whether,
    Which,
    WhichRoom,
    walk,
)
from qa.language.options import Members
from qa.language.readings import Mentions

_IN_DEPTH = ("inFrontOf", "behind", "depth")


def mentions_of(question: Question, members: Members, *, named: bool) -> Mentions:
    nodes = list(walk(question))
    kinds = [node for node in nodes if isinstance(node, Kind)]
    counted = question.things.conditions if isinstance(question, Count) else ()
    sought = [question.things] if isinstance(question, Count) else []
    if isinstance(question, Whether | Choose):
        sought = [node for node in nodes if isinstance(node, Things) and node.article != "the"]
    return Mentions(
        tuple(kind.names for kind in kinds),
        tuple(kind.names for kind in kinds if kind in counted),
        frozenset(filter(None, map(_topic, nodes))),
        _entities(nodes, members),
        tuple(dict.fromkeys(filter(None, map(_context, nodes)))) if named else (),
        tuple(
            (kind.sort, kind.names[0])
            for things in sought
            for kind in things.conditions
            if isinstance(kind, Kind) and kind.sort
        ),
        any(isinstance(node, Not | Outnumber | Quantity) for node in nodes),
    )


def _topic(node: Any) -> str:
    match node:
        case Relation(predicate) if predicate in _IN_DEPTH:
            return "depth"
        case Value(name) | Relation(name, sort="attribute") if name != "class":
            return name
        case Room() | WhichRoom():
            return "room"
    return ""


def _entities(nodes: list[Any], members: Members) -> tuple[str, ...]:
    """Those that a question names, or else those of a kind that it supposes to change."""
    changing = [node for change in nodes if isinstance(change, Change) for node in walk(change)]
    groups = [node.names for node in nodes if isinstance(node, Name)]
    groups = groups or [members(node.names[0]) for node in changing if isinstance(node, Kind)]
    return tuple(dict.fromkeys(name for group in groups for name in group))


def _context(node: Any) -> str:
    match node:
        case Kind((name, *_)):
            return name
        case Relation():
            return node.name
        case Degree(direction):
            return direction
        case Change(direction):
            return f"after {direction}"
        case Affected(direction, by):
            return f"{direction} after {by[0].direction}"
        case Which(things):
            return f"plural {things.plural}"
    return ""
