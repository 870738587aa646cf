"""Draws questions about a labelled scene and words them as people do, slips included."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from qa.domains import ROOMS
from qa.experiments.generation.families import Asker, UnclearError
from qa.experiments.generation.oracle import Oracle
from qa.language.patterns import sample
from qa.language.seeds import seeds_of
from worlds.nouns import plural
from worlds.scene import Scene

ATTEMPTS = 12
_COMMON = dict.fromkeys(("exists", "count", "related", "what_related"), 5) | dict.fromkeys(
    ("color", "extreme", "list_roughly", "list_all"), 2
)
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven"]
_PRONOUN = re.compile(r"(some|any)(thing|where|one|body)|people|who|.*\.")


@dataclass(frozen=True)
class Generated:
    family: str
    question: str
    answer: frozenset[str]
    any_of: bool


@cache
def _wordings() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


def families() -> list[str]:
    return list(_wordings()["families"])


def generate(
    scene: Scene,
    count: int,
    kinds: Sequence[str],
    rooms: Sequence[str],
    *,
    set_aside: bool = False,
    among: Sequence[str] | None = None,
    seed: int = 0,
) -> Iterator[Generated]:
    """Up to `count` questions. With `set_aside`, they are worded in ways that training never uses."""
    random = Random(f"{scene.image} {seed}")
    asker, names = Asker(Oracle(scene), kinds, rooms, random), among or families()
    for family in random.choices(names, [_COMMON.get(name, 1) for name in names], k=count):
        for _ in range(ATTEMPTS):
            try:
                filled = getattr(asker, family)()
            except UnclearError:
                continue
            question = _Speaker(random, set_aside).question(family, filled.slots)
            yield Generated(family, question, filled.answer, filled.any_of)
            break


@dataclass(frozen=True)
class _Speaker:
    random: Random
    set_aside: bool

    def question(self, family: str, slots: dict[str, Any]) -> str:
        words = self.said(_wordings()["families"][family])
        words = f"<opening> {words}" if self.random.random() < 0.08 else words
        words = f"{words} <closing>" if self.random.random() < 0.08 else words
        words = re.sub(r"<(\w+)>", lambda match: self.said(_wordings()["phrases"][match[1]]), words)
        words = words.format(**{name: text for slot, value in slots.items() for name, text in self.slot(slot, value)})
        return self.typed(" ".join(words.split()).replace(" ,", ","))

    def said(self, patterns: list[str]) -> str:
        return sample(patterns[self.set_aside], self.random)

    def slot(self, slot: str, value: Any) -> list[tuple[str, str]]:
        if (stem := slot.rstrip("2")) in _wordings()["slots"]:
            return [(slot, self.said(_wordings()["slots"][stem][value]))]
        if slot == "n":
            return [(slot, self.random.choice([str(value), _NUMBERS[value]]))]
        synonyms = seeds_of(ROOMS.lexicons).source[{"color": "values", "room": "rooms"}.get(stem, "kinds")].get(value)
        name = sample(synonyms, self.random) if synonyms and self.random.random() < 0.35 else value.replace("_", " ")
        with_article = name if _PRONOUN.match(name) else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
        return [(slot, name), (f"an_{slot}", with_article), (f"a_{slot}", with_article), (f"{slot}_s", plural(name))]

    def typed(self, text: str) -> str:
        long_words = list(re.finditer(r"[a-z]{5,}", text))
        if long_words and self.random.random() < 0.08:
            word = self.random.choice(long_words)
            at = self.random.randrange(word.start() + 1, word.end() - 1)
            slip = self.random.choice([text[at + 1] + text[at], text[at + 1], text[at] * 2 + text[at + 1]])
            text = text[:at] + slip + text[at + 2 :]
        casing = self.random.choices([str.capitalize, str.lower, str.upper], [6, 3, 0.3])[0]
        return casing(text) + self.random.choice(["?", "?", "?", ""])
