"""The grammar of what entities do to each other: changes, paths and rivalry. Like the rest, it knows no words."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from qa.language.forms import (
    NONE,
    Affected,
    And,
    Anything,
    Change,
    Condition,
    Effects,
    Join,
    Name,
    Not,
    Or,
    Quantity,
    Relation,
    Things,
    is_about,
)
from qa.language.grammar import Results, Rules, as_condition, has_noun, is_asked, is_bare, is_particular

RULES = Rules()
rule = RULES.rule
ASKED = Things((Anything("seen"),))
_OPPOSITES: dict[Any, str] = {"increase": "decrease", "decrease": "increase"}
Path = tuple[Relation, tuple[Things, ...]]


def _is_named(things: Things) -> bool:
    return isinstance(as_condition(things), Name) and not things.quantity


def _can_change(things: Things) -> bool:
    """A name needs no narrowing down: other words beside it belong elsewhere."""
    narrowing = [condition for condition in things.conditions if not isinstance(condition, Anything | Name)]
    return not things.quantity and not (narrowing and is_particular(things))


def _reversed(relation: Relation) -> Relation:
    return replace(relation, swapped=not relation.swapped)


@rule(
    *(
        f"{first} {second} -> {result}"
        for first, second, result in (
            ("arrow", "things", "step"),
            ("things", "loss", "bereft"),
            ("mutual", "things", "rivalry"),
            ("rivalry", "over", "contest"),
        )
    )
)
def keep_both(first: Any, second: Any) -> Results:
    """Halves of the phrases below."""
    yield "", (first, second)


@rule("relation relation -> two_steps")
def through_a_noun(first: Relation | Or, second: Relation | Or) -> Results:
    """ "Eats the predators of." """
    if isinstance(first, Relation) and isinstance(second, Relation) and second.label.endswith(" of"):
        yield "", (first, second)


@rule("two_steps things -> condition")
def link_twice(relations: tuple[Relation, Relation], anchor: Things) -> Results:
    if has_noun(anchor):
        yield "", Join(relations[0], (Things((Anything(), Join(relations[1], (anchor,)))),))


@rule("relation condition -> condition")
def link_possessed(relation: Relation | Or, possessed: Condition) -> Results:
    """ "Eats the fox's prey." """
    if isinstance(relation, Relation) and isinstance(possessed, Join) and possessed.relation.label == "whose":
        yield "", Join(relation, (Things((Anything(), possessed)),))


@rule("quantity counted -> condition")
def have_so_many(quantity: Quantity, relation: Relation) -> Results:
    """ "Has two predators." """
    yield "", Join(relation, (Things((Anything(),), quantity=quantity),))


# Only and except


@rule("relation only -> sole_relation", "only relation <- sole_relation")
def solely(relation: Relation | Or, _: None) -> Results:
    if isinstance(relation, Relation):
        yield "", relation


@rule("sole_relation things -> condition")
def link_only(relation: Relation, anchor: Things) -> Results:
    if has_noun(anchor) and not anchor.quantity:
        others = Things((Anything(), Not(as_condition(anchor))), quantity=NONE)
        yield "", And((Join(relation, (anchor,)), Join(relation, (others,))))


@rule("things except -> things")
def exception(things: Things, _: None) -> Results:
    """ "All of these eat grass except" """
    claims = tuple(condition for condition in things.conditions if not isinstance(condition, Anything))
    if claims and not things.quantity and not any(isinstance(claim, Name) for claim in claims):
        yield "", ASKED.having(Not(as_condition(Things(claims))))


@rule("pair condition -> things")
def other_one(pair: tuple[Things, ...], condition: Condition) -> Results:
    """ "Mice and what eat seeds?" """
    if len(pair) == 2 and _is_named(pair[0]) and is_asked(pair[1]):
        yield "", ASKED.having(condition, Not(as_condition(pair[0])))


# Paths


@rule("things step -> path", "path step -> path")
def lengthen_path(start: Things | Path, step: tuple[Relation, Things]) -> Results:
    stops = (*((start,) if isinstance(start, Things) else start[1]), step[1])
    if all(is_asked(stop) or (len(stop.conditions) == 1 and has_noun(stop) and not stop.quantity) for stop in stops):
        yield "", (step[0], stops)


@rule("path -> statement")
def state_path(path: Path) -> Results:
    """ "Grass → mouse → owl" """
    relation, stops = path
    claims = tuple(first.having(Join(relation, (second,))) for first, second in pairwise(stops))
    if len(claims) == 1 or all(map(_is_named, stops)):
        yield "", And(claims) if claims[1:] else claims[0]


@rule("path -> things")
def fill_path(path: Path) -> Results:
    """ "Grass → what → owl" """
    relation, stops = path
    if len(gaps := [at for at, stop in enumerate(stops) if is_asked(stop)]) == 1:
        before = [Join(_reversed(relation), (stop,)) for stop in stops[: gaps[0]][-1:]]
        yield "", ASKED.having(*before, *(Join(relation, (stop,)) for stop in stops[gaps[0] + 1 :][:1]))


@rule("between pair -> condition")
def link_between(relation: Relation, pair: tuple[Things, ...]) -> Results:
    if len(pair) == 2:
        ways = (And((Join(relation, (a,)), Join(_reversed(relation), (b,)))) for a, b in (pair, pair[::-1]))
        yield "", Or(tuple(ways))


# Rivalry


@rule("pair mutual -> statement")
def each_other(pair: tuple[Things, ...], relation: Relation) -> Results:
    """ "Do foxes and owls compete?" """
    if len(pair) == 2 and all(map(has_noun, pair)):
        yield "", pair[0].having(Join(relation, (pair[1],)))


@rule("contest things -> condition")
def rival_for(contest: tuple[tuple[Relation, Things], Relation], prize: Things) -> Results:
    """ "What competes with the fox for mice?" """
    (_, rival), takes = contest
    if _is_named(rival) and has_noun(prize):
        shared = prize.having(Join(_reversed(takes), (rival,)))
        yield "", And((Join(takes, (shared,)), Not(as_condition(rival))))


@rule("things contest -> condition")
def fought_over(first: Things, contest: tuple[tuple[Relation, Things], Relation]) -> Results:
    """ "What do owls compete with foxes for?" """
    (_, second), takes = contest
    if _is_named(first) and _is_named(second):
        yield "", And(tuple(Join(_reversed(takes), (rival,)) for rival in (first, second)))


# Changes


@rule("not direction -> direction")
def not_that_way(_: None, direction: str | Not) -> Results:
    if isinstance(direction, str):
        yield "", Not(direction)


@rule("direction things -> change", "things direction <- change")
def change(direction: Any, things: Things) -> Results:
    if _can_change(things) and not any(is_about(c, Affected) for c in things.conditions):
        yield "", Change(direction, things)


@rule("comparison change -> change", "not change -> change")
def modulate(comparison: str | None, inner: Change) -> Results:
    """ "More frogs died", "fewer frogs died", "no frogs died"."""
    if inner.direction in _OPPOSITES and has_noun(inner.things) and comparison in (">", "<", None):
        directions = {">": inner.direction, "<": _OPPOSITES[inner.direction], None: "unchanged"}
        yield "", replace(inner, direction=directions[comparison])


@rule("change direction -> change")
def intensify(inner: Change, direction: Any) -> Results:
    """ "The hunting of deer increased." """
    if (inner.direction, direction) == ("decrease", "increase") and has_noun(inner.things):
        yield "", inner


@rule("if change -> premise", "change -> premise")
def suppose(*parts: Any) -> Results:
    if has_noun(parts[-1].things) and isinstance(parts[-1].direction, str):
        yield "", parts[-1]


@rule("premise change -> things", "change premise <- things")
def follow(premise: Change, effect: Change) -> Results:
    """ "Which animals would starve if the grass died?" """
    if isinstance(effect.direction, Not):
        yield "", effect.things.having(Not(Affected(effect.direction.part, premise)))
    else:
        yield "", effect.things.having(Affected(effect.direction, premise))


@rule("premise things -> outcome", "things premise <- outcome")
def leave_open(premise: Change, things: Things) -> Results:
    """ "If the frogs died, the raccoons would ..." """
    if has_noun(things) and _can_change(things):
        yield "", Effects(premise, things)


@rule("premise direction -> things", "direction premise <- things")
def follow_unnamed(premise: Change, direction: Any) -> Results:
    return follow(premise, Change(direction, ASKED))


@rule("premise bereft -> things", "bereft premise <- things")
def lose(premise: Change, bereft: tuple[Things, Relation]) -> Results:
    """ "If the mice died, which would lose a food source?"

    A label of "only" makes it the only one. What lives "wholly" off several things is beyond this rule.
    """
    things, relation = bereft
    if relation.label == "wholly" and not _is_named(premise.things):
        return
    if premise.direction == "decrease" and not things.quantity and (has_noun(things) or is_bare(things)):
        only = relation.label == "only"
        for _, lost in link_only(relation, premise.things) if only else [("", Join(relation, (premise.things,)))]:
            yield "", things.having(lost)
