"""Numbers and quantifiers."""

from dataclasses import replace

from qa.language.forms import (
    ALL,
    IT,
    NONE,
    ONLY,
    Condition,
    Degree,
    Join,
    Number,
    Or,
    Quantity,
    Things,
    Together,
    group_of,
    is_named,
    is_numeral,
    valued,
)
from qa.language.grammar.rules import Joint, Results, rule
from qa.language.grammar.shapes import is_definite, slot_of


@rule("number -> quantity")
def exactly(at: Joint, number: float) -> Results:
    yield "", Quantity("=:=", number), 0


@rule("number -> things")
def numeral(at: Joint, number: float) -> Results:
    if at.lexicon.named:
        yield "", Things((Number(number),)), 0.5


@rule("comparison number -> quantity", "only number -> quantity")
def bound(at: Joint, comparison: str | None, number: float) -> Results:
    yield "", Quantity(comparison or "=:=", number), at.is_break - 0.3


@rule("comparison than number -> quantity")
def strict_bound(at: Joint, comparison: str, _: None, number: float) -> Results:
    yield "", Quantity(comparison, number), 0


@rule("number or comparison -> quantity")
def inclusive_bound(at: Joint, number: float, _: None, comparison: str) -> Results:
    if comparison in ("<", ">"):
        yield "", Quantity(">=" if comparison == ">" else "=<", number), 0


@rule("number and number -> quantity", "number or number -> quantity", "number number -> quantity")
def span(at: Joint, low: float, *rest: float | None) -> Results:
    """ "Between two and five", "two or three", "two to five"."""
    high = rest[-1] or 0
    if low < high and {"and": at.previous == "between", "or": high == low + 1}.get(at.first, at.has("to")):
        yield "", Quantity(">=", low, high), 0


@rule("things or comparison -> things")
def inclusive_after(at: Joint, things: Things, _: None, comparison: str) -> Results:
    """ "Three chairs or more"."""
    if things.quantity and things.quantity.comparison == "=:=":
        for _name, quantity, cost in inclusive_bound(at, things.quantity.number, None, comparison):
            yield "", replace(things, quantity=quantity), cost


@rule("quantity except number -> quantity", "things except number -> things")
def all_but(at: Joint, whole: Quantity | Things, _: None, number: float) -> Results:
    """ "All but one of the chairs", "every chair but one"."""
    if whole == ALL:
        yield "", Quantity("all but", number), -1
    elif isinstance(whole, Things) and whole.quantity == ALL:
        yield "", replace(whole, quantity=Quantity("all but", number)), -1


@rule("quantity things -> things")
def quantify(at: Joint, quantity: Quantity, things: Things) -> Results:
    group = group_of(things)
    if things.quantity or things is IT or things.asked or is_numeral(things):
        return
    if quantity.comparison == "most" and (at.previous == "the" or slot_of(things)):
        return
    if quantity == ALL and isinstance(group, Together):  # "both the fox and the owl"
        yield "both", replace(things, quantity=ALL), at.is_break - 0.5
    elif quantity.comparison == "=:=" and quantity.number > 1 and at.previous in ("the", "these", "those"):
        yield "the", replace(things, plural=True, article="the"), at.is_break - 0.5
    elif is_named(things) and quantity not in (NONE, ONLY):
        yield from [("named", things, at.is_break + 0.5)] if quantity == ALL else []
    elif not (valued(things) and slot_of(things)) and not (quantity == ALL and things.article == "a"):
        counted = not quantity.comparison[0].isalpha()
        cost = 1.0 * (quantity == Quantity("=:=", 1) and at.left == "one" and at.has("of"))  # rather "at least one"
        cost += 0.5 * (quantity.comparison == "most" and not things.article) - 0.3 * (type(group) is Or)
        yield "", replace(things, quantity=quantity, article="" if counted else things.article), at.is_break + cost


@rule("things quantity -> things")
def float_(at: Joint, things: Things, quantity: Quantity) -> Results:
    """ "Are the chairs all red?", "Is the number of chairs three?" """
    if things.quantity or things is IT:
        return
    if quantity.comparison in ("all", "most") and not things.asked and is_definite(things):
        if not is_named(things):
            yield "", replace(things, quantity=quantity), 0.7 + 2 * (not things.plural and not group_of(things))
        elif quantity == ALL:
            yield "named", things, 2.7
    elif things.asked == "count" and not quantity.comparison[0].isalpha():
        yield "count", replace(things, quantity=quantity, asked="", article=""), 0.5


@rule("not things -> things")
def none(at: Joint, _: None, things: Things) -> Results:
    return () if at.left == "non" and at.first != at.last else quantify(at, NONE, things)


@rule("only things -> things")
def only(at: Joint, _: None, things: Things) -> Results:
    """ "Only grass", and "the only chair"."""
    if at.previous not in ("the", "'s", "its", "their"):
        yield from quantify(at, ONLY, things)
    elif not (things.rank or things.quantity or things.asked or at.between):
        yield "the", replace(things, rank=Degree("only"), article="the"), 0


@rule("only condition -> condition", "condition only <- condition")
def only_so(at: Joint, _: None, link: Condition) -> Results:
    """ "Only eats grass"."""
    if isinstance(link, Join) and len(link.anchors) == 1 and not link.anchors[0].quantity:
        yield "", replace(link, anchors=(replace(link.anchors[0], quantity=ONLY),)), 0.5


@rule("other things -> things", "things other <- things")
def other(at: Joint, _: None, things: Things) -> Results:
    if not at.between and things is not IT:
        yield "", replace(things, other=True), 0
