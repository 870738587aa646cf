"""What the options of a multiple-choice question say."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from qa.language.forms import Kind, Name, Room, Things, Value
from qa.language.lexicon import Lexicon
from qa.language.patterns import expansions
from qa.language.readings import ANYONE, Offer
from qa.language.seeds import PASSED, Meaning
from qa.language.sentence import Sentence, names_in, read
from worlds.foodweb import MAX_ORGANISMS

_COMPARISONS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "=<": operator.le, "=:=": operator.eq}
_OF_CHANGES = ("direction", "effect", "cause")
NOBODY = ""
type Members = Callable[[str], tuple[str, ...]]


def offers_of(
    options: Sequence[str], asks: str, lexicon: Lexicon, members: Members = lambda _: (), *, guessing: bool = False
) -> list[Offer]:
    """`members` gives the entities of a kind. A guess at a question is no ground for "none of the above"."""
    offers = [_offer(option, asks, lexicon, members) for option in options]
    together = tuple(dict.fromkeys(part for offer in offers for part in offer.parts))
    changes: dict[str, dict[str, Any]] = {"all": {"parts": together}, "none": {"kind": "empty"} if guessing else {}}
    return [replace(offer, **changes.get(offer.kind, {})) for offer in offers]


def names_of(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The classes, values or number that a phrase names, and nothing more."""
    said = [meanings for meanings in _read(text, lexicon).meanings() if not _is_optional(meanings)]
    if len(said) != 1 or _read(text, lexicon).unknown:
        return ()
    for meaning in sorted(said[0], key=lambda meaning: meaning.category != "number"):
        if meaning.category == "number":
            return (str(meaning.value),)
        if isinstance(noun := _noun(meaning), Kind | Value | Room | Name):
            return noun.names
    return ()


@lru_cache(maxsize=256)
def _read(option: str, lexicon: Lexicon) -> Sentence:
    return read(option, lexicon)


@lru_cache(maxsize=16)
def _stock_phrases(lexicon: Lexicon) -> dict[str, Any]:
    return {
        phrase: key for key, pattern in reversed(lexicon.source["options"].items()) for phrase in expansions(pattern)
    }


def _noun(meaning: Meaning) -> Any:
    return meaning.value.conditions[0] if isinstance(meaning.value, Things) else meaning.value


def _is_optional(meanings: list[Meaning]) -> bool:
    return any(meaning.category in PASSED for meaning in meanings)


def _offer(option: str, asks: str, lexicon: Lexicon, members: Members) -> Offer:
    stock = _stock_phrases(lexicon).get(lexicon.spelt_out(option), "")
    if asks == "whether" and stock in ("yes", "no"):
        return Offer(option, ((stock,),))
    if stock == "unsure":
        return Offer(option, kind="empty")
    if stock in ("none", "nothing", "all"):
        return Offer(option, ((0,),)) if asks == "count" and stock != "all" else Offer(option, kind=stock)
    return _of_entities(option, asks, lexicon, members) if lexicon.named else _of_a_picture(option, lexicon, members)


def _of_entities(option: str, asks: str, lexicon: Lexicon, members: Members) -> Offer:
    sentence = _read(option, lexicon)
    phrases = sentence.meanings()

    def said(category: str, form: type = object) -> list[Any]:
        each = ([_noun(m) for m in found if m.category == category and isinstance(_noun(m), form)] for found in phrases)
        return [values[0] for values in each if values]

    names: list[tuple[Any, ...]] = [name.names for name in said("things", Name) if name.names]
    kinds = [kind.names for kind in (*said("things", Kind), *said("condition", Kind))]
    if len(names) > 1 and ("a",) in names and not re.search(r"\bA\b", option):  # the article, beside an organism A
        names.remove(("a",))
    if asks in ("what", *_OF_CHANGES) and not names:
        name = sentence.unknown and names_in(lexicon).resembled(lexicon.spelt_out(option))
        names = [(name,)] if name else [members(kind[0]) or (NOBODY,) for kind in kinds]

    parts: list[tuple[Any, ...]]
    if asks in _OF_CHANGES:
        ways = [way for way in said("direction") if way != "affect" and way in lexicon.directions]
        ways = ways if len(ways) == len(names) else ways[:1] * max(len(names), 1) * (len(set(ways)) == 1)
        groups = names or [(ANYONE,)] * (asks == "direction")
        parts = [tuple((way, name) for name in group) for way, group in zip(ways, groups, strict=False)]
    elif asks in ("what", "whether"):
        parts = names * (asks == "what")
    elif (bounds := said("comparison")) and (numbers := said("number")):
        parts = [tuple(n for n in range(MAX_ORGANISMS + 1) if _COMPARISONS[bounds[0]](n, numbers[0]))]
    else:
        numbers = said("number") or said("ordinal")
        parts = [*kinds, *(names if asks == "choose" else ())] or [(number,) for number in numbers]
        parts = parts[:1] if sentence.unknown else parts  # "a predator of smaller things"
    unheeded = {"not", "except", "relation", "degree"} | ({"direction", "comparison"} if asks == "what" else set())
    if any(unheeded >= {meaning.category for meaning in found} for found in phrases):
        parts = []
    return Offer(option, tuple(parts), "opaque" if not parts else "vague" if sentence.unknown else "plain")


def _of_a_picture(option: str, lexicon: Lexicon, members: Members) -> Offer:
    """It lists classes, values of attributes or numbers, or is the very words of an answer."""

    def meant(item: str) -> tuple[Any, ...]:
        names = names_of(item, lexicon)
        return (*names, *members(names[0]), *(int(name) for name in names if name.isdecimal())) if names else ()

    parts, said = tuple(map(meant, re.split(r",|\band\b", option))), lexicon.spelt_out(option)
    return Offer(option, parts) if all(parts) else Offer(option, ((said, said.replace(" ", "_")),), "opaque")
