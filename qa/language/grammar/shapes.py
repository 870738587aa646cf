"""What several rules need to know of a form."""

from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ANYTHING,
    OPEN,
    Affected,
    And,
    Condition,
    Join,
    Kind,
    Not,
    Or,
    Property,
    Room,
    Things,
    Value,
    attribute_of,
    group_of,
    is_about,
    is_named,
    reverse,
    valued,
)
from qa.language.grammar.rules import Joint


def slot_of(things: Things) -> Join | None:
    """The join of a noun such as "capital" or "colour", while nothing says whose."""
    return next((c for c in things.conditions if isinstance(c, Join) and c.anchors[0] is OPEN), None)


def swapping(things: Things, old: Condition, new: Condition) -> Things:
    return replace(things, conditions=tuple(new if each is old else each for each in things.conditions))


def is_placed(things: Things) -> bool:
    """Whether something has been said after the noun."""
    return any(isinstance(c, Join | Not | And | Things | Affected) for c in things.conditions[1:])


def is_definite(things: Things) -> bool:
    group = group_of(things)
    return things.article == "the" or is_named(things) or bool(group and all(map(is_definite, group.parts)))


def has_scope(things: Things) -> bool:
    return things.quantity is not None and things.quantity.comparison[0].isalpha()


def is_adjectival(condition: Condition) -> bool:
    return not (isinstance(condition, Things) or is_exception(condition)) and is_about(
        condition, (Value, Kind, Property, Room)
    )


def is_nominal(condition: Condition) -> bool:
    if isinstance(condition, And | Or):
        return is_nominal(condition.parts[0])
    return isinstance(condition.part if isinstance(condition, Not) else condition, Things)


def is_a_chain(condition: Condition) -> bool:
    return isinstance(condition, Join) and getattr(condition.relation, "label", "") == "→"


def is_exception(condition: Condition) -> bool:
    return isinstance(condition, Not) and isinstance(condition.part, And) and len(condition.part.parts) == 1


def starts_with_verb(at: Joint, condition: Condition) -> bool:
    while isinstance(condition, And | Or | Not):
        condition = condition.part if isinstance(condition, Not) else condition.parts[0]
    verb = isinstance(condition, Join) and getattr(condition.relation, "sort", "") == "verb"
    return verb and not at.first.endswith(("ing", "ed", "en"))


def joined(connective: type[And] | type[Or], *parts: Any) -> And | Or:
    return connective(tuple(inner for part in parts for inner in (part.parts if type(part) is connective else (part,))))


def is_asking(things: Things) -> bool:
    return bool(things.asked) or any(isinstance(c, Join) and c.anchors[0].asked for c in things.conditions)


def is_measure(slot: Join) -> bool:
    return getattr(slot.relation, "sort", "") == "measure"


def scale_of(slot: Join) -> Join:
    return Join(attribute_of(slot), ())


def possessed(things: Things) -> Join | None:
    """ "Has two predators", "with the capital Austin"."""
    if not (slot := slot_of(things)):
        return None
    rest = tuple(condition for condition in things.conditions if condition is not slot)
    kept = things.conditions if things.rank else rest or ANYTHING.conditions
    return None if valued(things) else reverse(slot, replace(things, conditions=kept))
