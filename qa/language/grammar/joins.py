"""Joins: a relation with the things at its other end."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ALL,
    ANYTHING,
    IT,
    OPEN,
    Alike,
    And,
    Claim,
    Condition,
    Exceeds,
    Join,
    Not,
    Or,
    Quantity,
    Relation,
    Things,
    Together,
    Union,
    group_of,
    is_named,
    is_numeral,
    members_of,
    reverse,
    valued,
)
from qa.language.grammar.rules import HAVING, Joint, Link, Results, rule
from qa.language.grammar.shapes import is_definite, possessed, slot_of, swapping
from qa.language.morphology import is_past


def _linked(relation: Link, anchor: Things) -> Condition | None:
    if isinstance(relation, Or):
        parts = tuple(_linked(part, anchor) for part in relation.parts)
        return Or(parts) if all(parts) else None
    if (
        isinstance(relation, Exceeds)
        and relation.measure.anchors
        and not (anchor.article or is_named(anchor) or anchor.quantity or is_numeral(anchor))
    ):
        return None  # "more predators than prey" compares no two animals
    if getattr(relation, "label", "") == "→" and not (is_named(anchor) or anchor.asked):
        return None
    if is_numeral(anchor) and not isinstance(relation, Exceeds):
        return None
    if valued(anchor) and not isinstance(relation, Alike | Exceeds):
        return None
    if isinstance(relation, Relation) and relation.arity == 3:
        group = group_of(anchor)
        if isinstance(group, Together) and len(group.parts) == 2:
            return Join(relation, members_of(anchor))
        plain = not group and anchor.quantity in (None, Quantity("=:=", 2))
        return Join(relation, (replace(anchor, quantity=None),) * 2) if plain else None
    if (values := valued(anchor)) and isinstance(relation, Exceeds | Alike):
        return Join(relation, values.anchors) if values.anchors[0] is not OPEN else None
    return Join(relation, (anchor,))


def either_way(relation: Link, anchor: Things, *, pooled: bool = False) -> Results:
    """ "What do foxes and owls eat?" may ask for what either does. If `pooled`, that is the likelier."""
    group, either = group_of(anchor), None
    plain = getattr(relation, "arity", 2) == 2 and getattr(relation, "label", "") != "both"
    if (
        group
        and type(group) is Together
        and plain
        and not any(each.quantity for each in (anchor, *group.parts))
        and (either := _linked(relation, swapping(anchor, group, Union(group.parts))))
    ):
        yield "either", either, 1.5 * (not pooled)
    if found := _linked(relation, anchor):
        yield "", found, 1.5 * bool(pooled and either)


@rule("relation things -> condition")
def join(at: Joint, relation: Link, anchor: Things) -> Results:
    if at.is_relative and at.between & {"which", "whom"}:  # "through which the river runs"
        yield from ((f"relative {name}", found, cost) for name, found, cost in _stranded(anchor, relation))
    else:
        cost = at.is_break * (not isinstance(relation, Exceeds | Alike)) + 2 * bool(slot_of(anchor) and at.has("of"))
        cost += 3 * (at.left in ("left", "right", "side", "top") and at.between <= {"a"} and anchor.article == "a")
        yield from ((name, found, cost + extra) for name, found, extra in either_way(relation, anchor))


@rule("have things -> condition")
def possess(at: Joint, _: None, things: Things) -> Results:
    if found := possessed(things):
        yield "", found, at.is_break
    elif not valued(things) and not is_numeral(things):
        placed = things.conditions[-1]
        if isinstance(placed, Join) and placed.anchors == (IT,) and things.conditions[1:]:  # "has a lamp on it"
            yield "resumed", reverse(placed, replace(things, conditions=things.conditions[:-1])), at.is_break - 1
        else:
            for number, relation in enumerate(at.lexicon.having):
                yield relation.name, Join(relation, (things,)), at.is_break + 0.5 + number


def _stranded(subject: Things, relation: Link) -> Results:
    if getattr(relation, "label", "") == "→":
        return
    if not isinstance(relation, Or) and getattr(relation, "arity", 2) == 2 and not subject.asked:
        yield from either_way(reverse(Join(relation, (OPEN,)), OPEN).relation, subject, pooled=True)


@rule("things relation -> condition")
def strand(at: Joint, subject: Things, relation: Link) -> Results:
    """ "What is the lamp on?" and "What does the table have on it?" """
    if at.between & HAVING and not subject.asked and isinstance(relation, Relation) and relation.sort == "preposition":
        yield from (("have", found, cost + 0.3) for _, found, cost in either_way(relation, subject))
        return
    if at.following in ("the", "this", "a", "an", "my") and getattr(relation, "sort", "") == "preposition":
        return
    cost = 0.7 + 2.5 * at.has(",") + 2 * at.is_relative + 2 * (at.following in ("the", "a", "an", "it", "them"))
    yield from ((name, found, cost + extra) for name, found, extra in _stranded(subject, relation))


@rule("things have -> condition")
def strand_possessed(at: Joint, owner: Things, _: None) -> Results:
    """ "How many lamps does the desk have?" """
    for number, relation in enumerate(at.lexicon.having if "do" in at.before and not at.has("do") else ()):
        yield from ((relation.name, found, cost + number + 1) for _, found, cost in _stranded(owner, relation))


@rule("things not relation -> condition")
def strand_negated(at: Joint, subject: Things, _: None, relation: Link) -> Results:
    """ "What does the hawk not eat?" """
    if is_definite(subject) and not subject.quantity:
        yield from ((name, Not(found), cost + 0.7) for name, found, cost in _stranded(subject, relation))


@rule("condition things not -> condition")
def strand_elided(at: Joint, said: Condition, subject: Things, _: None) -> Results:
    """ "What does the owl eat that the fox does not?" """
    if isinstance(said, Join) and len(said.anchors) == 1 and is_definite(subject) and at.has("that", "but", "which"):
        yield "", And((said, Not(replace(said, anchors=(subject,))))), 0.5


@rule("things things -> condition")
def strand_noun(at: Joint, subject: Things, noun: Things) -> Results:
    """ "What is the perch a predator of?" """
    if (
        (slot := slot_of(noun))
        and len(noun.conditions) == 1
        and not valued(noun)
        and at.following in ("of", "for")
        and not (subject.asked or noun.quantity or noun.rank or noun.asked)
    ):
        yield "", reverse(slot, subject), 0.7


@rule("relation -> condition")
def intransitive(at: Joint, relation: Link) -> Results:
    """ "Is never eaten"."""
    if isinstance(relation, Relation) and relation.sort == "verb" and relation.position and relation.arity == 2:
        yield from [("", Join(relation, (ANYTHING,)), 3)] * (is_past(at.first) and at.last != "by")


@rule("condition over things -> condition")
def extend(at: Joint, link: Condition, _: None, third: Things) -> Results:
    """ "Competes with the fox for mice"."""
    if isinstance(link, Join) and isinstance(link.relation, Relation) and link.relation.predicate in at.lexicon.mutual:
        yield "", Join(replace(link.relation, arity=3), (*link.anchors, third)), -0.5


@rule("statement over -> condition")
def strand_extended(at: Joint, claim: Any, _: None) -> Results:
    """ "What does the owl compete with the fox for?" """
    if isinstance(claim, Claim):
        for _name, link, cost in extend(at, claim.predicate, None, OPEN):
            yield "", reverse(link, claim.subject, 1), cost


@rule("things relation -> statement")
def reciprocate(at: Joint, things: Things, relation: Link) -> Results:
    """ "Do foxes and owls compete?", "Are the chairs the same colour?" """
    group = group_of(things)
    if things.asked or things.quantity not in (None, ALL):
        return
    if isinstance(group, Together) and len(group.parts) == 2:
        if isinstance(relation, Alike) or getattr(relation, "predicate", "") in at.lexicon.mutual:
            first, second = members_of(things)
            yield "pair", Claim(first, Join(relation, (second,))), 0.5  # type: ignore[arg-type]
    elif isinstance(relation, Alike) and relation.attribute and (things.plural or things.quantity or group):
        values = Join(replace(relation.attribute, position=1), (replace(things, quantity=None),))
        yield "all", Things((values,), quantity=Quantity("=:=" if relation.same else ">", 1)), 0.5


def filled(noun: Things, owner: Things) -> Iterable[tuple[Things, float]]:
    if (slot := slot_of(noun)) and not valued(owner) and not is_numeral(owner):
        general = owner.quantity == ALL and not group_of(owner)
        owner = replace(owner, quantity=None) if general else owner
        for _, found, cost in either_way(slot.relation, owner, pooled=bool(valued(noun)) or noun.plural):
            yield swapping(noun, slot, found), cost
