"""The forms that English words take."""

import re
from collections.abc import Iterator
from functools import lru_cache

from qa.language.words import table
from worlds.nouns import singular

_LEMMAS = {
    "does": "do",
    "'s": "'s",
    "an": "a",
    "as": "as",
    "left": "left",
    "ground": "ground",
    "leaves": "leaf",
    "people": "people",
}


@lru_cache(maxsize=8192)
def lemma(word: str) -> str:
    """Of a verb or a noun. "Larger" is not a form of "large", as "eaten" is of "eat"."""
    if word in _LEMMAS or word.endswith(("er", "est")) or word in ("more", "most", "less", "least", "worse", "worst"):
        return _LEMMAS.get(word, word)
    return table("lemma_lookup").get(word, word)


def verb_stem(word: str) -> str:
    return lemma(word) if word.endswith("s") else word


@lru_cache(maxsize=8192)
def singulars(word: str) -> frozenset[str]:
    """What a word would be the plural of."""
    if word.endswith("ss") or len(word) < 3:
        return frozenset()
    endings = {"s": "", "es": "", "ies": "y", "ves": "f", "ives": "ife"}
    found = {word.removesuffix(ending) + stem for ending, stem in endings.items() if word.endswith(ending)}
    irregular = not word.endswith(("s", "e")) or word.endswith("ice")
    return frozenset(found | ({singular(word)} if irregular else set())) - {word}


def is_past(word: str) -> bool:
    return lemma(word) != word and not word.endswith(("s", "ing"))


def noun_key(phrase: str) -> str:
    """The same for a name's singular and plural, however it is spaced."""
    return "".join(map(singular, phrase.split()))


def grades(adjective: str) -> Iterator[tuple[str, str]]:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", adjective).removesuffix("e")
    stem += stem[-1] * bool(re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]", adjective))
    yield "positive", adjective
    if len(re.findall(r"[aeiou]+", stem)) < 3:
        yield from (("comparative", f"{stem}er"), ("superlative", f"{stem}est"))
    yield from (("comparative", f"more {adjective}"), ("superlative", f"most {adjective}"))


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
