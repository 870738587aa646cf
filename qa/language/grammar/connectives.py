"""Complement, intersection and union: not, and, or."""

from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ALL,
    IT,
    NONE,
    ONLY,
    And,
    Anything,
    Claim,
    Condition,
    Couple,
    Join,
    Kind,
    Not,
    Or,
    Outnumber,
    Quantity,
    Room,
    Things,
    Together,
    Union,
    Value,
    group_of,
    is_about,
    is_bare,
    is_named,
    is_numeral,
    reverse,
    valued,
)
from qa.language.grammar.rules import Joint, Results, rule
from qa.language.grammar.shapes import has_scope, is_definite, is_exception, is_nominal, is_placed, joined


@rule("not condition -> condition", "not statement -> statement")
def negate(at: Joint, _: None, part: Any) -> Results:
    if not isinstance(part, Not) and not (at.left == "non" and at.first != at.last):
        whole = isinstance(part, Claim | Outnumber) or (
            isinstance(part, Things) and (at.has("there", "true") or at.is_relative)
        )
        narrow = isinstance(part, And) or (isinstance(part, Things) and not at.has("a", "an", "the") and not whole)
        yield "", Not(part), 2.5 * at.has(",") + 1.5 * isinstance(part, Claim) + narrow - 0.3 * isinstance(part, Or)


@rule("except things -> condition")
def except_(at: Joint, _: None, things: Things) -> Results:
    if not (things.quantity or things.asked or is_bare(things) or valued(things)):
        yield "", Not(And((things,))), at.is_break + 0.5 * is_placed(things)


@rule("condition statement -> statement")
def except_first(at: Joint, exception: Condition, claim: Any) -> Results:
    """ "Apart from perch, does the otter eat anything?" """
    if is_exception(exception) and isinstance(claim, Claim) and isinstance(said := claim.predicate, Join):
        anchor, *others = said.anchors
        if is_definite(claim.subject) and not is_definite(anchor):
            yield "", Claim(claim.subject, replace(said, anchors=(anchor.having(exception), *others))), 0.5


@rule("statement except -> things")
def odd_one(at: Joint, statement: Any, _: None) -> Results:
    """ "All of these eat grass except" """
    if isinstance(statement, Claim):
        subject, said = statement.subject, statement.predicate
        if subject.quantity == ALL:
            yield "", replace(subject, quantity=None, asked="what", article="").having(Not(said)), 0
        elif isinstance(said, Join) and said.anchors[0].quantity == ALL:
            yield "", replace(said.anchors[0], quantity=None, asked="what").having(Not(reverse(said, subject))), 0


def _grouped(connective: type[Or], first: Things, second: Things, pause: bool) -> Results:
    if any(valued(each) or each is IT or is_numeral(each) for each in (first, second)):
        return
    if first.asked or group_of(first) or (second.asked and not (is_bare(second) and connective is Together)):
        return
    if second.conditions[0] == Anything("one") and isinstance(noun := first.conditions[0], Kind):
        second = replace(second, conditions=(noun, *second.conditions[1:]))  # "a blue cup or a green one"
    rest = group_of(second)
    flat = type(rest) is connective and len(second.conditions) == 1 and not (second.quantity or second.rank)
    parts = (first, *(rest.parts if rest and flat else (second,)))
    cost = 1.2 * (is_placed(first) != is_placed(parts[-1])) + 2 * bool(rest and not flat) + 0.5 * pause
    cost += 2 * (bool(first.quantity) and not second.quantity and (connective is Or or first.quantity in (ALL, ONLY)))
    cost += 1.0 * ({first.article, parts[1].article} == {"a", "the"})
    cost += 1.5 * (bool(first.rank) != bool(second.rank)) + 0.7 * (is_named(first) != is_named(parts[-1]))
    yield "", Things((connective(parts),), plural=connective is Together), cost


@rule("things and things -> things")
def together(at: Joint, first: Things, _: None, second: Things) -> Results:
    return _grouped(Together, first, second, False)


@rule("things or things -> things")
def either(at: Joint, first: Things, _: None, second: Things) -> Results:
    return _grouped(Or, first, second, False)


@rule("things things -> things")
def enumerate_(at: Joint, first: Things, rest: Things) -> Results:
    """ "Mice, voles and shrews"; "the fox, not the owl"; "the fox to the hare"."""
    if (group := group_of(rest)) and len(rest.conditions) == 1 and not rest.quantity and at.has(","):
        yield from _grouped(type(group), first, rest, True)
    elif rest.quantity == NONE and at.has(","):
        yield from _grouped(Together, first, rest, True)
    elif at.lexicon.relating and is_named(first) and is_named(rest):
        yield from (("couple", found, 4.0) for _, found, _ in _grouped(Couple, first, rest, False))


@rule("condition and condition -> condition", "statement and statement -> statement")
def both(at: Joint, first: Any, _: None, second: Any) -> Results:
    if isinstance(first, Value) and isinstance(second, Value) and first.attribute == second.attribute:
        yield "values", Union((first, second)), 0  # a black and white thing has one of the two
    elif isinstance(first, Things) and isinstance(second, Claim) and is_definite(first):
        return  # "the lamp and the vase are on the desk" says more of the lamp than that it is there
    elif not (isinstance(first, Things) and isinstance(second, Things)):
        yield "", joined(And, first, second), 0.5 * isinstance(first, Not) + 2 * is_nominal(second) * _is_join(first)


def _is_join(form: Any) -> bool:
    return isinstance(form, Join)


@rule("condition or condition -> condition", "statement or statement -> statement", "relation or relation -> relation")
def one_of(at: Joint, first: Any, _: None, second: Any) -> Results:
    if isinstance(first, Join) and isinstance(second, Join) and second.anchors == (IT,):  # "on the table or under it"
        second = replace(second, anchors=first.anchors)
    if not (isinstance(first, Things) and isinstance(second, Things)):
        uneven = isinstance(first, Not) != isinstance(second, Not)
        yield "", joined(Or, first, second), 1.5 * uneven + 2 * is_nominal(second) * _is_join(first)


@rule("amount or amount -> amount")
def more_or_more(at: Joint, first: tuple[str, Things], _: None, second: tuple[str, Things]) -> Results:
    if first[0] == second[0]:
        yield from (("", (first[0], found), cost) for _, found, cost in _grouped(Or, first[1], second[1], False))


@rule("things and condition -> things")
def and_also(at: Joint, things: Things, _: None, condition: Condition) -> Results:
    """ "What is a predator and eats mice?" """
    if not is_bare(things) and not valued(things) and not is_named(things):
        yield "", things.having(condition), 1.5 + 2 * (not things.asked) + 2 * is_nominal(condition)


@rule("quantity condition -> condition")
def both_of(at: Joint, quantity: Quantity, condition: Condition) -> Results:
    """ "Both red and round"."""
    if quantity == ALL and isinstance(condition, And):
        yield "", condition, 0


@rule("things -> statement")
def exist(at: Joint, things: Things) -> Results:
    group = group_of(things)
    members = (things, *(group.parts if group else ()))
    mere_name = (
        all(map(is_named, group.parts)) if group else is_named(things) and not (is_placed(things) or things.quantity)
    )
    if things.asked or things is IT or (things.rank and group) or (mere_name and "there" not in at.before):
        return
    if not has_scope(things) or things.quantity == ONLY or group:
        described = is_definite(things) and any(is_placed(each) or each.rank for each in members)
        fragment = (
            at.lexicon.named and things.article != "a" and not things.quantity and at.before.isdisjoint(("be", "do"))
        )
        yield "", things, 0.3 + 1.5 * described + fragment


@rule("condition -> statement")
def state(at: Joint, condition: Condition) -> Results:
    """ "Is this a kitchen?"; and, with no subject, "has a lamp but no bed"."""
    if is_about(condition, Room) and not isinstance(condition, Things):
        yield "", condition, 0
