"""Logical forms: what a question means, apart from its words and from any scene."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal


# A condition holds of one object.
@dataclass(frozen=True, slots=True)
class Anything:
    predicate: str = "thing"  # or "seen", which takes in walls, floor and ceiling


@dataclass(frozen=True, slots=True)
class Kind:
    names: tuple[str, ...]  # the first, and what this scene calls it


@dataclass(frozen=True, slots=True)
class Name:
    names: tuple[str, ...]  # the entities that a phrase may stand for: none, if it names something that is not here


@dataclass(frozen=True, slots=True)
class Attribute:
    names: tuple[str, ...]
    attribute: str = "color"


@dataclass(frozen=True, slots=True)
class Room:
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Region:
    predicate: str
    label: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Relation:
    predicate: str
    swapped: bool = False
    label: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        return f"~{self.predicate}" if self.swapped else self.predicate


@dataclass(frozen=True, slots=True)
class Join:
    relation: Relation
    anchors: tuple[Things, ...]


@dataclass(frozen=True, slots=True)
class Extreme:
    """Those of `among` that have the most or least of a measure, which may be the distance to an anchor."""

    direction: str
    measure: str
    among: tuple[Condition, ...] = ()
    anchors: tuple[Things, ...] = ()


@dataclass(frozen=True, slots=True)
class Change:
    direction: str | Not
    things: Things


@dataclass(frozen=True, slots=True)
class Affected:
    """Goes in a direction because of another change."""

    direction: str
    by: Change
    directly: bool = False


@dataclass(frozen=True, slots=True)
class Not:
    part: Any


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Any, ...]


class Together(Or):
    """The union that "and" makes in "count the cups and vases". A claim about it is one about each part."""


Condition = Anything | Kind | Name | Attribute | Room | Region | Join | Extreme | Affected | Not | And | Or


class Bound(str):
    """A comparison that can only be made with a number."""


@dataclass(frozen=True, slots=True)
class Quantity:
    comparison: str
    number: int


@dataclass(frozen=True, slots=True)
class Every:
    scope: int  # how many of the conditions say which things are meant; the rest are claimed of them


@dataclass(frozen=True, slots=True)
class Things:
    conditions: tuple[Condition, ...]
    article: Literal["the", "a", ""] = ""
    quantity: Quantity | Every | None = None

    def having(self, *conditions: Condition) -> Things:
        return Things(self.conditions + conditions, self.article, self.quantity)


# A statement is true or false. Things state that they exist, in their quantity.
@dataclass(frozen=True, slots=True)
class Outnumber:
    comparison: str
    first: Things
    second: Things


Statement = Things | Room | Outnumber | Not | And | Or


# A question asks for one of these.
@dataclass(frozen=True, slots=True)
class Identify:
    attribute: str  # a predicate, such as color
    things: Things


@dataclass(frozen=True, slots=True)
class Which:
    things: Things


@dataclass(frozen=True, slots=True)
class Relate:
    """What one entity is to another."""

    first: Things
    second: Things


@dataclass(frozen=True, slots=True)
class Effects:
    """Which way some things go after a change; or, with no things, all that follows from it."""

    by: Change
    things: Things | None = None
    directly: bool = False


@dataclass(frozen=True, slots=True)
class Causes:
    of: Change
    directly: bool = False


@dataclass(frozen=True, slots=True)
class Count:
    things: Things


@dataclass(frozen=True, slots=True)
class Locate:
    things: Things


@dataclass(frozen=True, slots=True)
class Whether:
    statement: Statement


@dataclass(frozen=True, slots=True)
class Choose:
    alternatives: tuple[tuple[str, Statement], ...]
    otherwise: str


@dataclass(frozen=True, slots=True)
class WhichRoom:
    pass


Question = Identify | Which | Relate | Effects | Causes | Count | Locate | Whether | Choose | WhichRoom

NONE = Quantity("=:=", 0)
BLANK = Anything("blank")  # what a sentence leaves unsaid at one of its ends: "Frogs are eaten by"


def walk(node: Any) -> Iterator[Any]:
    """A form and all the forms within it, outermost first."""
    if isinstance(node, tuple):
        for part in node:
            yield from walk(part)
    elif is_dataclass(node):
        yield node
        for name in node.__match_args__:  # type: ignore[union-attr]
            yield from walk(getattr(node, name))


def rewritten(node: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to every form, innermost first. Where it gives None, a tuple loses that member."""
    if isinstance(node, tuple):
        return tuple(new for part in node if (new := rewritten(part, change)) is not None)
    if is_dataclass(node) and not isinstance(node, type):
        return change(replace(node, **{f.name: rewritten(getattr(node, f.name), change) for f in fields(node)}))
    return node


def own_conditions(conditions: tuple[Condition, ...]) -> Iterator[Condition]:
    """The conditions that an object must meet, with conjunctions and superlatives opened up."""
    for condition in conditions:
        if isinstance(condition, And):
            yield from own_conditions(condition.parts)
        else:
            yield condition
            if isinstance(condition, Extreme):
                yield from own_conditions(condition.among)


def is_about(condition: Condition, category: type | tuple[type, ...]) -> bool:
    """Whether a condition speaks of nothing but `category`."""
    if isinstance(condition, Not):
        return is_about(condition.part, category)
    if isinstance(condition, And | Or):
        return all(is_about(part, category) for part in condition.parts)
    return isinstance(condition, category)
