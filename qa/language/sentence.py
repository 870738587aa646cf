"""The phrases of a question, which may overlap, with everything that each could mean."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from qa.language.forms import IT, UNKNOWN, Kind, Name, Relation, Things, Value
from qa.language.lexicon import Lexicon
from qa.language.morphology import is_past, lemma, singulars
from qa.language.names import LONGEST_NAME, Names
from qa.language.neighbours import synonym
from qa.language.patterns import expansions
from qa.language.seeds import FILLER, PASSED, Meaning, Phrase, Trie, noun, relational_noun
from qa.language.words import END, START, corrected, parts_of_speech, words

NAME = "<name>"  # stands for any name in features, so that none is learned by heart
LOGIC = frozenset(("not", "and", "or", "only", "except", "than", "quantity", "number", "ordinal", "comparison", "same"))
SHADOWED, STRANGE = 1.5, 3.0  # the costs of a phrase within a longer one, and of a word that is not known
_ARTICLES = dict.fromkeys(("the", "this", "that", "these", "those", "my", "our", "your", "'s", "its", "their"), "the")
_ARTICLES |= dict.fromkeys(("a", "an", "any", "some", "another"), "a")
_WITHIN_PHRASES = frozenset(("the", "a", "an", "its", "their", "this", "his", "her", "my", "our", "your"))
_NUMERAL = re.compile(r"-?\d{1,3}(,\d{3})+|-?\d{1,15}(\.\d+)?")
_NOTATION = {
    r"(?i)^\s*(do|does|is|are|would)n['’]t\b(?! (have|contain|show))": r"\1",  # "Don't owls eat mice?" denies nothing
    r"\s*(-*>|=>|[→⇒⟶➔])\s*": " → ",
    r"_{2,}|(?<=→ )\?|\?(?= →)": " what ",
    r"\(s\)": "s",
    r"\ba(\(n\)|/an\b)": "a",
    r"(?<=\b\w)\.$|[-/]+(?=\s|$)|(?<=\s)-+(?!\d)": " ",
}


class Mention(NamedTuple):
    start: int
    end: int
    meaning: Meaning
    unknown: bool = False  # the meaning only holds the word's place


@dataclass(frozen=True)
class Sentence:
    words: Phrase  # with the ends marked
    mentions: tuple[Mention, ...]
    cues: frozenset[str]  # of adverbs, which may stand anywhere
    taken: tuple[tuple[str, str], ...] = ()  # new or misspelt phrases, and the known words that they were taken for
    limited: tuple[str, ...] = ()  # rewritten words that suit only some kinds

    def text(self, mention: Mention) -> str:
        return " ".join(self.words[mention.start : mention.end])

    @property
    def unknown(self) -> tuple[str, ...]:
        """The words that are in no known phrase."""
        covered = {at for m in self.mentions if not m.unknown for at in range(m.start, m.end)}
        return tuple(word for at, word in enumerate(self.words) if at not in covered)

    @property
    def length(self) -> int:
        """In words that may mean something."""
        return len({mention.end for mention in self.mentions if mention.meaning.category not in PASSED})

    def meanings(self) -> list[list[Meaning]]:
        """Those of the longest phrase at each place, from left to right."""
        found, at = [], 0
        while at < len(self.words):
            here = [m for m in self.mentions if m.start == at]
            here = [m for m in here if not m.unknown] or here
            at = max((m.end for m in here), default=at + 1)
            found += [sorted((m.meaning for m in here if m.end == at), key=lambda each: each.cost)] * bool(here)
        return found


@lru_cache(maxsize=32)
def names_in(lexicon: Lexicon) -> Names:
    return Names(lexicon)


def normalised(
    text: str, lexicon: Lexicon, taught: Mapping[str, str] | None = None
) -> tuple[Phrase, tuple[tuple[str, str], ...]]:
    """Its words, and what new or misspelt phrases were taken for. `taught` gives the known words for some new ones."""
    for notation, meant in _NOTATION.items():
        text = re.sub(notation, meant, text)
    line, taken = f" {' '.join(words(text))} ", {}
    for phrase, meant in (taught or {}).items():
        if f" {phrase} " in line:
            line, taken[phrase] = line.replace(f" {phrase} ", f" {meant} "), meant
    mended = {written: _known_for(written, lexicon) for written in line.split()}
    taken |= {written: meant for written, meant in mended.items() if meant != written}
    line = f" {' '.join(map(mended.__getitem__, line.split()))} "
    for phrase, meant in lexicon.source["rewrites"].items():
        if f" {phrase} " in line and not lexicon.is_a_name(phrase):
            line = _after_its_noun(phrase, line, lexicon) if meant.startswith("with ") else line
            line = line.replace(f" {phrase} ", f" {meant} ")
    return tuple(line.split()), tuple(taken.items())


def _after_its_noun(adjective: str, line: str, lexicon: Lexicon) -> str:
    """ "An empty red chair" becomes "a red chair empty"."""

    def any_of(category: str) -> str:
        phrases = (phrase for phrase, meaning in lexicon.entries if meaning.category == category)
        return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))

    described = rf"(?:(?:{any_of('condition')}) )*(?:{any_of('things')})(?:e?s)?"
    return re.sub(rf" {re.escape(adjective)} ({described}) ", rf" \1 {adjective} ", line)


def _known_for(word: str, lexicon: Lexicon) -> str:
    """The known words that a word is a synonym of, or a slip for; or else the word itself."""
    if word not in lexicon.known and not lexicon.named and (name := synonym(word)):
        return name
    return " ".join(corrected(word, lexicon.known))


def read(text: str, lexicon: Lexicon, taught: Mapping[str, str] | None = None) -> Sentence:
    (said, taken), adverbs = normalised(text, lexicon, taught), lexicon.adverbs
    line = (START, *(word for word in said if word not in adverbs), END)
    mentions = [*_listed(line, lexicon), *_numerals(line)]
    mentions += _names(line, mentions, lexicon) if lexicon.named else []
    mentions += _scenery(line, mentions, lexicon)
    mentions = _shadowed([*mentions, *_strangers(line, mentions, lexicon)])
    if lexicon.source.get("loose"):
        mentions += dict.fromkeys(Mention(m.start, m.end, FILLER._replace(cost=1.0)) for m in mentions if not m.unknown)
    cues = frozenset(adverbs[word] for word in said if word in adverbs)
    written = (*words(text), *(word for _, meant in taken for word in meant.split()))
    limited = tuple(word for word in lexicon.applies if word in written and word not in said)
    return Sentence(line, tuple(_determined(m, line, mentions) for m in dict.fromkeys(mentions)), cues, taken, limited)


def _is_noun(meaning: Meaning) -> bool:
    return meaning.category == "things" and not meaning.value.asked


def _matches(node: Trie, line: Phrase, at: int, first: bool) -> Iterator[tuple[int, Trie, frozenset[str]]]:
    """Where each phrase ends, and the liberties that it takes: plural, inflected or interrupted."""
    if at == len(line):
        return
    word = line[at]
    forms = {lemma(word): "inflected"} | dict.fromkeys(singulars(word), "plural") | {word: ""}
    for form, liberty in forms.items():
        if following := node.following.get(form):
            taken = frozenset((liberty,)) - {""}
            yield at + 1, following, taken
            yield from ((end, last, taken | more) for end, last, more in _matches(following, line, at + 1, False))
    if not first and word in _WITHIN_PHRASES:
        yield from ((end, last, more | {"interrupted"}) for end, last, more in _matches(node, line, at + 1, False))


def _allows(meaning: Meaning, liberties: frozenset[str]) -> bool:
    if meaning.category in ("degree", "beyond"):
        return liberties <= {"interrupted"}  # shorts are not short
    if meaning.category in ("relation", "direction", "have", "if", *PASSED):
        return True
    if meaning.category == "things" and isinstance(meaning.value.conditions[0], Kind):
        return liberties <= {"plural"} or ("interrupted" in liberties and len(liberties) < 3 and meaning.cost > 0)
    return not liberties if meaning.category in LOGIC else isinstance(meaning.value, Value) <= (not liberties)


def _listed(line: Phrase, lexicon: Lexicon) -> Iterator[Mention]:
    for start in range(len(line)):
        spans: dict[int, list[tuple[int, Meaning]]] = defaultdict(list)
        for trie in lexicon.tries:
            for end, node, liberties in _matches(trie, line, start, True):
                after = line[end] if end < len(line) else ""
                ahead = node.ahead.get(after) or node.ahead.get(lemma(after), [])
                if line[start - 1] in ("the", "a"):  # "the stand in the corner"
                    ahead = [meaning for meaning in ahead if meaning.category not in PASSED or lexicon.named]
                loose = bool(liberties - {"interrupted"})
                spans[end] += [(0, m) for m in ahead if _allows(m, liberties)]
                spans[end] += [(1 + loose, m) for m in node.meanings if _allows(m, liberties)]
        for end, found in spans.items():
            closest = min((fit for fit, _ in found), default=0)
            exact = {meaning.category for fit, meaning in found if fit == closest}
            for fit, meaning in found:
                if (
                    fit == closest
                    or (closest and not exact & LOGIC and meaning.category not in (*exact, *PASSED))
                    or (exact == {"if"} and meaning.category in PASSED)
                ):
                    yield from _voices(Mention(start, end, meaning), line, inflected=fit == 2)


def _voices(mention: Mention, line: Phrase, *, inflected: bool) -> Iterator[Mention]:
    """ "Eaten by" turns "eat" round."""
    start, end, meaning, _ = mention
    if inflected and end - start == 1 and getattr(meaning.value, "sort", "") == "preposition":
        return  # "closed" is not "close"
    if (
        not (inflected and getattr(meaning.value, "sort", "") == "verb" and is_past(line[start]))
        or meaning.value.arity > 2
    ):
        yield mention
        return
    turned = replace(meaning.value, position=1 - meaning.value.position)
    passive = meaning._replace(value=turned, name=turned.name)
    if line[end] == "by":
        yield Mention(start, end + 1, passive)
        return
    after_be = any(lemma(word) in ("be", "get") for word in line[:start])
    yield Mention(start, end, passive._replace(cost=1.0 * (not after_be)))
    yield Mention(start, end, meaning._replace(cost=1.0 * after_be))


def _numerals(line: Phrase) -> Iterator[Mention]:
    for at, word in enumerate(line):
        if word.isascii() and _NUMERAL.fullmatch(word):
            number = float(word) if "." in word else int(word.replace(",", ""))
            yield Mention(at, at + 1, Meaning("number", number, "number"))


def _naming(names: list[str], kind: str = "", cost: float = 0.0) -> Meaning:
    return Meaning("things", Things((Name(tuple(names), kind),)), kind or "name", cost)


def _names(line: Phrase, listed: list[Mention], lexicon: Lexicon) -> list[Mention]:
    names, found = names_in(lexicon), []
    spans = {(m.start, m.end) for m in listed}
    passed = {at for m in listed if m.meaning.category != "things" for at in range(m.start, m.end)}
    for start in range(1, len(line) - 1):
        for end in range(start + 1, min(start + LONGEST_NAME, len(line) - 1) + 1):
            meant = names.exactly(line[start:end])
            if not (meant or (start, end) in spans or {*range(start, end)} <= passed):
                meant = names.roughly(line[start:end])
            kinds = lexicon.kinds_named(meant[0]) if meant else ()
            cost = -0.7 * ((start, end) in spans and start not in passed)
            meanings = [_naming(meant, kind, cost + 0.4 * rank) for rank, kind in enumerate(kinds)]
            found += [Mention(start, end, each) for each in meanings or [_naming(meant, cost=cost)] * bool(meant)]
    return found


def _scenery(line: Phrase, mentions: list[Mention], lexicon: Lexicon) -> Iterator[Mention]:
    """Words about the source itself: a clause that names nothing in it, or an unknown word before "diagram"."""
    scenery = set(expansions(lexicon.source.get("scenery", ""))) - {""}
    covered = {at for m in mentions for at in range(m.start, m.end)}
    for at in range(1, len(line) - 1):
        if at not in covered and scenery & {lemma(word) for word in line[at + 1 : at + 2 + (line[at + 1] == "food")]}:
            yield Mention(at, at + 1, FILLER)
    pauses = [0, *(at for at, word in enumerate(line) if word == ",")]
    optional = {at for m in mentions if m.meaning.category in PASSED for at in range(m.start, m.end)}
    for start, end in itertools.pairwise(pauses):
        inside = (m for m in mentions if start < m.start < end and m.start not in optional)
        telling = any(
            m.meaning.name == "name" or (m.meaning.category in ("direction", "not") and line[m.start] != "more")
            for m in inside
        )
        if not telling and scenery & {*map(lemma, line[start:end])}:
            yield Mention(start + 1, end, FILLER._replace(cost=0.3))


def _strangers(line: Phrase, mentions: list[Mention], lexicon: Lexicon) -> Iterator[Mention]:
    """Content words are an open class: one that is not known can be whatever its part of speech allows."""
    covered = {at for m in mentions for at in range(m.start, m.end)}
    named = [m for m in mentions if m.meaning.category == "things" and isinstance(m.meaning.value.conditions[0], Name)]
    nouns = {m.start for m in mentions if _is_noun(m.meaning)} | {*range(len(line))} - covered
    for at, word in enumerate(line):
        quality = Meaning("condition", Value("", (word,)), UNKNOWN, STRANGE)
        if at in covered:
            if not lexicon.named and at in nouns and at + 1 in nouns:  # "a glass door"
                yield Mention(at, at + 1, quality._replace(cost=STRANGE + 2), unknown=True)
            continue
        speech = parts_of_speech(lemma(word))
        meanings = [quality._replace(cost=STRANGE + ("adj" not in speech)), FILLER._replace(cost=STRANGE + 2)]
        if lexicon.source.get("loose"):
            yield Mention(at, at + 1, FILLER, unknown=True)
            continue
        if "verb" in speech or not speech:
            meanings.append(Meaning("relation", Relation(lemma(word), label=UNKNOWN), UNKNOWN, STRANGE + 0.5))
        if "noun" in speech or not speech:
            thing = _naming([]) if lexicon.named else noun(Kind((word,)))
            meanings.append(thing._replace(name=UNKNOWN, cost=STRANGE - 0.5))
            meanings.append(
                relational_noun(Relation(word, 1, sort="attribute", label=UNKNOWN), STRANGE + 0.5)._replace(
                    name=UNKNOWN
                )
            )
        yield from (Mention(at, at + 1, meaning, unknown=True) for meaning in meanings)
        stranger = _naming([], cost=STRANGE - 1)._replace(name=UNKNOWN)  # "arctic fox", where there is only a fox
        yield from (Mention(at, m.end, stranger, unknown=True) for m in named if m.start == at + 1)
        yield from (Mention(m.start, at + 1, stranger, unknown=True) for m in named if m.end == at)
        if lexicon.named and at + 1 not in covered:
            yield Mention(at, at + 2, stranger, unknown=True)


def _shadowed(mentions: list[Mention]) -> list[Mention]:
    """A longer phrase is likelier than its parts, and a night stand has no stand in it."""
    spans = {(m.start, m.end) for m in mentions if not m.unknown}
    solid = {(m.start, m.end) for m in mentions if not m.unknown and _is_solid(m.meaning)}
    shared = {
        (m.start, m.end) for m in mentions if _name(m.meaning).kind
    }  # "Red River" may be a place, or the river Red
    solid |= {(m.start, m.end) for m in mentions if m.meaning.category == "beyond"}

    def within(mention: Mention, among: set[tuple[int, int]]) -> bool:
        return any(a <= mention.start and mention.end <= b and b - a > mention.end - mention.start for a, b in among)

    kept = (m for m in mentions if not within(m, solid))
    links = {(m.start, m.end) for m in mentions if m.meaning.category == "relation"}  # to feed on is not to feed

    def shadow(mention: Mention) -> float:
        return SHADOWED * (
            within(mention, spans - shared) + (mention.meaning.category == "relation" and within(mention, links))
        )

    return [m._replace(meaning=m.meaning._replace(cost=m.meaning.cost + shadow(m))) for m in kept]


def _name(meaning: Meaning) -> Name:
    first = meaning.value.conditions[0] if meaning.category == "things" else None
    return first if isinstance(first, Name) else Name(())


def _is_solid(meaning: Meaning) -> bool:
    first = meaning.value.conditions[0] if meaning.category == "things" else None
    return isinstance(first, Kind) or (isinstance(first, Name) and not first.kind)


def _determined(mention: Mention, line: Phrase, mentions: list[Mention]) -> Mention:
    """A noun with its article and number."""
    if not _is_noun(mention.meaning) or (things := mention.meaning.value) is IT:
        return mention
    at, modifiers = mention.start, ("condition", "degree", "other", "only", "number", "ordinal", "things")
    while line[at - 1] not in _ARTICLES:
        before = (m.start for m in mentions if m.end == at and m.meaning.category in modifiers and m.start)
        if (earlier := max(before, default=0)) == 0:
            break
        at = earlier
    article = "a" if line[max(at - 3, 0) : at - 1] in (("any", "of"), ("some", "of")) else _ARTICLES.get(line[at - 1])
    last = line[mention.end - 1]
    plural = last == "people" or (bool(singulars(last)) and not last.endswith("us") and lemma(last) != last)
    plural |= last.endswith("s") and not parts_of_speech(last) and bool(singulars(last))
    if not isinstance(things.conditions[0], Name):
        things = replace(things, article=article or "", plural=plural)
    return mention._replace(meaning=mention.meaning._replace(value=things))
