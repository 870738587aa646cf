"""Says logical forms in plain English, for reasons and explanations."""

import re

from qa.language.forms import (
    NONE,
    Affected,
    And,
    Anything,
    Attribute,
    Causes,
    Change,
    Choose,
    Condition,
    Count,
    Effects,
    Every,
    Extreme,
    Identify,
    Join,
    Kind,
    Locate,
    Name,
    Not,
    Or,
    Outnumber,
    Quantity,
    Question,
    Region,
    Relate,
    Room,
    Statement,
    Things,
    Whether,
    Which,
    WhichRoom,
    is_about,
)

_RELATIONS = {
    "toLeftOf": "left of",
    "toRightOf": "right of",
    "over": "above",
    "restsOn": "on",
    "~restsOn": "supporting",
    "inside": "in",
    "~inside": "around",
    "inFrontOf": "in front of",
    "near": "near",
    "~near": "near",
    "amid": "between",
    "largerThan": "larger than",
    "~largerThan": "smaller than",
    "tallerThan": "taller than",
    "~tallerThan": "shorter than",
    "widerThan": "wider than",
    "~widerThan": "narrower than",
    "sameColor": "of the same colour as",
    "~toLeftOf": "right of",
    "~toRightOf": "left of",
    "~over": "under",
    "~under": "above",
    "~inFrontOf": "behind",
    "~behind": "in front of",
    "~above": "below",
    "~below": "above",
    "farFrom": "far from",
    "under": "under",
    "above": "above",
    "below": "below",
    "behind": "behind",
    "~farFrom": "far from",
    "~sameColor": "of the same colour as",
    "eats": "eating",
    "~eats": "eaten by",
    "energy_from": "with energy from",
    "lives_off": "living wholly off",
    "matter_from": "with matter from",
    "~matter_from": "whose matter reaches",
    "competes": "competing with",
    "~competes": "competing with",
    "same_level": "on the level of",
    "~same_level": "on the level of",
    "more_prey": "with more prey than",
    "~more_prey": "with fewer prey than",
    "more_predators": "with more predators than",
    "~more_predators": "with fewer predators than",
}
_SUPERLATIVES = {
    "size": ("largest", "smallest"),
    "height": ("tallest", "shortest"),
    "width": ("widest", "narrowest"),
    "depth": ("farthest", "nearest"),
    "rightness": ("rightmost", "leftmost"),
    "elevation": ("highest", "lowest"),
    "distance": ("farthest", "nearest"),
    "chain_height": ("highest", "lowest"),
}
_BOUNDS = {">": "more than", "<": "fewer than", ">=": "at least", "=<": "at most", "=:=": "exactly"}
_ATTRIBUTES = {"color": "colour", "has_role": "role"}


def paraphrased(question: Question) -> str:
    match question:
        case Identify("class", things) | Which(things):
            return f"Name the {described(things)}."
        case Identify(attribute, things):
            return f"Give the {_ATTRIBUTES.get(attribute) or _spaced(attribute)} of {_phrase(things, 'the')}."
        case Relate(first, second):
            return f"Say what {_phrase(first, 'the')} is to {_phrase(second, 'the')}."
        case Count(things):
            return f"Count each {described(things)}."
        case Locate(things):
            return f"Say where to find {_phrase(things, 'the')}."
        case Whether(statement):
            return f"Say whether {_stated(statement)}."
        case Choose(alternatives):
            return f"Say which holds: {'; or '.join(_stated(claim) for _, claim in alternatives)}."
        case Effects(by, things, directly):
            subject = _phrase(things, "the") if things else "each other organism"
            return f"Say which way {subject} goes {'directly ' * directly}after {_change(by)}."
        case Causes(of, directly):
            return f"Name the changes that {'directly ' * directly}cause {_change(of)}."
        case WhichRoom():
            return "Name the type of room."


def described(things: Things) -> str:
    """Such as "red chair near the table", with no article."""
    return _all(things.conditions)


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def _stated(statement: Statement) -> str:
    match statement:
        case Things(conditions, _, Every(scope)):
            return f"every {_all(conditions[:scope])} is {' and '.join(map(_one, conditions[scope:]))}"
        case Things((Name() as name, *rest), _, None) if rest:
            return f"the {_one(name)} is {' and '.join(map(_predicated, rest))}"
        case Things():
            return f"there is {_phrase(statement, 'a')}"
        case Room():
            return f"this is {_one(statement).removeprefix('in ')}"
        case Outnumber(comparison, first, second):
            return f"the count of {described(first)} is {_BOUNDS[comparison]} that of {described(second)}"
        case Not(part):
            return f"it is false that {_stated(part)}"
        case And(parts) | Or(parts):
            return f" {type(statement).__name__.lower()} ".join(map(_stated, parts))


def _change(change: Change) -> str:
    kind = {"increase": "an increase", "decrease": "a decrease", "affect": "a change"}.get(
        str(change.direction), "no change"
    )
    return f"{kind} in {_phrase(change.things, 'the')}"


def _all(conditions: tuple[Condition, ...]) -> str:
    flat = [part for c in conditions for part in (c.parts if isinstance(c, And) else (c,))]
    nouns = [c for c in flat if isinstance(c, Extreme) or (is_about(c, (Kind, Name)) and not isinstance(c, Not))]
    colors = [c for c in flat if is_about(c, Attribute) and not isinstance(c, Not)]
    others = [c for c in flat if c not in (*nouns, *colors) and not isinstance(c, Anything)]
    also = [f"that is {' and '.join(map(_predicated, nouns[1:]))}"] if nouns[1:] else []
    if len(flat) > 1 and (ranked := next((c for c in flat if isinstance(c, Extreme)), None)):
        rest = [_predicated(c) for c in flat if c is not ranked and not isinstance(c, Anything)]
        return _one(ranked) + f" of all, provided that it is {' and '.join(rest)}" * bool(rest)
    head = [*map(_one, colors), _one(nouns[0]) if nouns else "thing"]
    return " ".join([*head, " and ".join([*also, *map(_one, others)])]).strip()


def _predicated(condition: Condition) -> str:
    """As it follows "is"."""
    return _one(condition).removeprefix("that is ")


def _one(condition: Condition) -> str:
    match condition:
        case Anything():
            return "thing"
        case Kind(names) | Attribute(names):
            return names[0].replace("_", " ")
        case Name(names):
            return " or ".join(names) or "unknown thing"
        case Room(names):
            return f"in a {names[0].replace('_', ' ')}"
        case Region(predicate, label):
            return f"that counts as “{_spaced(label)}”" if label == predicate else f"at the {label}"
        case Join(relation, anchors):
            plain = _spaced(relation.predicate)
            words = _RELATIONS.get(relation.name, f"{'reversely ' * relation.swapped}related by “{plain}” to")
            others = (_phrase(anchor, "any" if anchor.article == "a" else "the") for anchor in anchors)
            return f"{words} {' and '.join(others)}"
        case Extreme(direction, measure, among, anchors):
            if measure not in _SUPERLATIVES:
                return f"{_all(among)} with the {direction} {_spaced(measure)}"
            starts = "".join(f" from {_phrase(anchor, 'the')}" for anchor in anchors)
            return f"{_SUPERLATIVES[measure][direction == 'least']} {_all(among)}{starts}"
        case Affected(direction, by, directly):
            state = {"increase": "increasing", "decrease": "decreasing", "affect": "changing"}.get(direction, direction)
            return f"{state} {'directly ' * directly}after {_change(by)}"
        case Not(part):
            return f"that is not {_predicated(part)}"
        case And(parts):
            return (
                _all(parts) if any(isinstance(part, Kind | Name) for part in parts) else " and ".join(map(_one, parts))
            )
        case Or(parts):
            return " or ".join(map(_one, parts))


def _phrase(things: Things, article: str) -> str:
    if things.quantity == NONE:
        article = "no"
    elif isinstance(things.quantity, Quantity):
        article = f"{_BOUNDS[things.quantity.comparison]} {things.quantity.number} of:"
    elif things.quantity:
        article = "every"
    noun = described(things)
    return f"{'an' if article == 'a' and noun[0] in 'aeiou' else article} {noun}"
