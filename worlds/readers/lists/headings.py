"""What a table's headings and verbs mean. The words are in `headings.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _listed(key: str) -> set[str]:
    return set(re.split(r",\s+", _WORDS[key]))


def _meanings(section: str) -> dict[str, str]:
    return {phrase: meaning for meaning, phrases in _WORDS[section].items() for phrase in re.split(r",\s+", phrases)}


FILLERS, HEADER_WORDS, MEASURES = map(_listed, ("fillers", "header_words", "measures"))
BASAL, TOTALS = map(_listed, ("basal", "totals"))
_COLUMNS, _LEVELS, _VERBS = map(_meanings, ("columns", "levels", "verbs"))
_ORGANISM = {"organism", "species", "animal", "name", "taxon", "taxa", "sp"}
# Where several columns name the same organism, the first of these is used. The first two are GloBI's and GATEWAy's.
_NAMINGS = ("taxon name", "taxonomy", "", "common", "scientific", "latin", "code", "id")


def words(text: str) -> list[str]:
    """Of "Prey 2 (main)", "con.taxonomy" or "preysOn", without numbers and brackets."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub(r"\(.*\)", "", text))
    return re.findall(r"[^\W\d_]+", re.sub(r"\d(st|nd|rd|th)\b", "", spaced.casefold()))


@lru_cache(maxsize=1024)
def verb(cell: str) -> str | None:
    """ "eats", "eaten_by", or "unrelated" for an interaction that is no feeding."""
    return _VERBS.get(" ".join(word for word in words(cell) if word not in ("is", "are", "gets", "a", "the")))


@dataclass(frozen=True)
class Heading:
    at: int
    text: str
    phrase: str  # without fillers
    role: str | None  # a key of the file's `columns`, or "organism"
    level: int | None  # in a food chain
    naming: int

    @classmethod
    def read(cls, at: int, text: str) -> Self:
        every = words(text)
        phrase = " ".join(word for word in every if word not in FILLERS)
        phrase = phrase if phrase in _COLUMNS else phrase.removesuffix("s")
        role, level = _COLUMNS.get(phrase), int(_LEVELS[phrase]) if phrase in _LEVELS else None
        if level is not None:
            role = "eater" if level else "eaten"
        elif phrase == "eats" and every[-2:] == ["eats", "it"]:
            role = "eater"
        elif not phrase and _ORGANISM & {*every, *(word.removesuffix("s") for word in every)}:
            role = "organism"
        written = f" {' '.join(every)} "
        named = [rank for rank, naming in enumerate(_NAMINGS) if naming and f" {naming} " in written]
        return cls(at, text, phrase, role, level, max(named, default=_NAMINGS.index("")))

    @property
    def of_taxa(self) -> bool:
        """Each cell is one taxon of a database, even "grasses and sedges"."""
        return self.naming < _NAMINGS.index("")
