"""How the meanings of neighbouring phrases can combine. The rules know no words, and give every reading that types."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from qa.language.forms import (
    BLANK,
    NONE,
    And,
    Anything,
    Attribute,
    Bound,
    Condition,
    Every,
    Extreme,
    Join,
    Kind,
    Name,
    Not,
    Or,
    Outnumber,
    Quantity,
    Region,
    Relation,
    Room,
    Things,
    Together,
    is_about,
    own_conditions,
)

Results = Iterable[tuple[str, Any]]  # forms, each with the name of the predicate or variant that it adds


@dataclass(frozen=True)
class Rule:
    name: str
    parts: tuple[str, ...]
    result: str
    combine: Callable[..., Results]


class Rules(list[Rule]):
    def rule(self, *signatures: str) -> Callable[[Callable[..., Results]], Callable[..., Results]]:
        """Add a rule for each "left right -> result". With "<-", the parts are passed in reverse order."""

        def add(combine: Callable[..., Results]) -> Callable[..., Results]:
            for signature in signatures:
                *parts, arrow, result = signature.split()
                ordered = combine if arrow == "->" else lambda left, right: combine(right, left)
                self.append(Rule(signature, tuple(parts), result, ordered))
            return combine

        return add


RULES = Rules()
rule = RULES.rule


def is_bare(things: Things) -> bool:
    return len(things.conditions) == 1 and isinstance(things.conditions[0], Anything)


def is_asked(things: Things) -> bool:
    """Whether this is a bare "what", said or unsaid."""
    return things.conditions in ((Anything("seen"),), (BLANK,))


def is_particular(things: Things) -> bool:
    """Whether these are one named entity, which cannot be counted."""
    return any(isinstance(condition, Name) and len(condition.names) < 2 for condition in things.conditions)


def has_noun(things: Things) -> bool:
    return any(
        isinstance(c, Kind | Name | Or) and not is_about(c, (Attribute, Region, Join))
        for c in own_conditions(things.conditions)
    )


def as_condition(things: Things) -> Condition:
    return things.conditions[0] if len(things.conditions) == 1 else And(things.conditions)


def _is_miscounted(things: Things) -> bool:
    """In "the bed has three pillows", the number is not the bed's."""
    return bool(things.article) and isinstance(things.quantity, Quantity) and things.quantity != NONE


def _joined(connective: type[And] | type[Or], *parts: Any) -> And | Or:
    return connective(
        tuple(inner for part in parts for inner in (part.parts if isinstance(part, connective) else (part,)))
    )


# Joins


@rule("things condition -> things", "condition things <- things")
def restrict(things: Things, condition: Condition) -> Results:
    if is_particular(things) and is_about(condition, Name):  # "the fox other than the owl"
        return
    if isinstance(condition, Join) and _is_miscounted(things):
        return
    if isinstance(things.quantity, Every):  # only the last condition is claimed of them all
        things = replace(things, quantity=Every(len(things.conditions)))
    yield "", things.having(condition)


@rule("things claim -> statement")
def claim_of(things: Things, claim: Condition) -> Results:
    return (found for _, claimed in restrict(things, claim) for found in state(claimed))


@rule("claim claim -> claim")
def claim_both(first: Condition, second: Condition) -> Results:
    """ "A black chair"; "a stool, not a chair"."""
    yield "", _joined(And, first, second)


@rule("relation things -> condition")
def link(relation: Relation | Or, anchor: Things) -> Results:
    if is_asked(anchor) or BLANK in anchor.conditions:
        return
    if {Name, Join} <= set(map(type, anchor.conditions)):  # a name needs no narrowing down
        return
    if isinstance(relation, Or):
        yield "", Or(tuple(Join(part, (anchor,)) for part in relation.parts if part.predicate != "amid"))
    elif relation.predicate != "amid":
        yield "", Join(relation, (anchor,))
    elif anchor.quantity in (None, Quantity("=:=", 2)):
        yield "", Join(relation, (replace(anchor, quantity=None),) * 2)


@rule("relation things -> asked_relation")
def relation_to_what(relation: Relation | Or, anchor: Things) -> Results:
    if is_asked(anchor) and isinstance(relation, Relation) and relation.predicate != "amid":
        yield "", replace(relation, swapped=not relation.swapped)


@rule("asked_relation things -> things", "things asked_relation <- things")
def ask_for_anchor(relation: Relation, subject: Things) -> Results:
    """ "On what is the lamp?" and "The lamp is on what?" """
    yield "", Things((Anything("seen"), Join(relation, (subject,))))


@rule("things relation -> placed")
def dangle(things: Things, relation: Relation | Or) -> Results:
    """ "Which side is the lamp on?" and "Where is the lamp at?" """
    if isinstance(relation, Relation) and relation.label in ("on", "next to"):
        yield "", things


@rule("things relation -> condition")
def strand(anchor: Things, relation: Relation | Or) -> Results:
    """ "What is the lamp on?" and "What does the table have on it?" """
    if (
        isinstance(relation, Relation)
        and relation.predicate != "amid"
        and not (is_asked(anchor) or BLANK in anchor.conditions)
    ):
        if not relation.label.endswith(" of"):  # "What is the snake a predator of?"
            yield "same", Join(relation, (anchor,))
        yield "swapped", Join(replace(relation, swapped=not relation.swapped), (anchor,))


@rule("pair relation -> condition")
def strand_both(pair: tuple[Things, ...], relation: Relation | Or) -> Results:
    """ "What do both the fox and the owl eat?" """
    if all(is_about(as_condition(anchor), Name) for anchor in pair):
        for links in zip(*(strand(anchor, relation) for anchor in pair), strict=True):
            yield links[0][0], And(tuple(link for _, link in links))


@rule("not relation -> lacking")
def lack(_: None, relation: Relation | Or) -> Results:
    yield "", relation


@rule("things lacking -> condition")
def strand_negated(anchor: Things, relation: Relation | Or) -> Results:
    """ "What does the hawk not eat?" """
    if is_about(as_condition(anchor), Name):
        yield from ((variant, Not(link)) for variant, link in strand(anchor, relation))


@rule("relation pair -> condition")
def link_both(relation: Relation | Or, pair: tuple[Things, Things]) -> Results:
    if isinstance(relation, Relation) and relation.predicate != "amid":
        yield "", And(tuple(Join(relation, (anchor,)) for anchor in pair))
    elif isinstance(relation, Relation) and len(pair) == 2 and not any(anchor.quantity for anchor in pair):
        yield "between", Join(relation, pair)


@rule("relation room -> condition", "relation room -> statement")
def in_room(relation: Relation | Or, room: Room) -> Results:
    if isinstance(relation, Relation) and relation.predicate == "inside" and not relation.swapped:
        yield "", room


@rule("room things -> things")
def of_room(room: Room, things: Things) -> Results:
    """ "The kitchen sink." """
    if has_noun(things):
        yield "", things.having(room)


@rule("things things -> things")
def equate(first: Things, second: Things) -> Results:
    """ "Is the thing on the table a lamp?" """
    if is_asked(first):
        yield "what", second
    elif not (has_noun(first) and has_noun(second)) and not second.quantity and not is_bare(second):
        yield "", first.having(*second.conditions)


def trace(relations: Iterable[Relation]) -> Callable[[Things, Things], Results]:
    """Two nouns with no relation between them but one that the parser supplies, with either as the head."""

    def combine(first: Things, second: Things) -> Results:
        for relation in relations if not (is_asked(first) or _is_miscounted(first)) else ():
            if has_noun(second) or second.quantity:
                yield relation.name, first.having(Join(relation, (second,)))
            if has_noun(first) and not relation.swapped:
                yield f"{relation.name} backwards", second.having(Join(relation, (first,)))

    return combine


# Superlatives


@rule("superlative things -> things", "things superlative <- things")
def rank(extreme: Extreme, things: Things) -> Results:
    if not things.quantity:
        yield "", Things((replace(extreme, among=things.conditions),), "the")


@rule("superlative -> things")
def rank_all(extreme: Extreme) -> Results:
    return rank(extreme, Things((Anything(),)))


@rule("superlative things -> superlative")
def rank_by_distance(extreme: Extreme, anchor: Things) -> Results:
    if extreme.measure == "depth" and has_noun(anchor) and not anchor.quantity:
        yield "", replace(extreme, measure="distance", anchors=(anchor,))


@rule("things things -> things")
def ranked_by_distance(things: Things, anchor: Things) -> Results:
    """ "The nearest chair to the door." """
    if isinstance(extreme := as_condition(things), Extreme) and not isinstance(as_condition(anchor), Or):
        for _, measured in rank_by_distance(extreme, anchor):
            yield "distance", replace(things, conditions=(measured,))


# Quantities


@rule("number -> quantity")
def exactly(number: int) -> Results:
    yield "", Quantity("=:=", number)


@rule("comparison number -> quantity", "threshold number -> quantity")
def bound(comparison: str, number: int) -> Results:
    yield "", Quantity(comparison, number)


@rule("comparison than -> threshold", "or comparison <- or_more")
def comparing(comparison: str, _: None) -> Results:
    yield "", comparison


@rule("number or_more -> quantity")
def inclusive_bound(number: int, comparison: str) -> Results:
    if comparison in "<>":
        yield "", Quantity(">=" if comparison == ">" else "=<", number)


@rule("quantity things -> things", "things quantity <- things")
def quantify(quantity: Quantity, things: Things) -> Results:
    if not (things.quantity or (quantity != NONE and is_particular(things))):
        yield "", replace(things, quantity=quantity)


@rule("every things -> things", "things every <- things")
def every(_: None, things: Things) -> Results:
    if not things.quantity and things.article != "a":
        yield "", replace(things, quantity=Every(len(things.conditions)))


@rule("comparison things -> amount", "things comparison <- amount")
def amount(comparison: str, things: Things) -> Results:
    if not (things.quantity or is_particular(things) or isinstance(comparison, Bound)):
        yield "", (comparison, things)


@rule("than things -> standard", "amount -> more_of_which")
def standard(*parts: Any) -> Results:
    yield "", parts[-1]


@rule("amount standard -> statement", "amount things -> statement", "amount and_things -> statement")
def outnumber(first: tuple[str, Things], second: Things) -> Results:
    if not (second.quantity or is_particular(second)):
        yield "", Outnumber(*first, second)


@rule("than condition -> elsewhere")
def elsewhere(_: None, place: Condition) -> Results:
    yield "", place


@rule("amount elsewhere -> statement")
def outnumber_elsewhere(first: tuple[str, Things], place: Condition) -> Results:
    """ "More pillows on the bed than on the sofa." """
    *described, last = first[1].conditions
    if described and isinstance(last, Join | Region) and isinstance(place, Join | Region):
        yield "", Outnumber(*first, Things((*described, place)))


@rule("amount or_amount -> amount")
def more_or_more(first: tuple[str, Things], second: tuple[str, Things]) -> Results:
    if first[0] == second[0]:
        yield from (("", (first[0], either)) for _, either in either_thing(first[1], second[1]))


# Not, and, or


@rule("not condition -> condition", "non condition -> condition", "not statement -> statement")
def negate(_: None, part: Any) -> Results:
    yield "", Not(part)


@rule("not claim -> claim")
def deny(_: None, claim: Condition) -> Results:
    if not (isinstance(claim, And) and is_about(claim, Kind)):  # "not a stool but a chair"
        yield "", Not(claim)


@rule("not things -> things")
def none(_: None, things: Things) -> Results:
    return quantify(NONE, things)


@rule("not things -> condition")
def other_than(_: None, things: Things) -> Results:
    named = any(isinstance(condition, Name) for condition in things.conditions)
    if not things.quantity and has_noun(things) and not (named and things.conditions[1:]):
        yield "", Not(as_condition(things))


@rule(*(f"and {part} -> and_{part}" for part in ("things", "condition", "statement", "claim")))
@rule(*(f"or {part} -> or_{part}" for part in ("things", "condition", "statement", "relation", "amount", "claim")))
def continuation(_: None, part: Any) -> Results:
    yield "", part


@rule("things and_things -> pair")
def pair(first: Things, second: Things) -> Results:
    yield "", (first, second)


@rule("things things -> couple")
def couple(first: Things, second: Things) -> Results:
    """ "What is the fox to the hare?" """
    if all(isinstance(as_condition(things), Name) and not things.quantity for things in (first, second)):
        yield "", (first, second)


@rule("things pair -> pair")
def lengthen_pair(first: Things, rest: tuple[Things, ...]) -> Results:
    """ "Mice, voles and shrews." """
    if is_about(as_condition(first), Name):
        yield "", (first, *rest)


@rule("things things -> things")
def lengthen_names(first: Things, rest: Things) -> Results:
    """ "Mice, voles or shrews." """
    if isinstance(as_condition(rest), Or) and is_about(And((*first.conditions, *rest.conditions)), Name):
        yield from (("list", either) for _, either in either_thing(first, rest))


@rule("things and_things -> things")
def taken_together(first: Things, second: Things) -> Results:
    """ "Cups and vases", but not "a cup and a vase"."""
    for _, either in () if first.article == second.article == "a" else either_thing(first, second):
        yield "", replace(either, conditions=(Together(either.conditions[0].parts),))


@rule("things or_things -> things")
def either_thing(first: Things, second: Things) -> Results:
    ranked = {isinstance(things.conditions[0], Extreme) for things in (first, second)}
    if not (first.quantity or second.quantity) and has_noun(first) and has_noun(second) and len(ranked) == 1:
        yield "", Things((_joined(Or, as_condition(first), as_condition(second)),), first.article)


@rule("pair condition -> statement", "pair claim -> statement")
def of_both(pair: tuple[Things, Things], condition: Condition) -> Results:
    yield "", And(tuple(things.having(condition) for things in pair))


@rule("claim or_claim -> claim")
@rule("condition or_condition -> condition", "statement or_statement -> statement", "relation or_relation -> relation")
def either(first: Any, second: Any) -> Results:
    yield "", _joined(Or, first, second)


@rule("condition and_condition -> condition", "statement and_statement -> statement", "claim and_claim -> claim")
def both(first: Any, second: Any) -> Results:
    if isinstance(first, Things) and isinstance(second, Things) and _shares_its_claim(first, second):
        return
    two_colors = is_about(first, Attribute) and isinstance(
        second, Attribute
    )  # a black and white thing has one of the two
    yield "", _joined(Or if two_colors else And, first, second)


def _shares_its_claim(first: Things, second: Things) -> bool:
    """In "a vase and a cup on the table" the vase is there too, and "the vase" alone states nothing."""
    placed = any(isinstance(condition, Join) for condition in second.conditions)
    said = placed or (first.article == "the" and len(second.conditions) > 1)
    return said and len(first.conditions) == 1 and not first.quantity


@rule("condition or_relation -> condition")
def or_otherwise_placed(link: Condition, relation: Relation | Or) -> Results:
    """ "On the table or under it." """
    if (
        isinstance(link, Join)
        and isinstance(relation, Relation)
        and "amid" not in (relation.predicate, link.relation.predicate)
    ):
        yield "", Or((link, Join(relation, link.anchors)))


@rule("things and_condition -> things")
def and_also(things: Things, condition: Condition) -> Results:
    return restrict(things, condition)


@rule("statement statement -> statement")
def enumerate_(first: Any, second: Any) -> Results:
    """ "A bed, a lamp and a rug"; "a bedroom with a desk"."""
    if isinstance(second, And | Or) or (isinstance(first, Room) and not isinstance(second, Room)):
        yield "", _joined(Or if isinstance(second, Or) else And, first, second)


@rule("things -> statement", "room -> statement")
def state(part: Things | Room) -> Results:
    if isinstance(part, Things) and not part.quantity and isinstance(part.conditions[0], Together):
        return
    if isinstance(part, Room) or part.quantity != Every(len(part.conditions)):  # "every cup" claims nothing yet
        yield "", part
