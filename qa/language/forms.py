"""Logical forms, after λ-DCS (Liang 2013): what a question means, apart from its words and from any situation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal


# A condition holds of one thing. Things are a condition too: that of being among them.
@dataclass(frozen=True, slots=True)
class Anything:
    predicate: str = "thing"  # or "seen", which takes in walls and floors; or "open" and "it", which are yet to be said


@dataclass(frozen=True, slots=True)
class Kind:
    names: tuple[str, ...]  # the first, and what this situation calls it
    roughly: bool = False  # or whatever might pass for one
    sort: str = ""  # the words for it, if they mean only some of its kind: "office chair"


@dataclass(frozen=True, slots=True)
class Name:
    names: tuple[str, ...]  # the entities that a phrase may stand for: none, if it names something that is not here
    kind: str = ""  # where things of several kinds share the name


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Value:
    attribute: str
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Room:
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Property:
    predicate: str
    label: str = field(compare=False)  # as the answer to an either/or question


@dataclass(frozen=True, slots=True)
class Relation:
    """A predicate of two or three arguments. An attribute or a measure relates a thing to its value."""

    predicate: str
    position: int = 0  # of the subject among the arguments
    arity: int = 2
    sort: Literal["verb", "preposition", "role", "attribute", "measure"] = field(default="verb", compare=False)
    stored: bool = False  # as attribute/3 or relation/3, under this name
    label: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        return "~" * self.position + self.predicate


@dataclass(frozen=True, slots=True)
class Exceeds:
    """The relation of things whose measures compare so."""

    comparison: str
    measure: Join
    label: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Alike:
    """The relation of two things that share, or do not share, an attribute: which one may be yet to be said."""

    attribute: Relation | None
    same: bool


@dataclass(frozen=True, slots=True)
class Join:
    relation: Relation | Exceeds | Alike
    anchors: tuple[Things, ...]


@dataclass(frozen=True, slots=True)
class Change:
    direction: str | Not
    things: Things


@dataclass(frozen=True, slots=True)
class Affected:
    """Goes in a direction because of other changes."""

    direction: str
    by: tuple[Change, ...]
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


class Couple(Together):
    """Two names with no "and", as in "What is the fox to the hare?"."""


class Union(Or):
    """An "or" that was not said, and so offers no choice."""


@dataclass(frozen=True, slots=True)
class Quantity:
    comparison: str  # with the number; or all, most, only or "all but"
    number: float = 0
    limit: float | None = None  # the upper end of a range


@dataclass(frozen=True, slots=True)
class Degree:
    """An end of a scale. As a join, the scale is a measure (with any anchors), or else the count of its anchor."""

    direction: Literal["most", "least", "only"]
    measure: Join | None = None
    place: int = 1  # as in "second tallest"
    grade: Literal["positive", "comparative", "superlative"] = field(default="superlative", compare=False)
    word: str = field(default="", compare=False)

    @property
    def counts(self) -> bool:
        return self.measure is not None and getattr(self.measure.relation, "sort", "") != "measure"


@dataclass(frozen=True, slots=True)
class Things:
    conditions: tuple[Condition, ...]
    article: Literal["the", "a", ""] = ""
    quantity: Quantity | None = None
    rank: Degree | None = None  # among all that meet the conditions
    asked: Literal["what", "count", ""] = ""
    plural: bool = False
    other: bool = False  # than what was last spoken of

    def having(self, *conditions: Condition) -> Things:
        return replace(self, conditions=self.conditions + conditions)


Condition = Anything | Kind | Name | Number | Value | Room | Property | Join | Affected | Things | Not | And | Or


# A statement is true or false. Things state that they exist, in their quantity.
@dataclass(frozen=True, slots=True)
class Claim:
    subject: Things
    predicate: Condition


@dataclass(frozen=True, slots=True)
class Outnumber:
    comparison: str
    first: Things
    second: Things
    factor: float = 1  # of the second count
    excess: float = 0  # and what is added to it


Statement = Things | Claim | Room | Outnumber | Not | And | Or


# A question asks for one of these.
@dataclass(frozen=True, slots=True)
class Which:
    things: Things
    every: bool = False  # the words ask for all that fit


@dataclass(frozen=True, slots=True)
class Identify:
    attribute: Relation
    things: Things
    every: bool = False
    aggregate: str = ""  # total, mean or commonest


@dataclass(frozen=True, slots=True)
class Count:
    things: Things
    less: Things | None = None  # "how many more chairs than plates"


@dataclass(frozen=True, slots=True)
class Relate:
    """What one entity is to another."""

    predicate: str
    first: Things
    second: Things


@dataclass(frozen=True, slots=True)
class Effects:
    """Which way some things go after changes; or, with no things, all that follows from them."""

    by: tuple[Change, ...]
    things: Things | None = None
    directly: bool = False


@dataclass(frozen=True, slots=True)
class Causes:
    of: Change
    directly: bool = False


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


Question = Which | Identify | Count | Relate | Effects | Causes | Whether | Choose | WhichRoom

NONE, ALL, MOST, ONLY = Quantity("=:=", 0), Quantity("all"), Quantity("most"), Quantity("only")
ANYTHING = Things((Anything(),))
WHAT = Things((Anything("seen"),), asked="what")
OPEN = Things((Anything("open"),))  # whose capital, in "the capital"
IT = Things((Anything("it"),), "the")
UNKNOWN = "unknown"  # the label of what only holds the place of a word
CLASS = Relation("class", sort="attribute")


def _children(node: Any) -> Iterator[Any]:
    parts = node if isinstance(node, tuple) else (getattr(node, name) for name in node.__match_args__)
    return (part for part in parts if isinstance(part, tuple) or hasattr(part, "__match_args__"))


def walk(node: Any) -> Iterator[Any]:
    """A form and all the forms within it, outermost first."""
    pending = [] if node is None else [node]
    while pending:
        if not isinstance(node := pending.pop(), tuple):
            yield node
        pending += reversed(list(_children(node)))


def rewritten(node: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to every form, innermost first."""
    if isinstance(node, tuple):
        return tuple(rewritten(part, change) for part in node)
    if hasattr(node, "__match_args__"):
        return change(type(node)(*(rewritten(getattr(node, name), change) for name in node.__match_args__)))
    return node


def is_about(condition: Condition, category: type | tuple[type, ...]) -> bool:
    """Whether a condition speaks of nothing but `category`."""
    if isinstance(condition, Not):
        return is_about(condition.part, category)
    if isinstance(condition, And | Or):
        return all(is_about(part, category) for part in condition.parts)
    if isinstance(condition, Things):
        said = [each for each in condition.conditions if not isinstance(each, Anything)]
        return bool(said) and not condition.rank and all(is_about(each, category) for each in said)
    return isinstance(condition, category)


def is_bare(things: Things) -> bool:
    return len(things.conditions) == 1 and isinstance(things.conditions[0], Anything) and not things.rank


def is_named(things: Things) -> bool:
    return any(isinstance(condition, Name) for condition in things.conditions)


def group_of(things: Things) -> Or | None:
    """The things that "and" or "or" has put together."""
    groups = (c for c in things.conditions if isinstance(c, Or) and all(isinstance(p, Things) for p in c.parts))
    return next(groups, None)


def members_of(things: Things) -> tuple[Things, ...]:
    """Each part of a group, with what is said of them all."""
    if not (group := group_of(things)):
        return (things,)
    shared = [condition for condition in things.conditions if condition is not group]
    return tuple(part.having(*shared) for part in group.parts)


def valued(things: Things) -> Join | None:
    """Where things are the values of an attribute or a measure, the join to their owner."""
    for condition in things.conditions:
        match condition:
            case Join(Relation(position=1, sort="attribute" | "measure")):
                return condition
    return None


def attribute_of(values: Join) -> Relation:
    """The attribute or measure that `valued` finds, from the owner to its value."""
    assert isinstance(values.relation, Relation)
    return replace(values.relation, position=0)


def is_numeral(things: Things) -> bool:
    return isinstance(things.conditions[0], Number)


def reverse(join: Join, subject: Things, at: int = 0) -> Join:
    """What a join, with its subject, says of one of its anchors."""
    match relation := join.relation:
        case Relation(position=position):
            arguments = [*join.anchors[:position], subject, *join.anchors[position:]]
            turned = at + (at >= position)
            return Join(replace(relation, position=turned), (*arguments[:turned], *arguments[turned + 1 :]))
        case Exceeds(comparison):
            mirrored = {">": "<", "<": ">", ">=": "=<", "=<": ">="}.get(comparison, comparison)
            return Join(replace(relation, comparison=mirrored), (subject,))
    return Join(relation, (subject,))
