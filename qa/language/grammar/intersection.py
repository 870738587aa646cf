"""Intersection: a noun with what is said of it."""

from dataclasses import replace

from qa.language.forms import (
    ALL,
    ANYTHING,
    IT,
    NONE,
    OPEN,
    Alike,
    And,
    Claim,
    Condition,
    Join,
    Kind,
    Not,
    Or,
    Relation,
    Room,
    Things,
    Together,
    Value,
    attribute_of,
    group_of,
    is_about,
    is_bare,
    is_named,
    is_numeral,
    valued,
    walk,
)
from qa.language.grammar.joins import filled
from qa.language.grammar.rules import HAVING, Joint, Results, rule
from qa.language.grammar.shapes import (
    has_scope,
    is_a_chain,
    is_adjectival,
    is_asking,
    is_definite,
    is_exception,
    is_nominal,
    is_placed,
    slot_of,
    starts_with_verb,
)


@rule("things condition -> things")
def restrict(at: Joint, things: Things, condition: Condition) -> Results:
    if valued(things) and things.plural and getattr(getattr(condition, "relation", None), "sort", "") == "preposition":
        yield from (
            ("owner", found, 2.0) for found, _ in filled(things, ANYTHING.having(condition))
        )  # "colours on the table"
    if valued(things) or things is IT or is_numeral(things):
        return
    free = at.is_relative or is_asking(things)  # so that a verb may follow
    loose = things.article == "a" or (bool(things.quantity) and not has_scope(things))
    cost = 0.3 * (is_placed(things) and not at.has("be", "do")) + 1.5 * (at.has(",") and not things.asked)
    if is_exception(condition):
        single = things.article == "the" and not things.plural and not things.rank
        cost = 0.5 * (not things.asked) + 4 * single
    elif is_nominal(condition):
        if (
            not at.has("be", "as", "call", "represent", "become")
            or at.between & HAVING
            or (is_bare(things) and isinstance(condition, Things))
        ):
            return
        cost += 0 if free else 2 if loose else 4
    elif (not free and (at.has("be", "do") or starts_with_verb(at, condition))) or (
        not free and is_about(condition, (Value, Kind)) and not is_bare(things)
    ):
        cost += 1 if loose else 3
    chained = is_a_chain(condition)
    if chained and not (is_named(things) or at.first == "→"):
        return
    if is_named(things) and not chained:
        cost += 3.5
    if (group := group_of(things)) and isinstance(condition, Join):
        cost += 0.6 if group.parts[-1].article else -0.2
    yield "", things.having(condition), cost + 2 * bool(slot_of(things) and not things.asked and at.has("of"))


@rule("condition things -> things")
def modify(at: Joint, condition: Condition, things: Things) -> Results:
    """ "Red chair"; and what is put first, as in "On the table, how many cups?"."""
    if valued(things) or things is IT or is_nominal(condition) or is_a_chain(condition):
        return
    if is_exception(condition) and is_named(things):
        return
    modified = replace(things, conditions=(things.conditions[0], condition, *things.conditions[1:]))
    if is_about(condition, Room):
        yield "room", modified, 0.5
    elif is_adjectival(condition) and at.between <= {","}:
        if not (things.quantity or things.asked):
            yield "", modified, 2.5 * bool(group_of(things)) + 2 * is_named(things)
    elif (
        at.lexicon.named
        and not at.between
        and isinstance(getattr(condition, "relation", None), Relation)
        and not is_named(things)
    ):
        yield "participle", modified, 3  # "plant-eating animal"
    elif isinstance(condition, Join) and condition.anchors[0].asked:
        yield "asked", things.having(condition), 0.5
    elif is_asking(things) or at.has(",", "be"):
        yield "fronted", things.having(condition), 1.5 if at.has(",") else 3


@rule("things -> condition")
def be(at: Joint, things: Things) -> Results:
    """ "Is a predator"."""
    if not (things.quantity or things.asked or is_bare(things) or valued(things)):
        if group := group_of(things):
            if len(things.conditions) == 1 and not things.rank and not any(map(is_named, group.parts)):
                parts = tuple(Not(replace(p, quantity=None)) if p.quantity == NONE else p for p in group.parts)
                listed = isinstance(group, Together) and group.parts[0].article == "the"
                yield "group", (And if isinstance(group, Together) else Or)(parts), 0.3 + 2 * listed
        else:
            yield "", things, 0.5


@rule("things condition -> statement")
def predicate(at: Joint, subject: Things, condition: Condition) -> Results:
    if values := valued(subject):
        owner = values.anchors[0]
        choosing = subject.asked == "what" and isinstance(condition, Or) and at.has(",")
        said = condition if choosing else not subject.asked and _of_the_owner(values, condition)
        if said and owner is not OPEN:
            yield "value", Claim(owner, said), 0
        return
    if subject.asked or is_exception(condition) or is_numeral(subject):
        return
    if is_nominal(condition) and not at.between and "there" in at.before:
        return  # "Is there a toy guitar?" does not ask whether a toy is one
    if is_nominal(condition) and ("be" not in at.before or at.between & HAVING or at.has("of", "'s", "to", "for")):
        return
    cost = 2.5 * ((at.is_relative and at.between != {"that"}) or (at.has("that") and at.has("be")))
    if is_nominal(condition) and not at.between and Join not in map(type, getattr(condition, "conditions", ())[:1]):
        cost += 1.5
    if not (is_definite(subject) or has_scope(subject) or group_of(subject)):
        cost += 1
    cost += 1.5 * (
        at.before.isdisjoint(("be", "do")) and not starts_with_verb(at, condition) and not at.first.startswith("ha")
    )
    general = subject.plural and subject.article == "the" and not (is_named(subject) or subject.rank)
    if general and not subject.quantity and not group_of(subject):
        subject = replace(subject, quantity=ALL)  # "Are the cups white?"
    yield "", Claim(subject, condition), cost + 2 * at.has(",")


def _of_the_owner(values: Join, condition: Condition) -> Condition | None:
    """To say that a thing's colour is red is to say that the thing is."""
    attribute = attribute_of(values)
    if isinstance(condition, Join) and isinstance(condition.relation, Alike):
        other = valued(condition.anchors[0])
        return Join(Alike(attribute, condition.relation.same), other.anchors if other else condition.anchors)
    said = (node for node in walk(condition) if isinstance(node, Value))
    fits = is_about(condition, Value) and all(value.attribute in (attribute.predicate, "") for value in said)
    return condition if fits else None
