"""What a whole sentence could ask, given the meaning of its phrases and its cues."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from qa.language.forms import (
    NONE,
    Affected,
    Anything,
    Attribute,
    Causes,
    Change,
    Choose,
    Count,
    Effects,
    Every,
    Extreme,
    Identify,
    Join,
    Kind,
    Locate,
    Name,
    Or,
    Outnumber,
    Quantity,
    Question,
    Region,
    Relate,
    Relation,
    Room,
    Things,
    Together,
    Whether,
    Which,
    WhichRoom,
    is_about,
    rewritten,
    walk,
)
from qa.language.grammar import as_condition, is_asked, is_bare

ATTRIBUTE = "attribute "  # begins the cue that says which attribute
Questions = Callable[[str, Any, frozenset[str]], Iterator[tuple[str, Question]]]


def about_a_room(category: str, form: Any, cues: frozenset[str]) -> Iterator[tuple[str, Question]]:
    """A word such as "many" or "colour" is never left without effect. Any attribute is asked for as colour is."""
    attributes = {cue.removeprefix(ATTRIBUTE) for cue in cues if cue.startswith(ATTRIBUTE)}
    cues = frozenset(cue for cue in cues if not cue.startswith(ATTRIBUTE))
    for name, question in (
        _questions(category, form, cues, min(attributes, default="color")) if len(attributes) < 2 else ()
    ):
        heeded = {name, "room", "list"} | ({"what"} if name != "whether" else set())
        heeded |= {"nothing_but_count"} if name == "count" else set()
        if cues - heeded:
            parts = {type(part) for part in walk(question)}
            heeded |= {"color"} if Attribute in parts else set()
            heeded |= {"count"} if _compares_numbers(question) and name != "what" else set()
            heeded |= {"where", "side"} if name == "choose" else set()
        if cues <= heeded:
            yield "choose" if name == "side" else name, question


def _compares_numbers(question: Question) -> bool:
    return any(isinstance(part, Quantity | Outnumber) and part is not NONE for part in walk(question))


def _questions(category: str, form: Any, cues: frozenset[str], attribute: str) -> Iterator[tuple[str, Question]]:
    if "room" in cues and (category == "nothing" or (category == "things" and is_bare(form) and not form.quantity)):
        yield "room", WhichRoom()
    if category in ("things", "placed") and not form.quantity and "side" in cues:
        sides = (Region("atLeft", "left"), Region("atRight", "right"))
        yield "side", Choose(tuple((side.label, form.having(side)) for side in sides), "neither")
    elif category == "placed" and not form.quantity and "where" in cues:
        yield "where", Locate(form)
    elif category == "things" and not form.quantity:
        form = _ranked_last(form)
        yield "what", Identify("class", form)
        asked: dict[str, Question] = {
            "color": Identify(attribute, form),
            "count": Count(_counted(form)),
            "where": Locate(form),
        }
        yield from ((cue, question) for cue, question in asked.items() if cue in cues)
    elif category == "statement":
        if not (isinstance(form, Things) and is_asked(form)):
            yield "whether", Whether(form)
        yield from (("choose", choice) for choice in _choices(form))
    elif category == "more_of_which" and isinstance(rivals := as_condition(form[1]), Or) and len(rivals.parts) == 2:
        first, second = (Things((part,)) for part in rivals.parts)
        if labels := _labels(rivals.parts):
            claims = Outnumber(form[0], first, second), Outnumber(form[0], second, first)
            yield "choose", Choose(tuple(zip(labels, claims, strict=True)), "equal")


def about_entities(
    attributes: tuple[str, ...], asks: tuple[str, ...], category: str, form: Any, cues: frozenset[str]
) -> Iterator[tuple[str, Question]]:
    """For domains whose entities have names. Each of `attributes` is a predicate, and a cue that asks for it.

    `asks` lists the kinds of question that the domain has, if it does not have them all.
    """
    for name, question in _entity_questions(attributes, category, form, cues):
        parts = {type(node) for node in walk(question)}
        heeded = {name} | ({"what"} if name != "whether" else set())
        heeded |= {"why"} if name in ("whether", "cause") else set()
        heeded |= {"polar"} if name in ("whether", "choose") or cues & {"what", "count", "how"} else set()
        heeded |= {"the_only"} if name == "what" else set()
        heeded |= {"how"} if name in ("direction", "effect", "cause", "relation", *attributes) else set()
        heeded |= set(attributes) if name in attributes and name in cues else set()
        heeded |= {"every"} if parts & {Every, Change} or (name != "whether" and Join not in parts) else set()
        heeded |= {"not_attribute"} if name not in attributes or name in cues else set()
        heeded |= {*attributes[:1]} if parts & {Kind, Change, Extreme, Relate} or name in attributes else set()
        heeded |= {"directly"} if parts & {Change, Join} else set()
        heeded |= {"cause"} if Change in parts else set()
        heeded |= {"effect"} if Change in parts and (name != "cause" or cues & {"cause", "reason"}) else set()
        heeded |= {"reason"} if name == "cause" else set()
        if cues <= heeded and (name in asks or not asks):
            yield name, rewritten(question, _direct) if "directly" in cues else question


def _direct(node: Any) -> Any:
    return replace(node, directly=True) if isinstance(node, Affected | Effects | Causes) else node


def _entity_questions(
    attributes: tuple[str, ...], category: str, form: Any, cues: frozenset[str]
) -> Iterator[tuple[str, Question]]:
    if category == "things" and not form.quantity and not (is_bare(form) and not cues):
        first, *rest = form.conditions
        if all(is_about(condition, Name) for condition in form.conditions):
            yield from ((name, Identify(name, form)) for name in attributes if name in cues or name == attributes[0])
        elif is_about(first, Name) and [getattr(condition, "direction", "") for condition in rest] == ["affect"]:
            yield "direction", Effects(rest[0].by, Things((first,)))
        elif not any(isinstance(each, Name) and len(each.names) == 1 for each in form.conditions):
            yield from (
                (name, Identify(name, form)) for name in attributes if name in cues and not rest and not is_bare(form)
            )
            yield "what", Which(_ranked_last(form))
            yield from [("count", Count(_ranked_last(form)))] if "count" in cues else []
            if isinstance(last := form.conditions[-1], Affected) and last.direction == "affect":
                yield "effect", Effects(last.by)  # for options that also say how each is affected
    elif category in ("couple", "pair") and len(form) == 2 and "relation" in cues:
        yield "relation", Relate(*form)
    elif category == "outcome":
        yield "direction", form
    elif category == "premise":
        yield "effect", Effects(form)
        yield "cause", Causes(form)
    elif category == "statement" and not any(is_asked(node) for node in walk(form) if isinstance(node, Things)):
        yield "whether", Whether(form)
        yield from (("choose", choice) for choice in _choices(form))


def _ranked_last(things: Things) -> Things:
    """ "The largest object left of the bed" ranks what is left of the bed, wherever the words put it."""
    ranks = [condition for condition in things.conditions if isinstance(condition, Extreme)]
    others = tuple(c for c in things.conditions if not isinstance(c, Extreme | Anything))
    if len(ranks) != 1 or not others:
        return things
    return replace(things, conditions=(replace(ranks[0], among=(*others, *ranks[0].among)),))


def _counted(things: Things) -> Things:
    return rewritten(things, lambda node: Anything() if isinstance(node, Anything) else node)


def _choices(statement: Any) -> Iterator[Choose]:
    """An either/or question: the statement with each side of its one "or", under the word that tells them apart."""
    disjunctions = [node for node in walk(statement) if isinstance(node, Or)]
    ranked = any(isinstance(inner, Or) for node in walk(statement) if isinstance(node, Extreme) for inner in walk(node))
    general = any(isinstance(node, Every | Outnumber | Together) for node in walk(statement))
    if len(disjunctions) == 1 and not (ranked or general) and (labels := _labels(disjunctions[0].parts)):
        sides = (_taking(side, statement) for side in disjunctions[0].parts)
        yield Choose(tuple(zip(labels, sides, strict=True)), "neither")


def _taking(side: Any, statement: Any) -> Any:
    return rewritten(statement, lambda node: side if isinstance(node, Or) else node)


def _labels(sides: tuple[Any, ...]) -> tuple[str, ...] | None:
    named = [
        [
            n.label if isinstance(n, Relation | Region) else n.names[0]
            for n in walk(side)
            if isinstance(n, Relation | Region | Kind | Name | Attribute | Room) and n != Name(())
        ]
        for side in sides
    ]
    labels = tuple(next((name for name in names if not all(name in other for other in named)), "") for names in named)
    return labels if all(labels) and len(set(labels)) == len(labels) else None
