"""Measures, comparatives and superlatives."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ANYTHING,
    IT,
    OPEN,
    Alike,
    Anything,
    Condition,
    Degree,
    Exceeds,
    Join,
    Number,
    Or,
    Outnumber,
    Property,
    Quantity,
    Relation,
    Things,
    attribute_of,
    group_of,
    is_bare,
    is_named,
    is_numeral,
    reverse,
    valued,
)
from qa.language.grammar.rules import Joint, Link, Results, rule
from qa.language.grammar.shapes import is_measure, is_placed, possessed, scale_of, slot_of


@rule("degree things -> degree")
def measure(at: Joint, degree: Degree, noun: Things) -> Results:
    """ "Largest population", "most predators"."""
    if (slot := slot_of(noun)) and not (noun.rank or noun.quantity or noun.asked or at.has(",", "be")):
        if is_measure(slot) and len(noun.conditions) == 1:
            yield "", replace(degree, measure=scale_of(slot)), -0.5
        elif not degree.measure and (counted := possessed(noun)):
            yield "count", replace(degree, measure=counted), 0


@rule("relation degree things -> degree", "have degree things -> degree")
def tally(at: Joint, relation: Link | None, degree: Degree, things: Things) -> Results:
    """ "Borders the most states"."""
    if not (degree.measure or things.quantity or things.asked or things.rank or is_named(things) or valued(things)):
        for number, each in enumerate(at.lexicon.having if relation is None else (relation,)):
            if isinstance(each, Relation) and each.arity == 2 and not slot_of(things):
                placed = things.conditions[-1]
                if relation is None and isinstance(placed, Join) and placed.anchors == (IT,) and things.conditions[1:]:
                    counted = reverse(placed, replace(things, conditions=things.conditions[:-1]))
                    yield "resumed", replace(degree, measure=counted), -1
                    return
                yield each.name, replace(degree, measure=Join(each, (things,))), number


@rule("ordinal degree -> degree")
def place(at: Joint, number: int, degree: Degree) -> Results:
    if degree.grade == "superlative" and not at.between:
        yield "", replace(degree, place=number), 0


def _ranked(degree: Degree, things: Things) -> Iterable[Things]:
    if (
        degree.measure
        and degree.word != "as many"
        and not (things.rank or things.quantity or things is IT or valued(things) or is_named(things))
        and not is_numeral(things)
    ):
        yield replace(things, rank=degree, article="the")


@rule("degree things -> things")
def rank(at: Joint, degree: Degree, things: Things) -> Results:
    counting = bool(degree.measure and degree.measure.anchors and degree.measure.anchors != (OPEN,))
    cost = at.is_break * (not group_of(things)) + 2 * counting * (not group_of(things))
    cost += 3 * (at.has("the", "to", "from", "a") and not at.has("of", "among") and not group_of(things))
    if not things.asked and (degree.grade != "positive" or (at.previous == "the" and not things.plural)):
        yield from (("", found, cost + (degree.grade != "superlative")) for found in _ranked(degree, things))


@rule("things degree -> things")
def rank_after(at: Joint, things: Things, degree: Degree) -> Results:
    """ "Which chair is tallest?", "the state with the largest area"."""
    if degree.grade != "positive":
        cost = 0.3 + 0.6 * (is_placed(things) and (at.has("with") or at.first == "with"))  # likelier of the nearer noun
        cost += 0 if things.asked or at.is_relative or group_of(things) else 2 * at.has("be")
        cost += 2 * (
            at.between <= {"the"}
            and not (things.asked or group_of(things) or is_bare(things))
            and degree.grade == "comparative"
        )
        yield from (("", found, cost + 0.5 * (degree.grade != "superlative")) for found in _ranked(degree, things))


@rule("degree -> things")
def rank_all(at: Joint, degree: Degree) -> Results:
    if degree.grade != "positive":
        yield from (("", found, 1.5 + 3 * (degree.grade != "superlative")) for found in _ranked(degree, ANYTHING))


@rule("degree than -> relation")
def compare(at: Joint, degree: Degree, _: None) -> Results:
    if degree.measure and degree.measure.anchors != (OPEN,) and not at.has(","):
        if degree.word == "as many" and at.first == "as":
            yield "as", Exceeds("=:=", degree.measure), 0
        elif degree.grade == "comparative" and at.first == "than":
            yield "", Exceeds(">" if degree.direction == "most" else "<", degree.measure, degree.word), 0
        elif degree.grade == "positive" and at.previous == at.first == "as":
            yield "as", Exceeds(">=" if degree.direction == "most" else "=<", degree.measure), 0


@rule("degree or relation -> relation")
def compare_either(at: Joint, degree: Degree, _: None, other: Link) -> Results:
    """ "Larger or smaller than"."""
    if isinstance(other, Exceeds) and degree.measure and degree.grade == "comparative":
        yield "", Or((Exceeds(">" if degree.direction == "most" else "<", degree.measure, degree.word), other)), 0


@rule("things quantity -> condition", "quantity things <- condition")
def measure_up(at: Joint, noun: Things, quantity: Quantity) -> Results:
    """ "A population over 500", "more than 500 people"."""
    if (slot := slot_of(noun)) and is_measure(slot) and not noun.asked and not quantity.comparison[0].isalpha():
        yield "", Join(Exceeds(quantity.comparison, scale_of(slot)), (Things((Number(quantity.number),)),)), 0


@rule("how degree -> things")
def how(at: Joint, _: None, degree: Degree) -> Results:
    """ "How long"."""
    if degree.grade == "positive" and degree.measure and not at.between and (scale := at.lexicon.scale(degree.measure)):
        yield "", Things((Join(replace(scale, position=1), (OPEN,)),), asked="what"), 0


@rule("same things -> relation")
def alike(at: Joint, same: bool, noun: Things) -> Results:
    """ "The same colour as"."""
    if (slot := slot_of(noun)) and valued(noun) and not (noun.asked or at.has(",", "be")):
        yield "", Alike(attribute_of(slot), same), 0


@rule("relation than -> relation")
def unlike(at: Joint, relation: Link, _: None) -> Results:
    """ "A different colour than"."""
    if isinstance(relation, Alike) and not relation.same and at.first == "than":
        yield "", relation, 0


@rule("same -> relation")
def alike_somehow(at: Joint, same: bool) -> Results:
    yield "", Alike(None, same), 1


@rule("comparison things -> amount", "things comparison <- amount")
def amount(at: Joint, comparison: str, things: Things) -> Results:
    if (
        not (things.quantity or things.rank or is_named(things) or things is IT or slot_of(things))
        and not is_numeral(things)
        and (things.plural or not valued(things))
    ):
        yield "", (comparison, replace(things, article="", asked="")), 0.3


@rule("amount than things -> statement", "amount and things -> statement")
def outnumber(at: Joint, first: tuple[str, Things], _: None, second: Things) -> Results:
    if second.conditions[0] == Anything("one"):  # "more red cups than blue ones"
        second = replace(second, conditions=(first[1].conditions[0], *second.conditions[1:]))
    if not (second.quantity or is_named(second) or second is IT or is_numeral(second)) and (
        at.first != "and" or first[0] == "=:="
    ):
        yield "", Outnumber(*first, replace(second, article="", asked="")), 0


@rule("number statement -> statement")
def outnumber_by(at: Joint, number: float, counts: Any) -> Results:
    """ "Two more chairs than tables", "twice as many"."""
    if isinstance(counts, Outnumber) and not at.between and (counts.factor, counts.excess) == (1, 0):
        if at.first == "times":
            yield "", replace(counts, factor=number), 0
        elif counts.comparison in ("<", ">"):
            yield "", replace(counts, comparison="=:=", excess=number if counts.comparison == ">" else -number), 0


@rule("amount than condition -> statement")
def outnumber_elsewhere(at: Joint, first: tuple[str, Things], _: None, place: Condition) -> Results:
    """ "More pillows on the bed than on the sofa"."""
    *described, last = first[1].conditions
    if described and isinstance(last, Join | Property) and isinstance(place, Join | Property):
        yield "", Outnumber(*first, Things((*described, place))), 0
