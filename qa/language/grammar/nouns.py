"""What two nouns side by side can mean."""

from dataclasses import replace
from typing import Any

from qa.language.forms import (
    ALL,
    IT,
    OPEN,
    And,
    Anything,
    Claim,
    Join,
    Kind,
    Name,
    Not,
    Or,
    Things,
    Together,
    group_of,
    is_bare,
    is_named,
    is_numeral,
    rewritten,
    valued,
    walk,
)
from qa.language.grammar.joins import filled
from qa.language.grammar.rules import HAVING, Joint, Results, rule
from qa.language.grammar.shapes import is_definite, is_measure, is_placed, scale_of, slot_of


@rule("things things -> things")
def fill(at: Joint, first: Things, second: Things) -> Results:
    """ "The colour of the sofa", "the sofa's colour", "the closest to the sink", "the largest by area"."""
    if not (at.has("'s") and at.previous not in ("what", "where") and not first.asked):
        asking = bool(valued(first)) and bool(first.asked or at.has("be", "do"))
        having = bool(first.asked) and at.has("do") and at.following in ("have", "has")
        linked = at.has("of", "for", "to") or (at.has("in") and bool(valued(first)))
        cost = 0 if linked or asking or having else 1 + 2 * (not valued(first)) + at.is_break
        if not (first.asked and second.asked):
            yield from (("of", found, cost + extra + at.has(",")) for found, extra in filled(first, second))
    possessive = at.has("'s") or first is IT or bool(second.asked and (at.has("be", "have") or valued(second)))
    if possessive or not at.between:
        cost = 2 * is_placed(first) * (not second.asked) + 0.7 * (not possessive)
        if not (first.asked and is_bare(first)):
            yield from (("'s", found, cost + extra) for found, extra in filled(second, first))
    if first.rank and (scale := first.rank.measure):
        if scale.anchors == (OPEN,) and not second.asked and not valued(second):
            measured = replace(first.rank, measure=replace(scale, anchors=(second,)))
            yield "distance", replace(first, rank=measured), 0 if at.has("to", "from") else 1 + at.is_break
        elif (slot := slot_of(second)) and is_measure(slot) and at.has("by", "in") and len(second.conditions) == 1:
            yield "by", replace(first, rank=replace(first.rank, measure=scale_of(slot))), 0


def _merged(first: Things, second: Things) -> Things | None:
    if (first.rank and second.rank) or (first.quantity and second.quantity):
        return None
    if first.asked and second.asked and not (is_bare(first) and first.asked == "what"):
        return None
    conditions = tuple(dict.fromkeys((*first.conditions, *second.conditions)))
    conditions = conditions[1:] if isinstance(conditions[0], Anything) and conditions[1:] else conditions
    asked = second.asked or first.asked
    quantity = first.quantity or second.quantity
    return Things(
        conditions,
        second.article if is_bare(first) and second.article else first.article or second.article,
        quantity,
        first.rank or second.rank,
        asked,
        first.plural or second.plural,
        first.other or second.other,
    )


@rule("things things -> things")
def equate(at: Joint, first: Things, second: Things) -> Results:
    """ "Which of the chairs", "the producer is what", "the state of Texas"."""
    if first is IT or second is IT or is_numeral(second) or at.between & HAVING:
        return
    if first.asked and is_bare(first) and not first.quantity:
        name, cost = "asked", 2 * at.has("do", ",") + 0.7 * (at.has("be") and is_placed(second))
        if isinstance(group := group_of(second), Together) and at.has("be"):  # "What is both predator and prey?"
            cost += 2 * (not (group.parts[0].plural or is_definite(group.parts[0])))
    elif valued(first) or valued(second) or is_numeral(first):
        return
    elif second.asked and not first.asked and (is_bare(second) or at.has(",", "be")):
        name, cost = "asked last", 1 + 0.7 * is_bare(second) * (not at.has(","))
    elif (second.asked and not first.asked) or first.quantity:
        return
    elif first.asked and (group := group_of(second)) and type(group) is Or and at.has(","):
        name, cost = "among", 0.3
    elif first.asked and second.rank and (is_bare(replace(second, rank=None))) and at.has("be"):
        name, cost = "rank", 0
    elif is_bare(replace(first, rank=None)) and at.has("of") and not first.asked:
        name, cost = "partitive", 0.7
        if first.conditions[0] == Anything("one") and not first.rank:  # "one of the cups" is a cup
            second = replace(second, article="a", plural=False)
    elif (
        not (at.lexicon.named or at.between or first.asked or is_placed(first))
        and is_bare(second)
        and not second.quantity
    ):
        name, cost = "compound", 1.0  # "clothing item"
    elif not at.lexicon.named or second.quantity or not at.between <= {"of", "the", "call", "name", "be", "that"}:
        return
    elif is_named(first) != is_named(second) and not is_bare(first) and not is_bare(second):
        one, kind = (first, second) if is_named(first) else (second, first)
        if (
            is_placed(kind)
            or (kind.asked and not at.has("call", "name"))
            or (at.has("be") and not (at.has("call", "name") or at.previous == "whose"))
        ):
            return
        if at.has("the") or (kind.rank and not at.has("call", "name")):
            return
        name, cost = "apposition", 0.7 + at.has("of") * (0.3 + 2 * bool(slot_of(kind))) + 0.5 * kind.plural
        kinds = {c.names[0] for c in kind.conditions if isinstance(c, Kind)}
        known = {c.kind for c in one.conditions if isinstance(c, Name) and c.kind}
        cost += 2 * bool(known and kinds and not known & kinds)
    elif not at.between and not is_named(first) and not is_named(second) and not is_placed(first):
        name, cost = "compound", 1.5
    else:
        return
    if merged := _merged(first, second):
        yield name, merged, cost


@rule("things things -> things")
def trace(at: Joint, first: Things, second: Things) -> Results:
    """Two nouns with no word for their relation: "rivers of Texas", "desk lamp"."""
    if any(valued(each) or each is IT or is_numeral(each) for each in (first, second)):
        return
    if (is_bare(first) and first.asked) or at.between & HAVING:
        return
    for number, relation in enumerate(at.lexicon.traces):
        if at.has("of", "for", "at") and not at.has(",") and not second.asked:
            yield relation.name, first.having(Join(relation, (second,))), 1.5 + number + 2 * is_named(first)
        elif at.has("'s") and not first.asked:
            yield f"{relation.name} 's", second.having(Join(relation, (first,))), 2 + number
        elif at.lexicon.named and at.between <= {","} and is_named(second) and is_named(first):
            yield f"{relation.name} address", first.having(Join(relation, (second,))), 2 + number
        elif at.lexicon.named and not at.between and is_named(first) and not second.asked:
            yield f"{relation.name} compound", second.having(Join(relation, (first,))), 3 + number
    if not at.between and len(first.conditions) == 1 and isinstance(modifier := first.conditions[0], Kind):
        relation_ = at.lexicon.compounds.get(modifier.names[0])
        if (
            relation_
            and isinstance(second.conditions[0], Kind)
            and not (first.plural or first.quantity or first.rank)
            and not first.asked
        ):
            placed = second.having(Join(relation_, (Things(first.conditions, "a"),)))
            yield "compound", replace(placed, article=first.article), 1


@rule("things things -> things", "things statement -> statement", "statement things -> things")
@rule("statement statement -> statement")
def resume(at: Joint, topic: Any, comment: Any) -> Results:
    """ "There is a lamp on the desk. Is it black?" and "The bottle is green. What else is green?" """
    if "," not in at.between or not isinstance(topic, Things | Claim):
        return
    meant = topic if isinstance(topic, Things) else topic.subject
    if not (meant.asked or valued(meant) or meant is IT or meant.quantity not in (None, ALL)) and (
        found := resolved(comment, replace(meant, article="the", quantity=None))
    ):
        yield "", found, 0.3 + isinstance(topic, Claim) * (IT in walk(comment))


def resolved(form: Any, meant: Things) -> Any:
    def resolve(node: Any) -> Any:
        if isinstance(node, Things) and node.conditions[0] == IT.conditions[0]:
            return meant
        if isinstance(node, Things) and node.other and node.asked:
            return replace(node, other=False).having(Not(And((meant,))))
        return OPEN if node == OPEN else node

    if not any(node is IT or (isinstance(node, Things) and node.other and node.asked) for node in walk(form)):
        return None
    found = rewritten(form, resolve)
    if isinstance(found, Claim) and found.subject == meant and meant.plural:
        return replace(found, subject=replace(meant, quantity=ALL))
    return found
