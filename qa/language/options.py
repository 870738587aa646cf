"""What the options of a multiple-choice question say."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from qa.language.entities import EntityLexicon
from qa.language.forms import Kind, Name
from qa.language.lexicon import Lexicon, Sentence, named_by, source_of
from qa.language.patterns import expansions
from qa.language.readings import ANYONE, Offer
from worlds.foodweb import MAX_ORGANISMS

_COMPARISONS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "=<": operator.le, "=:=": operator.eq}
NOBODY = ""
Members = Callable[[str], tuple[str, ...]]


def offers_of(
    options: Sequence[str],
    asks: str,
    lexicon: Lexicon,
    members: Members = lambda _: (),
    *,
    guessing: bool = False,
) -> list[Offer]:
    """`members` gives the entities of a kind. A guess at a question is no ground for "none of the above"."""
    offers = [_offer(option, asks, lexicon, members) for option in options]
    together = tuple(dict.fromkeys(part for offer in offers for part in offer.parts))
    changes = {"all": {"parts": together}, "none": {"kind": "empty"} if guessing else {}}
    return [replace(offer, **changes.get(offer.kind, {})) for offer in offers]  # type: ignore[arg-type]


def _offer(option: str, asks: str, lexicon: Lexicon, members: Members) -> Offer:
    plain = " ".join(lexicon.spelt_out(option))
    stock = _stock_phrases().get(plain, "")
    if asks == "whether" and stock in ("yes", "no"):
        return Offer(option, ((stock,),))
    if stock == "unsure":
        return Offer(option, kind="empty")
    if stock in ("none", "nothing", "all"):
        return Offer(option, ((0,),)) if asks == "count" and stock != "all" else Offer(option, kind=stock)
    if not isinstance(lexicon, EntityLexicon):
        return _named_offer(option, lexicon, members)
    sentence = _read(option, lexicon)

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
def _read(option: str, lexicon: EntityLexicon) -> Sentence:
    return lexicon.read(option, guessing=True)


@cache
def _stock_phrases() -> dict[str, Any]:
    return {phrase: key for key, pattern in reversed(source_of()["options"].items()) for phrase in expansions(pattern)}


def _named_offer(option: str, lexicon: Lexicon, members: Members) -> Offer:
    """In a picture, an option lists classes, values of attributes or numbers, or is the very words of an answer."""

    def meant(item: str) -> tuple[Any, ...]:
        if (name := lexicon.name_of(item)) is None:
            return ()
        phrase = lexicon.spelt_out(item)
        senses = (named_by(meaning) for at in range(2) for meaning in lexicon.entries.get(phrase[at:], ()))
        names = next((sense.names for sense in senses if sense), (name,))
        return (*names, *members(name), *[int(name) for _ in range(name.isdecimal())])

    parts = tuple(map(meant, re.split(r",|\band\b", option)))
    said = " ".join(lexicon.spelt_out(option))
    return Offer(option, parts) if all(parts) else Offer(option, ((said, said.replace(" ", "_")),), "opaque")
