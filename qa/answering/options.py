"""What the options of a multiple-choice question say, and in which worlds each is right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from qa.language.entities import EntityLexicon
from qa.language.forms import Kind, Name, walk
from qa.language.patterns import expansions

ANYONE = "_"


@dataclass(frozen=True)
class Offer:
    """An option is right where each of its parts has a value that is a solution."""

    text: str
    parts: tuple[tuple[Any, ...], ...] = ()
    kind: str = "plain"  # or none, all, vague (it has unknown words), empty


def offers_of(options: Sequence[str], asks: str, lexicon: EntityLexicon) -> list[Offer]:
    offers = [_offer(option, asks, lexicon) for option in options]
    together = tuple(dict.fromkeys(part for offer in offers for part in offer.parts))
    return [replace(offer, parts=together) if offer.kind == "all" else offer for offer in offers]


@lru_cache(maxsize=256)
def _offer(option: str, asks: str, lexicon: EntityLexicon) -> Offer:
    plain = " ".join(lexicon.spelt_out(option))
    stock = next((key for key, p in lexicon.source["options"].items() if plain in expansions(p)), "")
    if asks == "whether" and stock in ("yes", "no"):
        return Offer(option, ((stock,),))
    if stock in ("none", "all"):
        return Offer(option, ((0,),)) if asks == "count" and stock == "none" else Offer(option, kind=stock)
    sentence = lexicon.read(option, guessing=True)

    def said(category: str) -> list[Any]:
        each = (next((m for m in mention.meanings if m.category == category), None) for mention in sentence.mentions)
        return [meaning.value for meaning in each if meaning]

    def nouns(kind: type[Name] | type[Kind]) -> list[tuple[Any, ...]]:
        each = (
            [n.names for m in mention.meanings for n in walk(m.value) if isinstance(n, kind)]
            for mention in sentence.mentions
        )
        return [found[0] for found in each if found and found[0]]

    names = nouns(Name)
    if len(names) > 1 and ("a",) in names:  # the article, in a web that has an organism A
        names.remove(("a",))
    if asks in ("direction", "effect", "cause"):
        ways = [way for way in said("direction") if way != "affect"]
        ways = ways if len(ways) == len(names) else ways[:1] * max(len(names), 1)
        groups = names or [(ANYONE,)] * (asks == "direction")
        parts = [tuple((way, name) for name in group) for way, group in zip(ways, groups, strict=False)]
    elif asks == "what":
        parts = names
    else:
        parts = [(number,) for number in said("number")] or [*nouns(Kind), *(names if asks == "choose" else ())]
    if any(mention.meanings[0].category == "not" for mention in sentence.mentions):
        parts = []
    return Offer(option, tuple(parts), "empty" if not parts else "vague" if sentence.unknown else "plain")


def held(
    offers: Sequence[Offer], solutions: Mapping[Any, np.ndarray], count: int
) -> Iterator[tuple[Offer, tuple[Any, ...], np.ndarray]]:
    """Each option, its values, and the worlds in which it is right and no option that says more is."""

    def meant(part: tuple[Any, ...]) -> list[Any]:
        if isinstance(part[0], tuple) and part[0][1] == ANYONE:
            return [value for value in solutions if value[0] == part[0][0]]
        return [value for value in part if value in solutions]

    def anywhere(masks: list[np.ndarray]) -> np.ndarray:
        return np.any([np.zeros(count, bool), *masks], axis=0)

    right = [
        np.all([np.full(count, bool(o.parts)), *(anywhere([solutions[v] for v in meant(p)]) for p in o.parts)], axis=0)
        for o in offers
    ]
    for offer, holds in zip(offers, right, strict=True):
        fuller = [other for o, other in zip(offers, right, strict=True) if set(o.parts) > set(offer.parts)]
        values = tuple(value for part in offer.parts for value in (meant(part) or part)[:1])
        yield offer, values, (holds | (offer.kind == "none")) & ~anywhere(fuller)
