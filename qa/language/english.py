"""Says in a few words what a form refers to, for the reasons that answers give."""

from qa.language.forms import And, Anything, Color, Condition, Extreme, Kind, Link, Not, Or, Region, Room, Things

_RELATIONS = {
    "toLeftOf": "left of", "toRightOf": "right of", "over": "above", "restsOn": "on", "~restsOn": "supporting",
    "inside": "in", "~inside": "around", "inFrontOf": "in front of", "near": "near", "~near": "near", "amid": "between",
    "largerThan": "larger than", "~largerThan": "smaller than", "tallerThan": "taller than",
    "~tallerThan": "shorter than", "widerThan": "wider than", "~widerThan": "narrower than",
    "sameColor": "of the same colour as", "~toLeftOf": "right of", "~toRightOf": "left of", "~over": "under",
    "~under": "above", "~inFrontOf": "behind", "~behind": "in front of", "~above": "below", "~below": "above",
    "farFrom": "far from",
}  # fmt: skip


def described(things: Things) -> str:
    """Such as "red chair near the table", with no article."""
    return _all(things.conditions)


def _all(conditions: tuple[Condition, ...]) -> str:
    ordered = sorted(conditions, key=lambda condition: not isinstance(condition, Color))
    has_noun = any(isinstance(condition, Kind) for condition in conditions)
    return " ".join(_one(c) for c in ordered if not (has_noun and isinstance(c, Anything)))


def _one(condition: Condition) -> str:
    match condition:
        case Anything():
            return "object"
        case Kind(names) | Color(names):
            return names[0].replace("_", " ")
        case Room(names):
            return f"in a {names[0].replace('_', ' ')}"
        case Region(_, label):
            return f"at the {label}"
        case Link(relation, anchors):
            words = _RELATIONS.get(relation.name, relation.predicate)
            return f"{words} {' and '.join(f'{_article(anchor)} {described(anchor)}' for anchor in anchors)}"
        case Extreme(_, _, among):
            return _all(among)
        case Not(part):
            return f"that is not {_one(part)}"
        case And(parts):
            return _all(parts)
        case Or(parts):
            return " or ".join(map(_one, parts))


def _article(things: Things) -> str:
    return "so many of the" if things.quantity else "any" if things.article == "a" else "the"
