"""Finds the entities that a phrase names, in the singular or plural, by their last words, and through slips."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from qa.language.lexicon import Lexicon
from qa.language.morphology import noun_key
from qa.language.patterns import expansions
from qa.language.seeds import Phrase
from qa.language.words import is_english
from worlds.nouns import singular

LONGEST_NAME = 8  # words
RESEMBLANCE = 82  # out of 100
_ALIASES = re.compile(r"[(),:;/&+]|\band\b")


@dataclass(frozen=True, eq=False)
class Names:
    lexicon: Lexicon

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The entities under the key of each whole name, and under that of each part which may stand for one."""
        whole: dict[str, list[str]] = defaultdict(list)
        parts: dict[str, list[str]] = defaultdict(list)
        endings = set(map(singular, expansions(self.lexicon.source.get("name_endings", ""))))
        for name in self.lexicon.vocabulary.entities or ():
            whole[noun_key(self.lexicon.spelt_out(name))].append(name)
            for alias in filter(None, map(self.lexicon.spelt_out, {name, *_ALIASES.split(name)})):
                stems = [alias.split()]
                while len(stems[-1]) > 1 and singular(stems[-1][-1]) in endings:
                    stems.append(stems[-1][:-1])
                for key in {noun_key(" ".join(stem[start:])) for stem in stems for start in range(len(stem))}:
                    parts[key] += [name] * (name not in parts[key])
        return dict(whole), dict(parts)

    def exactly(self, phrase: Phrase) -> list[str]:
        return self._index[0].get(noun_key(" ".join(phrase)), [])

    def roughly(self, phrase: Phrase) -> list[str]:
        """A real word is never a slip, but for the start of a long name, as in "preying mantis"."""
        parts, key = self._index[1], noun_key(" ".join(phrase))
        if key in parts or len(key) < 5 or min(len(phrase[0]), len(phrase[-1])) < 2:
            return parts.get(key, [])
        for written, _, _ in process.extract(key, parts.keys(), scorer=OSA.distance, score_cutoff=1):
            name = self.lexicon.spelt_out(parts[written][0]).split()
            if not all(map(is_english, name)) or (len(key) > 10 and singular(name[-1]) == singular(phrase[-1])):
                return parts[written]
        return []

    def resembled(self, text: str) -> str | None:
        """The name that some words misspell or shorten."""
        names = self.lexicon.vocabulary.entities or ()
        match = process.extractOne(text, names, scorer=fuzz.WRatio, score_cutoff=RESEMBLANCE)
        return match[0] if match and len(text) > 3 else None
