"""What language is told of a situation, and what it makes of a question. Answering knows nothing else of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

ANSWER, WITNESS = "Answer", "Witness"  # variables of goals
ANYONE = "_"  # in an option, stands for most of the entities: ("increase", ANYONE)
Status = Literal["answered", "not_seen", "not_understood"]


@dataclass(frozen=True)
class Vocabulary:
    """What a situation and its program give names to."""

    entities: tuple[str, ...] | None = None  # None in a picture, whose objects have no names
    classes: tuple[str, ...] = ()
    kinds: tuple[tuple[str, str], ...] = ()  # each class with a kind that includes it
    rooms: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()  # the Name and Value of attribute/3; colour is "color"
    relations: tuple[str, ...] = ()  # the Name of relation/3
    predicates: tuple[tuple[str, int], ...] = ()  # the user's own, with their arities
    bearers: tuple[tuple[str, str], ...] = ()  # where called/2 gives entities their names: each name with a kind
    photographed: bool = False  # so much fits in a real photo that “What is on the table?” means one thing, not all


@dataclass(frozen=True)
class Objection:
    """Why a question is declined."""

    status: Status
    reason: str


@dataclass(frozen=True)
class Presupposition:
    goal: str
    english: str  # such as "green table"


@dataclass(frozen=True)
class Offer:
    """An option of a multiple-choice question. It is right where each of its parts has a value that is a solution."""

    text: str
    parts: tuple[tuple[Any, ...], ...] = ()
    # none, nothing and all speak of the others; vague has unknown words; opaque is not understood, unless its
    # very words are a solution; empty says nothing
    kind: Literal["plain", "none", "nothing", "all", "vague", "opaque", "empty"] = "plain"


@dataclass(frozen=True)
class Goal:
    """A question in Prolog. `query` binds Answer, and opens with presuppose/1 for its `presuppositions`."""

    query: str
    presuppositions: tuple[Presupposition, ...] = ()  # innermost first
    witnesses: str = "fail"  # binds Witness to each object behind an Answer, or behind an item of it
    statement: str | None = None  # where it asks whether: the goal that holds if the answer is yes
    members: str | None = None  # where Answer is a list: binds Answer to each item
    referent: str | None = None  # where one of several solutions is meant: the variable of the object that Answer is of
    anchors: tuple[tuple[str, str], ...] = ()  # each relation that locates the referent, with its other variable


@dataclass(frozen=True)
class Mentions:
    """What a reading speaks of."""

    classes: tuple[tuple[str, ...], ...] = ()  # each noun, as the classes or kinds that it may stand for
    counted: tuple[tuple[str, ...], ...] = ()  # those of them whose number is asked for
    topics: frozenset[str] = frozenset()  # attributes, "depth" and "room"
    entities: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()  # what the weight of a hint may depend on
    sorts: tuple[tuple[str, str], ...] = ()  # the words and the class of each sort that is looked for: "office chair"
    negates: bool = False  # it can hold because something was not found


@dataclass(frozen=True)
class Reading:
    """One thing that a question may mean."""

    asks: str  # the kind of answer: whether, count, what, choose, where, room, the name of an attribute, ...
    goal: Goal
    english: str
    score: float = 0.0  # the log of its probability, but for a constant
    features: Mapping[str, float] = field(default_factory=dict)
    mentions: Mentions = Mentions()
    offers: tuple[Offer, ...] | None = None  # the options, as values of `goal.members` or else of `goal.query`


@dataclass(frozen=True)
class Interpretation:
    """Readings with distinct goals, best first. Beside an objection they are only guesses."""

    readings: tuple[Reading, ...]
    objection: Objection | None = None
    unknown: tuple[str, ...] = ()  # phrases that have no meaning yet


def quoted(phrases: Iterable[str]) -> str:
    return " or ".join(f"“{phrase}”" for phrase in dict.fromkeys(phrases))
