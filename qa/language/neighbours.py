"""What the nouns beyond the lexicon have to do with the classes that we can see, by a sentence embedding."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from worlds.nouns import plural, singular
from worlds.weights import load_notes, load_weights

TABLE = Path(__file__).with_name("neighbours.safetensors")


class _Table(NamedTuple):
    synonyms: dict[str, str]
    nearest: dict[str, list[str]]


@cache
def _table() -> _Table:
    notes, rows = load_notes(TABLE), load_weights(TABLE)["nearest"].astype(int).tolist()
    nearest = {
        word: [notes["classes"][at] for at in row] for word, row in zip(notes["words"].split(), rows, strict=True)
    }
    return _Table(notes["synonyms"], nearest)


def synonym(word: str) -> str | None:
    """The class that a noun is another word for, in the same number."""
    synonyms = _table().synonyms
    if word not in synonyms and (name := synonyms.get(singular(word))):
        return plural(name)
    return synonyms.get(word)


def nearest(word: str) -> list[str]:
    """The classes that are closest in meaning. They are only related, and must never be taken for it."""
    return _table().nearest.get(word) or _table().nearest.get(singular(word), [])
