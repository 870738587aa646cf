"""What a question about a picture takes for granted."""

from collections.abc import Iterator

from qa.language.forms import Extreme, Identify, Join, Kind, Locate, Not, Or, Question, Things, own_conditions, walk


def presupposed(question: Question, may_be_empty: bool) -> Iterator[Things]:
    """The things that a question speaks of as being there, innermost first."""
    return iter({things.conditions: things for things in _mentioned(question, may_be_empty)}.values())


def _mentioned(question: Question, may_be_empty: bool) -> Iterator[Things]:
    nodes = list(walk(question))
    anchors = [things for node in nodes if isinstance(node, Join | Extreme) for things in node.anchors]
    for things in reversed([node for node in nodes if isinstance(node, Things)]):
        first = things.conditions[0]
        noun = first.among[0] if isinstance(first, Extreme) else first
        named = [Things((part,)) for part in (noun.parts if isinstance(noun, Or) else (noun,))]
        if any(things is anchor for anchor in anchors):
            if things.article != "a" and not things.quantity:
                if len(named) == 1:  # of "the table or the desk", either will do
                    yield named[0]
                yield things
        elif things.article == "the" and (len(things.conditions) > 1 or first is not noun):
            yield from () if isinstance(noun, Not) else named
    if isinstance(question, Identify | Locate):
        noun = question.things.conditions[0]
        if isinstance(noun, Kind):
            yield Things((noun,))
        if not may_be_empty or question.things.article == "the":
            yield question.things


def entails(things: Things, others: Things) -> bool:
    """Whether there must be some of the others, which are described differently, if there are some of the things."""
    own = list(own_conditions(things.conditions))
    anchors = [anchor for c in own if isinstance(c, Join | Extreme) for anchor in c.anchors if not anchor.quantity]
    return {*others.conditions} < {*own} or any(
        anchor.conditions == others.conditions or entails(anchor, others) for anchor in anchors
    )
