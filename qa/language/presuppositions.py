"""What a question about a picture takes for granted."""

from collections.abc import Iterator
from dataclasses import replace

from qa.language.forms import (
    ALL,
    MOST,
    Claim,
    Degree,
    Identify,
    Join,
    Kind,
    Question,
    Things,
    Together,
    Which,
    group_of,
    is_bare,
    is_named,
    members_of,
    valued,
    walk,
)


def presupposed(question: Question, may_be_empty: bool) -> list[Things]:
    """The things that a question speaks of as being there, innermost first."""
    return list({(things.conditions, things.rank): things for things in _mentioned(question, may_be_empty)}.values())


def _mentioned(question: Question, may_be_empty: bool) -> Iterator[Things]:
    nodes = list(walk(question))
    counted = [node.measure for node in nodes if isinstance(node, Degree) and node.counts]
    for node in reversed(nodes):
        if isinstance(node, Join) and node not in counted:
            yield from (each for anchor in node.anchors for each in _granted(anchor))
        elif isinstance(node, Claim):
            yield from _granted(node.subject)
    if isinstance(question, Which | Identify):
        things = question.things
        if isinstance(group_of(things), Together):
            yield from _granted(things)
        yield from _noun(things)
        if not may_be_empty or things.article == "the":
            yield things


def _noun(things: Things) -> Iterator[Things]:
    if isinstance(noun := things.conditions[0], Kind):
        yield Things((noun,))


def _granted(things: Things) -> Iterator[Things]:
    """ "The table", "every cup" and a bare "table" are taken to be there; "a table" and "tables" are not."""
    group = group_of(things)
    if isinstance(group, Together):
        yield from (each for part in members_of(things) for each in _granted(part))
    elif group:  # of "the table or the desk", either will do
        yield from [replace(things, quantity=None)] * all(part.article == "the" for part in group.parts)
    elif not (is_bare(things) or is_named(things) or valued(things)):
        definite = things.article == "the" or not (things.article or things.plural)
        if things.quantity in (ALL, MOST) or (definite and not things.quantity):
            yield from _noun(things)
            yield replace(things, quantity=None)


def entails(things: Things, others: Things) -> bool:
    """Whether there must be some of the others, which are described differently, if there are some of the things."""
    anchors = [
        a for c in things.conditions if isinstance(c, Join) for a in c.anchors if not (a.quantity or group_of(a))
    ]
    narrower = {*others.conditions} < {*things.conditions} or (things.rank and others.conditions == things.conditions)
    return bool(narrower and not others.rank) or any(
        (anchor.conditions, anchor.rank) == (others.conditions, others.rank) or entails(anchor, others)
        for anchor in anchors
    )
