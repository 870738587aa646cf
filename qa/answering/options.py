"""What the options of a multiple-choice question say, and in which worlds each is right."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from qa.language.entities import EntityLexicon
from qa.language.forms import Kind, Name
from qa.language.lexicon import Sentence
from qa.language.patterns import expansions
from worlds.foodweb import MAX_ORGANISMS

_COMPARISONS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "=<": operator.le, "=:=": operator.eq}
ANYONE, NOBODY = "_", ""
Members = Callable[[str], tuple[str, ...]]


@dataclass(frozen=True)
class Offer:
    """An option is right where each of its parts has a value that is a solution."""

    text: str
    parts: tuple[tuple[Any, ...], ...] = ()
    kind: str = (
        "plain"  # or none, nothing, all, vague (it has unknown words), opaque (not understood), empty (it says nothing)
    )


def offers_of(
    options: Sequence[str],
    asks: str,
    lexicon: EntityLexicon,
    members: Members = lambda _: (),
    *,
    guessing: bool = False,
) -> list[Offer]:
    """`members` gives the entities of a kind. A guess at a question is no ground for "none of the above"."""
    offers = [_offer(option, asks, lexicon, members) for option in options]
    together = tuple(dict.fromkeys(part for offer in offers for part in offer.parts))
    changes = {"all": {"parts": together}, "none": {"kind": "empty"} if guessing else {}}
    return [replace(offer, **changes.get(offer.kind, {})) for offer in offers]  # type: ignore[arg-type]


def _offer(option: str, asks: str, lexicon: EntityLexicon, members: Members) -> Offer:
    plain, sentence = _read(option, lexicon)
    stock = next((key for key, pattern in lexicon.source["options"].items() if plain in expansions(pattern)), "")
    if asks == "whether" and stock in ("yes", "no"):
        return Offer(option, ((stock,),))
    if stock == "unsure":
        return Offer(option, kind="empty")
    if stock in ("none", "nothing", "all"):
        return Offer(option, ((0,),)) if asks == "count" and stock != "all" else Offer(option, kind=stock)

    def said(category: str) -> list[Any]:
        each = (next((m for m in mention.meanings if m.category == category), None) for mention in sentence.mentions)
        return [meaning.value for meaning in each if meaning]

    nouns = (node for things in said("things") for node in things.conditions)
    names: list[tuple[Any, ...]] = [noun.names for noun in nouns if isinstance(noun, Name) and noun.names]
    kinds = [kind.names for kind in said("condition") if isinstance(kind, Kind)]
    if len(names) > 1 and ("a",) in names and not re.search(r"\bA\b", option):  # the article, beside an organism A
        names.remove(("a",))
    if asks in ("what", "direction", "effect", "cause") and not names:
        name = sentence.unknown and lexicon.resembled(plain)
        names = [(name,)] if name else [members(kind) or (NOBODY,) for (kind,) in kinds]

    parts: list[tuple[Any, ...]]
    if asks in ("direction", "effect", "cause"):
        ways = [way for way in said("direction") if way != "affect"]
        ways = ways if len(ways) == len(names) else ways[:1] * max(len(names), 1) * (len(set(ways)) == 1)
        groups = names or [(ANYONE,)] * (asks == "direction")
        parts = [tuple((way, name) for name in group) for way, group in zip(ways, groups, strict=False)]
    elif asks == "what":
        parts = names
    elif (bounds := said("comparison")) and (numbers := said("number")):
        parts = [tuple(n for n in range(MAX_ORGANISMS + 1) if _COMPARISONS[bounds[0]](n, numbers[0]))]
    else:
        parts = [(number,) for number in said("number")] or [*kinds, *(names if asks == "choose" else ())]
        parts = parts[:1] if sentence.unknown else parts  # "a predator of smaller things"
    unheeded = {"not", "relation", "mutual", "arrow"} | ({"direction", "comparison"} if asks == "what" else set())
    if any(unheeded >= {m.category for m in mention.meanings} for mention in sentence.mentions if not mention.optional):
        parts = []
    return Offer(option, tuple(parts), "opaque" if not parts else "vague" if sentence.unknown else "plain")


@lru_cache(maxsize=256)
def _read(option: str, lexicon: EntityLexicon) -> tuple[str, Sentence]:
    return " ".join(lexicon.spelt_out(option)), lexicon.read(option, guessing=True)


def held(
    offers: Sequence[Offer], solutions: Mapping[Any, np.ndarray], count: int
) -> Iterator[tuple[Offer, tuple[Any, ...], np.ndarray]]:
    """Each option, its values, and the worlds in which it is right and no option that says more is."""

    def meant(part: tuple[Any, ...]) -> list[Any]:
        if isinstance(part[0], tuple) and part[0][1] == ANYONE:
            going = [value for value in solutions if value[0] == part[0][0]]
            return going * (2 * len(going) > len({name for _, name in solutions}))  # "they" are most of them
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
        by_default = ~anywhere(list(solutions.values())) if offer.kind == "nothing" else offer.kind == "none"
        yield offer, values, (holds | by_default) & ~anywhere(fuller)
