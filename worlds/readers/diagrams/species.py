"""Which words name living things."""

import re
from functools import cache
from pathlib import Path

from worlds.nouns import singular

TABLE = Path(__file__).parents[3] / "prolog" / "domains" / "foodwebs" / "wordnet.tsv"
BROAD = ("plant", "plankton", "phytoplankton", "zooplankton")  # which the table lacks
_RANK = r"(primary|secondary|tertiary|quaternary|quarternary|final|top|apex|first|second|third|fourth|1st|2nd|3rd|4th)"
_ROLE = r"(producer|consumer|decomposer|predator|herbivore|carnivore|omnivore|autotroph|heterotroph|trophic|level)s?"
CAPTION = re.compile(rf"(\b({_RANK}|{_ROLE})\b[\W\d]*)+", re.IGNORECASE)  # a place in the web, not a name


@cache
def _stems() -> frozenset[str]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines() if not line.startswith("#"))
    return frozenset(map(singular, (*BROAD, *(name for name, _ in rows))))


def is_caption(text: str) -> bool:
    return bool(CAPTION.fullmatch(text.strip("() ")))


def is_species(name: str) -> bool:
    """Whether it ends in the name of a plant, an animal or a microbe."""
    words = re.findall(r"[^\W\d]+", name.casefold())
    return any(singular(" ".join(words[start:])) in _stems() for start in range(len(words)))
