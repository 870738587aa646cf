"""Singulars and plurals of names."""

import re
from functools import lru_cache

_IRREGULAR = {"person": "people", "mouse": "mice", "knife": "knives", "child": "children", "man": "men"}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()} | {
    "geese": "goose",
    "lice": "louse",
    "woodlice": "woodlouse",
    "fungi": "fungus",
    "cacti": "cactus",
    "octopi": "octopus",
    "bacteria": "bacterium",
    "bacterias": "bacterium",
    "oxen": "ox",
    "women": "woman",
}
_UNCOUNTED = {"furniture", "bedding", "seating", "storage", "equipment", "clothing", "people"}


def plural(noun: str) -> str:
    head, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        last = _IRREGULAR[last]
    elif re.search(r"(ss|us|x|ch|sh)$", last):
        last += "es"
    elif re.search(r"[^aeiou]y$", last):
        last = last[:-1] + "ies"
    elif last.endswith("lf"):
        last = last[:-1] + "ves"
    elif not last.endswith("s") and last not in _UNCOUNTED:
        last += "s"
    return head + space + last


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    """A stem that a noun shares with its plural. It need not be a word."""
    word = _SINGULARS.get(word, word)
    if len(word) < 4:
        return word
    word = re.sub(r"(?<![su])s$", "", word)
    for ending, stem in (("ie", "y"), ("ve", "f"), ("ae", "a"), ("e", "")):
        if word.endswith(ending) and len(word) > 3:
            return word.removesuffix(ending) + stem
    return word
