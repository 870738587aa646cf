"""Singulars and plurals of names."""

import re
from functools import lru_cache

from pluralizer import Pluralizer

_ENGLISH = Pluralizer()
for _mass_noun in ("furniture", "bedding", "seating", "storage"):
    _ENGLISH.add_uncountable_rule(_mass_noun)
for _regular in ("ottoman", "caiman", "caribou", "i", "ibis", "mantis", "lens"):  # it takes these for irregular
    _ENGLISH.add_irregular_rule(_regular, _regular + ("es" if _regular.endswith("s") else "s"))
_ENGLISH.add_irregular_rule("woodlouse", "woodlice")
_ENGLISH.add_singular_rule(re.compile("^octopi$"), "octopus")


@lru_cache(maxsize=8192)
def plural(noun: str) -> str:
    head, space, last = noun.rpartition(" ")
    return head + space + _ENGLISH.plural(last)


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    """A stem that a noun shares with its plurals, even with "deers" and "bacterias". It need not be a word."""
    if len(word) < 4 and word != "men":
        return word
    stem = _ENGLISH.singular(_ENGLISH.singular(word))
    return re.sub(r"(?<=...)e$", "", re.sub(r"(?<=..)ie$", "y", stem))  # "-es" does not say which "e" is the noun's


def singulars(noun: str) -> set[str]:
    """The names that this one may be a plural of."""
    head, space, last = noun.rpartition(" ")
    regular = re.findall(r"^(.{2,})s$", last) + re.findall(r"^(.+(?:[sxzo]|[cs]h))es$", last)
    return {head + space + one for one in (_ENGLISH.singular(last), *regular) if len(last) > 2} - {noun}
