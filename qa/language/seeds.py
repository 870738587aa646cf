"""The seed words of a domain: what its lexicon files say that phrases can mean."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from qa.language.forms import (
    IT,
    OPEN,
    Anything,
    Degree,
    Join,
    Kind,
    Property,
    Quantity,
    Relation,
    Things,
)
from qa.language.morphology import grades
from qa.language.patterns import expansions
from worlds.errors import InputError

Phrase = tuple[str, ...]
Source = dict[str, Any]


class Meaning(NamedTuple):
    category: str  # of the grammar; or "filler" or "cue", which are passed over
    value: Any = None
    name: str = ""  # in features
    cost: float = 0.0  # before any training


FILLER = Meaning("filler")
PASSED = ("filler", "cue")
Entries = Iterable[tuple[str, Meaning]]


@dataclass
class Trie:
    """Phrases, a word at a time. Those under `ahead` need a certain word to come next."""

    following: dict[str, Trie] = field(default_factory=dict)
    meanings: list[Meaning] = field(default_factory=list)
    ahead: dict[str, list[Meaning]] = field(default_factory=dict)

    @classmethod
    def of(cls, entries: Entries) -> Trie:
        root = cls()
        for phrase, meaning in entries:
            said, _, next_word = phrase.partition(" > ")
            node = root
            for word in said.split():
                node = node.following.get(word) or node.following.setdefault(word, cls())
            found = node.ahead.setdefault(next_word, []) if next_word else node.meanings
            found += [meaning] * (node is not root and not any(meaning[:3] == other[:3] for other in found))
        return root


def relation(key: str, sort: Any = "verb") -> Relation:
    """From "predicate label". A ~ swaps the arguments, and /3 gives it three."""
    head, _, label = key.partition(" ")
    predicate, _, arity = head.lstrip("~").partition("/")
    return Relation(predicate, head.startswith("~"), int(arity or 2), sort, label=label.replace("_", " "))


def noun(kind: Kind, cost: float = 0.0) -> Meaning:
    return Meaning("things", Things((kind,)), kind.names[0], cost)


def relational_noun(link: Relation, cost: float = 0.0) -> Meaning:
    return Meaning("things", Things((Join(link, (OPEN,)),)), f"{link.name} of", cost)


def attribute_noun(name: str, sort: Any = "attribute", *, stored: bool = False) -> Meaning:
    return relational_noun(Relation(name, 1, sort=sort, stored=stored))


def _degree(key: str, grade: Any, word: str = "") -> Meaning:
    direction, _, measure = key.partition(" ")
    if direction not in ("most", "least"):
        raise ValueError(f"“{key}” should be most or least, and a predicate")
    scale = relation(measure, "measure")
    join = Join(replace(scale, arity=2), (OPEN,) * (scale.arity - 2)) if measure else None
    return Meaning("degree", Degree(direction, join, grade=grade, word=word), key)  # type: ignore[arg-type]


def _pronoun(key: str) -> Meaning:
    predicate, _, asked = key.partition(" ")
    return Meaning("things", IT if key == "it" else Things((Anything(predicate),), asked=asked), key)  # type: ignore[arg-type]


def _link(key: str, sort: str) -> Meaning:
    return Meaning("relation", found := relation(key, sort), found.name)


_SECTIONS: dict[str, Any] = {
    "sorts": lambda key: noun(Kind((key,), sort=key), 1.0),
    "idioms": lambda key: noun(Kind((key,)), 0.1),
    "qualities": lambda key: Meaning("condition", Kind((key,)), key),
    "regions": lambda key: Meaning("condition", Property(key.split()[0], key.split()[-1]), key.split()[0]),
    "relations": lambda key: _link(key, "preposition"),
    "verbs": lambda key: _link(key, "verb"),
    "roles": lambda key: relational_noun(relation(key, "role")),
    "attributes": attribute_noun,
    "measures": lambda key: attribute_noun(key, "measure"),
    "superlatives": lambda key: _degree(key, "superlative"),
    "comparatives": lambda key: _degree(key, "comparative"),
    "directions": lambda key: Meaning("direction", key, key),
    "effects": lambda key: Meaning("direction", key, key),
    "anything": _pronoun,
    "connectives": lambda key: Meaning(key, None, key),
    "likeness": lambda key: Meaning("same", key == "same", key),
    "comparisons": lambda key: Meaning("comparison", key, key),
    "quantities": lambda key: Meaning("quantity", Quantity(key.split()[0], *map(int, key.split()[1:])), key),
    "cues": lambda key: Meaning("cue", key, key),
}
_OTHER_SECTIONS = (
    "kinds",
    "adjectives",
    "stored",
    "values",
    "rooms",
    "compounds",
    "applies",
    "indirectly",
    "rewrites",
    "options",
    "adverbs",
)
_COUNTING = {"numbers": ("number", 0), "ordinals": ("ordinal", 1)}


def _worded(phrase: str, meaning: Meaning) -> Meaning:
    """ "Where" and "on which side" ask for their attribute, and a degree or a sort keeps its words."""
    if meaning.category == "things" and isinstance(kind := meaning.value.conditions[0], Kind) and kind.sort:
        return meaning._replace(value=Things((replace(kind, sort=phrase),)))
    if meaning.name.endswith(" of") and {"where", "which", "what", "how"} & {*phrase.partition(" > ")[0].split()}:
        return meaning._replace(value=replace(meaning.value, asked="what"))
    return meaning._replace(value=replace(meaning.value, word=phrase)) if meaning.category == "degree" else meaning


def _listed(source: Source) -> Entries:
    """Each phrase of a lexicon file with each of its meanings, but for those that a situation's names bear on."""
    tables = {key for key, value in source.items() if isinstance(value, dict)}
    if strange := tables - {*_SECTIONS, *_OTHER_SECTIONS, "collections"}:
        raise ValueError(f"[{min(strange)}] is not a section that a lexicon has")
    for section, meaning in _SECTIONS.items():
        for key, pattern in source.get(section, {}).items():
            yield from ((phrase, _worded(phrase, meaning(key))) for phrase in expansions(pattern))
    for key, pattern in source.get("adjectives", {}).items():
        for phrase in expansions(pattern):
            yield from ((wording, _degree(key, grade, wording)) for grade, wording in grades(phrase))
    for key, pattern in source.get("adjectives", {}).items():
        opposite = re.sub(r"^(most|least)", lambda end: "least" if end[0] == "most" else "most", key)
        for phrase in expansions(pattern):
            yield f"least {phrase}", _degree(opposite, "superlative")
            yield f"less {phrase}", _degree(opposite, "comparative", "less")
    for setting, (category, first) in _COUNTING.items():
        for number, word in enumerate(source.get(setting, "").split(), first):
            yield from ((each, Meaning(category, number, category)) for each in word.split("|"))
    yield from ((phrase, FILLER) for phrase in expansions(source.get("filler", "")))


@dataclass(frozen=True, eq=False)
class Seeds:
    """The lexicon files of a domain, on top of the words that all domains share."""

    source: Source
    entries: tuple[tuple[str, Meaning], ...]

    @cached_property
    def trie(self) -> Trie:
        return Trie.of(self.entries)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for phrase, _ in self.entries for word in phrase.split())


@lru_cache(maxsize=16)
def seeds_of(texts: tuple[str, ...]) -> Seeds:
    merged: Source = {}
    entries: list[tuple[str, Meaning]] = []
    try:
        for text in (Path(__file__).with_name("english.toml").read_text("utf-8"), *texts):
            entries += _listed(source := tomllib.loads(text))
            for key, value in source.items():
                known = merged.get(key, {})
                merged[key] = (
                    known | value
                    if key == "rewrites"
                    else _extended(known, value)
                    if isinstance(value, dict)
                    else value
                )
        if used := merged.get("categories"):
            entries = [(phrase, meaning if meaning.category in used else FILLER) for phrase, meaning in entries]
        for table in ("kinds", "rooms", "values"):
            list(map(expansions, merged.get(table, {}).values()))
    except (tomllib.TOMLDecodeError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"The lexicon is not valid: {error}.") from None
    return Seeds(merged, tuple(entries))


def _extended(table: dict[str, str], more: dict[str, str]) -> dict[str, str]:
    return table | {key: f"{table[key]}|{value}" if key in table else value for key, value in more.items()}
