"""Which words name living things."""

import re
from functools import cache
from pathlib import Path

from worlds.nouns import singular

TABLE = Path(__file__).parents[3] / "prolog" / "domains" / "foodwebs" / "wordnet.tsv"


@cache
def _stems() -> frozenset[str]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines() if not line.startswith("#"))
    return frozenset(singular(name) for name, _ in rows)


def is_species(name: str) -> bool:
    """Whether it ends in the name of a plant, an animal or a microbe."""
    words = re.findall(r"[^\W\d]+", name.casefold())
    return any(singular(" ".join(words[start:])) in _stems() for start in range(len(words)))
