"""Makes a food web of the links that a table states."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from worlds.errors import InputError
from worlds.foodweb import MAX_ARROWS, MAX_ORGANISMS, FoodWeb, Link, organism_name
from worlds.nouns import singulars

NOBODY = {"none", "nothing", "nobody", "no one", "no predators", "n/a", "na", "nan", "null", "-", "--", "–", "—", "?"}
YES = ("yes", "y", "true", "t", "present", "observed", "seen", "x", "+", "✓", "✔")
NO = ("no", "n", "false", "f", "absent", "not observed", "not seen", "never", "✗")
TRUTHS = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
_NUMBER = re.compile(r"((?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)")


class StatedLink(NamedTuple):
    """With a probability of 0, or with nobody at one end, it only says that its organisms are in the web."""

    place: str
    eater: str
    eaten: str
    probability: float


def number(cell: str) -> float | None:
    """Of 0.6, 0,6 or 60%, or of a yes or no."""
    text = unicodedata.normalize("NFKC", cell).strip().casefold()
    if match := _NUMBER.fullmatch(text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return TRUTHS.get(text)


def probability(cell: str, place: str) -> float:
    if (value := number(cell.strip() or "1")) is None or value > 1:
        raise InputError(f"{place}: “{cell}” is not a probability from 0 to 1.")
    return value


def positional(place: str, cells: Sequence[Any]) -> StatedLink:
    eater, eaten, chance, *more = (*map(str, cells), "", "", "")
    if not (organism_name(eater) and organism_name(eaten)) or any(more):
        given = sum(bool(str(cell).strip()) for cell in cells)
        raise InputError(
            f"{place} has {given} {'cell' if given == 1 else 'cells'}: "
            "with no header, expected an eater, what it eats, and perhaps a probability."
        )
    return StatedLink(place, eater, eaten, probability(chance, place))


def web_from_rows(rows: Iterable[tuple[str, Sequence[Any]]], image: str = "web", name: str = "The list") -> FoodWeb:
    """Each row comes with where it stands, and is an eater, what it eats, and perhaps a probability."""
    return web_from_links((positional(*row) for row in rows), image, name)


def web_from_links(stated: Iterable[StatedLink], image: str, name: str) -> FoodWeb:
    """A link may be repeated, but not with another probability. A plural is the same organism as its singular."""
    places: dict[tuple[str, str, float], str] = {}
    for place, eater, eaten, chance in stated:
        places.setdefault((organism_name(eater), organism_name(eaten), chance), place)
        if len(places) > 2 * MAX_ARROWS:
            break
    written = dict.fromkeys(each for link in places for each in link[:2] if each not in NOBODY)
    meant = {each: _singular_among(each, written) for each in written}
    links: dict[tuple[str, str], float] = {}
    for (eater, eaten, chance), place in places.items():
        if eater in meant and eaten in meant and links.setdefault((meant[eater], meant[eaten]), chance) != chance:
            raise InputError(f"{place}: “{eater} eats {eaten}” was given before, with another probability.")
    arrows = [[Link(eater=eater, eaten=eaten, probability=p)] for (eater, eaten), p in links.items() if p]
    organisms = [{"id": each} for each in dict.fromkeys(meant.values())]
    if len(arrows) > MAX_ARROWS or len(places) > 2 * MAX_ARROWS:
        raise InputError(f"{name} has more than {MAX_ARROWS:,} links.")
    if len(organisms) > MAX_ORGANISMS:
        raise InputError(f"{name} has {len(organisms):,} organisms; the limit is {MAX_ORGANISMS}.")
    if not links:
        raise InputError(f"{name} says nothing of who eats whom.")
    return FoodWeb.from_dict({"image": image, "organisms": organisms, "arrows": arrows})


def _singular_among(name: str, names: dict[str, None]) -> str:
    return min(singulars(name) & names.keys(), default=name)
