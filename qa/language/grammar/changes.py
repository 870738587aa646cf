"""Changes, and what follows from them."""

from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ALL,
    WHAT,
    Affected,
    And,
    Change,
    Claim,
    Effects,
    Not,
    Things,
    is_bare,
    is_named,
    is_numeral,
    valued,
)
from qa.language.grammar.nouns import resolved
from qa.language.grammar.rules import Joint, Results, rule
from qa.language.grammar.shapes import is_placed

_OPPOSITES: dict[Any, str] = {"increase": "decrease", "decrease": "increase"}


def _can_change(things: Things) -> bool:
    narrowed = is_named(things) and is_placed(things)
    return things.quantity in (None, ALL) and not (narrowed or valued(things) or is_numeral(things))


@rule("not direction -> direction")
def not_that_way(at: Joint, _: None, direction: str | Not) -> Results:
    if isinstance(direction, str):
        yield "", Not(direction), 2.5 * at.has(",")


@rule("direction things -> change", "things direction <- change")
def change(at: Joint, direction: Any, things: Things) -> Results:
    if _can_change(things):
        cost = 2 * at.has(",") + 3 * bool(things.asked and at.has("the", "a"))  # "What is the impact" asks for no thing
        yield "", (Change(direction, replace(things, quantity=None) if things.quantity else things),), cost


@rule("comparison change -> change", "not change -> change")
def modulate(at: Joint, comparison: str | None, changes: tuple[Change, ...]) -> Results:
    """ "More frogs died", "fewer frogs died", "no frogs died"."""
    if (inner := changes[0]).direction in _OPPOSITES and comparison in (">", "<", None) and len(changes) == 1:
        directions = {">": inner.direction, "<": _OPPOSITES[inner.direction], None: "unchanged"}
        yield "", (replace(inner, direction=directions[comparison]),), 0.5 + at.is_break


@rule("change direction -> change")
def intensify(at: Joint, changes: tuple[Change, ...], direction: Any) -> Results:
    """ "The hunting of deer increased"."""
    if (changes[0].direction, direction) == ("decrease", "increase") and not at.between:
        yield "", changes, 2


@rule("change and change -> change")
def coincide(at: Joint, first: tuple[Change, ...], _: None, second: tuple[Change, ...]) -> Results:
    yield "", first + second, 0.5


@rule("if change -> premise", "change -> premise")
def suppose(at: Joint, *parts: Any) -> Results:
    changes = parts[-1]
    if all(c.direction in at.lexicon.directions and not is_bare(c.things) and not c.things.asked for c in changes):
        vague = sum(c.direction == "affect" for c in changes)
        yield "", changes, (at.has(",") if parts[1:] else 1) + vague


@rule("premise change -> statement", "change premise <- statement")
def follow(at: Joint, premise: tuple[Change, ...], effects: tuple[Change, ...]) -> Results:
    """ "Which animals would starve if the grass died?" """
    claims = []
    for effect in effects:
        denied = isinstance(effect.direction, Not)
        said = Affected(effect.direction.part if isinstance(effect.direction, Not) else effect.direction, premise)
        subject = resolved(effect.things, premise[0].things) or effect.things
        claims.append(Claim(subject, Not(said) if denied else said))
    yield "", And(tuple(claims)) if claims[1:] else claims[0], 0


@rule("premise direction -> statement", "direction premise <- statement")
def follow_unnamed(at: Joint, premise: tuple[Change, ...], direction: Any) -> Results:
    yield from ((name, found, 1.5) for name, found, _ in follow(at, premise, (Change(direction, WHAT),)))


@rule("premise things -> outcome", "things premise <- outcome")
def leave_open(at: Joint, premise: tuple[Change, ...], things: Things) -> Results:
    """ "If the frogs died, the raccoons would ..." """
    if _can_change(things) and not is_bare(things) and not things.asked:
        yield "", Effects(premise, resolved(things, premise[0].things) or replace(things, quantity=None)), 0.3
