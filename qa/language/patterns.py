"""A small notation for sets of phrases: (a|b) is a choice, and [a|b] an optional one."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from random import Random

_INNERMOST = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_PIECES = re.compile(r"[()\[\]|]|[^()\[\]|]+")
_IRREGULAR = {"person": "people", "mouse": "mice", "knife": "knives", "child": "children", "man": "men"}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()} | {
    "geese": "goose", "lice": "louse", "woodlice": "woodlouse", "fungi": "fungus", "cacti": "cactus",
    "octopi": "octopus", "bacteria": "bacterium", "oxen": "ox", "women": "woman",
}  # fmt: skip
_UNCOUNTED = {"furniture", "bedding", "seating", "storage", "equipment", "clothing", "people"}


@cache
def expansions(pattern: str) -> tuple[str, ...]:
    """Every phrase that a pattern stands for."""
    return tuple(dict.fromkeys(" ".join(phrase.split()) for phrase in _choice(iter(_PIECES.findall(pattern)))))


def _choice(pieces: Iterator[str]) -> list[str]:
    alternatives: list[list[list[str]]] = [[]]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(_choice(pieces) + [""] * (piece == "[") if piece in "([" else [piece])
    return ["".join(parts) for sequence in alternatives for parts in product(*sequence)]


def sample(pattern: str, random: Random) -> str:
    """One phrase of a pattern, without listing them all."""

    def choose(match: re.Match[str]) -> str:
        left_out = match[2] is not None and random.random() < 0.5
        return "" if left_out else random.choice(match[0][1:-1].split("|"))

    pattern = f"({pattern})"
    while _INNERMOST.search(pattern):
        pattern = _INNERMOST.sub(choose, pattern)
    return " ".join(pattern.split())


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
