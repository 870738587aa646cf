"""The lexicon of a domain whose entities have names, which it has never seen before."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from qa.language.forms import Name, Things
from qa.language.lexicon import (
    FILLER,
    Lexicon,
    Meaning,
    Mention,
    Phrase,
    Sentence,
    Source,
    gathered,
    listed_meanings,
    source_of,
)
from qa.language.names import own_meanings
from qa.language.patterns import expansions
from qa.language.questions import about_entities
from qa.language.readings import Vocabulary
from qa.language.words import END, START, is_english
from worlds.nouns import singular

NAME = "<name>"  # stands for any name in the parser's features, so that none is learned by heart
LONGEST_NAME = 8  # words
RESEMBLANCE = 82  # out of 100
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!])\s+(?=\w)|(?<=\s[.!])\s+(?=\w)")
_NOTATION = {
    r"\s*(-*>|=>|[→⇒⟶➔])\s*": " → ",
    r"_{2,}|(?<=→ )\?|\?(?= →)": " what ",
    r"\(s\)": "s",
    r"\ba(\(n\)|/an\b)": "a",
    r"(?<=\b\w)\.$|[-/]+(?=\s|$)|(?<=\s)-+": " ",
}
_ALIASES = re.compile(r"[(),:;/&+]|\band\b")


def _naming(names: Iterable[str]) -> Meaning:
    return Meaning("things", Things((Name(tuple(names)),)), "name")


STRANGER = _naming(())


@dataclass(frozen=True, eq=False, kw_only=True)
class EntityLexicon(Lexicon):
    source: Source
    plain: Lexicon  # the same without names, which every situation shares
    names: tuple[str, ...] = ()
    named = True

    @cached_property
    def known(self) -> dict[str, bool]:
        return dict.fromkeys((word for name in self.names for word in self._words(name)), False) | self.plain.known

    def _words(self, text: str) -> Phrase:
        return tuple(word for word in self.spelt_out(text) if word != ",")

    @cached_property
    def _links(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The entities under the key of each whole name, and under that of each part which may stand for one."""
        whole: dict[str, list[str]] = defaultdict(list)
        parts: dict[str, list[str]] = defaultdict(list)
        endings = set(map(singular, expansions(self.source.get("name_endings", ""))))
        for name in self.names:
            whole[_key(self._words(name))].append(name)
            for alias in filter(None, map(self._words, {name, *_ALIASES.split(name)})):
                stems = [alias]
                while len(stems[-1]) > 1 and singular(stems[-1][-1]) in endings:
                    stems.append(stems[-1][:-1])
                for key in {_key(stem[start:]) for stem in stems for start in range(len(stem))}:
                    parts[key] += [name] * (name not in parts[key])
        return dict(whole), dict(parts)

    def longest_at(self, line: Phrase, start: int) -> tuple[int, tuple[Meaning, ...]]:
        end, meanings = self.plain.longest_at(line, start)
        for inner in range(start + 1, end):  # "the top" must not take the start of "top carnivores"
            if any(_key(line[inner:stop]) in self._links[0] for stop in range(end + 1, inner + LONGEST_NAME)):
                end, meanings = self.plain.longest_at(line[:inner], start)
                break
        whole, parts = self._links
        for stop in range(min(start + LONGEST_NAME, len(line) - 1), end - 1, -1) if line[start] != START else ():
            phrase, own = line[start:stop], meanings if stop == end else ()
            key = _key(phrase)
            if names := whole.get(key) or (None if own else parts.get(key) or self._misread(key, phrase)):
                return stop, (_naming(names), *own)
        return end, meanings

    def _misread(self, key: str, phrase: Phrase) -> list[str]:
        """Names that are a slip for the phrase, in the diagram or in reading it. A real word is never one,
        but for the start of a long name, as in "preying mantis"."""
        if len(key) < 5 or min(len(phrase[0]), len(phrase[-1])) < 2:
            return []
        close = process.extract(key, self._links[1].keys(), scorer=OSA.distance, score_cutoff=1)
        for names in (self._links[1][written] for written, _, _ in close):
            name = self._words(names[0])
            if not all(map(is_english, name)) or (len(key) > 10 and singular(name[-1]) == singular(phrase[-1])):
                return names
        return []

    def read(self, text: str, taught: Mapping[str, str] | None = None, *, guessing: bool = False) -> Sentence:
        """A word that is not known can only name something absent, unless `guessing` lets it be passed over."""
        for notation, meant in _NOTATION.items():
            text = re.sub(notation, meant, text)
        *before, last = _SENTENCE_END.split(text)
        line = (START, *self.normalised(" ".join([*self._saying_something(before), last]), taught), END)
        sentence = self.sentence(line, (FILLER,) if self.source.get("loose") else (STRANGER, FILLER)[: 1 + guessing])
        masked = list(line)
        for mention in sentence.mentions:
            if _is_a_name(mention) and line[mention.start : mention.end] not in self.entries:
                masked[mention.start : mention.end] = [NAME] * (mention.end - mention.start)
        mentions = map(self._guessed, sentence.mentions) if guessing else _with_strangers_joined(sentence.mentions)
        return replace(sentence, words=tuple(masked), mentions=tuple(mentions))

    def resembled(self, text: str) -> str | None:
        """The name that some words misspell or shorten."""
        match = process.extractOne(text, self.names, scorer=fuzz.WRatio, score_cutoff=RESEMBLANCE)
        return match[0] if match and len(text) > 3 else None

    def _guessed(self, mention: Mention) -> Mention:
        name = is_a_stranger(mention) and self.resembled(mention.text)
        return replace(mention, meanings=(_naming([name]),)) if name else mention

    def _saying_something(self, sentences: Iterable[str]) -> Iterator[str]:
        scenery = set(expansions(self.source.get("scenery", "")))
        for text in sentences:
            sentence = self.sentence(line := (START, *self.normalised(text), END))
            meant = (m for mention in sentence.mentions if not mention.optional for m in mention.meanings[:1])
            if not scenery.intersection(line) or any(
                m.category in ("direction", "superlative") or m.predicate == "name" for m in meant
            ):
                yield text


def _is_a_name(mention: Mention) -> bool:
    return [meaning.predicate for meaning in mention.meanings] == ["name"]


def is_a_stranger(mention: Mention) -> bool:
    return _is_a_name(mention) and mention.meanings[0].value.conditions == STRANGER.value.conditions


def _with_strangers_joined(mentions: Iterable[Mention]) -> list[Mention]:
    """An unknown word and a name beside it make one unknown name, as "arctic fox" does where there is only a fox."""
    joined: list[Mention] = []
    for mention in mentions:
        pair = (*joined[-1:], mention)
        touching = joined and joined[-1].end == mention.start
        if touching and all(map(_is_a_name, pair)) and any(map(is_a_stranger, pair)):
            joined[-1] = replace(pair[0], text=f"{pair[0].text} {mention.text}", end=mention.end, meanings=(STRANGER,))
        else:
            joined.append(mention)
    return joined


def _key(phrase: Phrase) -> str:
    return "".join(map(singular, phrase))


@lru_cache(maxsize=8)
def _base(lexicons: tuple[str, ...], predicates: tuple[tuple[str, int], ...]) -> EntityLexicon:
    source = source_of(*lexicons)
    used = source.get("categories")
    entries = gathered((p, m if not used or m.category in used else FILLER) for p, m in listed_meanings(source))
    entries = gathered(own_meanings(Vocabulary((), predicates=predicates))) | entries
    for phrase in filter(None, expansions(source.get("essential", ""))):
        key = tuple(phrase.split())
        entries[key] = tuple(meaning for meaning in entries.get(key, ()) if meaning != FILLER)
    if source.get("loose"):
        entries = {phrase: tuple(dict.fromkeys((*meanings, FILLER))) for phrase, meanings in entries.items()}
    questions = partial(about_entities, tuple(source.get("attributes", ())), tuple(source.get("asks", ())))
    plain = Lexicon(entries, source["rewrites"], questions)
    return EntityLexicon(entries, source["rewrites"], questions, source=source, plain=plain)


def entity_lexicon(lexicons: tuple[str, ...], vocabulary: Vocabulary) -> EntityLexicon:
    base, names = _base(lexicons, vocabulary.predicates), vocabulary.entities or ()
    return replace(base, names=names, rewrites={word: new for word, new in base.rewrites.items() if word not in names})
