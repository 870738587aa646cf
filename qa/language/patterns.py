"""A small notation for sets of phrases: (a|b) is a choice, and [a|b] an optional one."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random

_INNERMOST = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_PIECES = re.compile(r"[()\[\]|]|[^()\[\]|]+")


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
