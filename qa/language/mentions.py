"""What a logical form speaks of."""

from typing import Any

from qa.language.forms import (
    Affected,
    Attribute,
    Change,
    Count,
    Extreme,
    Identify,
    Kind,
    Name,
    Not,
    Outnumber,
    Question,
    Relation,
    Room,
    Things,
    WhichRoom,
    walk,
)
from qa.language.goals import Dialect
from qa.language.lexicon import Sentence
from qa.language.options import Members
from qa.language.readings import Mentions


def mentions_of(question: Question, sentence: Sentence, dialect: Dialect, members: Members) -> Mentions:
    nodes = list(walk(question))
    kinds = [node for node in nodes if isinstance(node, Kind) and node.names[0] not in dialect.unary]
    counted = question.things.conditions if isinstance(question, Count) else ()
    return Mentions(
        tuple(kind.names for kind in kinds),
        tuple(kind.names for kind in kinds if kind in counted),
        frozenset(filter(None, map(_topic, nodes))),
        _entities(question, members),
        _contexts(nodes, sentence) if dialect.named else (),
        any(isinstance(node, Not | Outnumber) or (isinstance(node, Things) and node.quantity) for node in nodes),
    )


def _topic(node: Any) -> str:
    match node:
        case Relation("inFrontOf" | "behind") | Extreme(_, "depth"):
            return "depth"
        case Attribute(_, name) | Identify(name) if name != "class":
            return name
        case Relation("sameColor"):
            return "color"
        case Room() | WhichRoom():
            return "room"
    return ""


def _entities(question: Question, members: Members) -> tuple[str, ...]:
    """Those that a question names, or else those of a kind that it supposes to change."""
    changing = [node for change in walk(question) if isinstance(change, Change) for node in walk(change)]
    groups = [node.names for node in walk(question) if isinstance(node, Name)]
    groups = groups or [members(node.names[0]) for node in changing if isinstance(node, Kind)]
    return tuple(dict.fromkeys(name for group in groups for name in group))


def _contexts(nodes: list[Any], sentence: Sentence) -> tuple[str, ...]:
    found = []
    for node in nodes:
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
    return tuple(dict.fromkeys([*found, f"plural {next(nouns, '').endswith('s')}"]))
