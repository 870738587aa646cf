"""What phrases can mean in a situation: a domain's seed words, and the names that the situation brings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from qa.language.forms import Join, Kind, Name, Property, Relation, Room, Things, Value
from qa.language.morphology import lemma, noun_key, spaced, verb_stem
from qa.language.patterns import expansions
from qa.language.readings import Vocabulary
from qa.language.seeds import Entries, Meaning, Seeds, Source, Trie, attribute_noun, noun, relation, relational_noun
from qa.language.words import is_english, words
from worlds.nouns import plural

_OPEN_CLASSES = ("relation", "things", "condition", "degree", "direction")


@dataclass(frozen=True, eq=False)
class Lexicon:
    seeds: Seeds
    vocabulary: Vocabulary
    ids: tuple[str, ...] = ()  # of objects, which evidence may name

    @property
    def source(self) -> Source:
        return self.seeds.source

    @property
    def named(self) -> bool:
        """Whether its entities have names."""
        return self.vocabulary.entities is not None

    @cached_property
    def traces(self) -> tuple[Relation, ...]:
        """What "of" may mean between two nouns."""
        return tuple(relation(key, "preposition") for key in self.source.get("traces", ()))

    @cached_property
    def having(self) -> tuple[Relation, ...]:
        """What "have" and "with" may mean."""
        return tuple(relation(key, "preposition") for key in self.source.get("having", ()))

    @cached_property
    def compounds(self) -> dict[str, Relation]:
        """How a noun bears on the one after it."""
        table = self.source.get("compounds", {})
        return {kind: relation(key, "preposition") for key, kinds in table.items() for kind in expansions(kinds)}

    @cached_property
    def applies(self) -> dict[str, frozenset[str]]:
        """The kinds that a rewritten word may be said of, for those that do not suit everything."""
        return {key: frozenset(expansions(kinds)) for key, kinds in self.source.get("applies", {}).items()}

    @cached_property
    def mutual(self) -> frozenset[str]:
        return frozenset(self.source.get("mutual", ()))

    @cached_property
    def directions(self) -> frozenset[str]:
        return frozenset(self.source.get("directions", ()))

    @cached_property
    def adverbs(self) -> dict[str, str]:
        """The cue of each word that may stand anywhere, even within a phrase."""
        return {word: cue for cue, pattern in self.source["adverbs"].items() for word in expansions(pattern)}

    def is_a_name(self, phrase: str) -> bool:
        """Of an entity, or of a value that the situation brings."""
        return phrase in (self.vocabulary.entities or ()) or any(phrase in each for each in self.attributes.values())

    def kinds_named(self, name: str) -> tuple[str, ...]:
        """The kinds of the things that have a name, where the domain tells things from their names."""
        return self._kinds_named.get(name, ())

    @cached_property
    def _kinds_named(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        order = list(self.source.get("kinds", ()))
        for name, kind in sorted(
            (p for p in self.vocabulary.bearers if p[1] in order), key=lambda p: order.index(p[1])
        ):
            found[name] = (*found.get(name, ()), kind)
        return found

    @property
    def relating(self) -> str:
        """The predicate that says what one entity is to another."""
        return self.source.get("relating", "")

    @cached_property
    def attributes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, value in self.vocabulary.attributes:
            found[name].append(value)
        return dict(found)

    def scale(self, measure: Join) -> Relation | None:
        """What "how big" asks for. In a picture, a measure is too rough to be an answer."""
        if not isinstance(found := measure.relation, Relation) or measure.anchors:
            return None
        if found.predicate in self.attributes:
            return Relation(found.predicate, sort="attribute", stored=True)
        return found if self.named else None

    def wording(self, name: str, category: str = "") -> str:
        """The plainest words for a relation, an attribute or a superlative: its first seed, if it has any."""
        return self._wordings.get((name, category), "")

    @cached_property
    def _wordings(self) -> dict[tuple[str, str], str]:
        found: dict[tuple[str, str], str] = {}
        plain = (entry for entry in self.seeds.entries if entry[1].category == "degree" and is_english(entry[0]))
        for phrase, (category, form, name, _) in (
            *sorted(plain, key=lambda e: e[0][-3:] != "est"),
            *self.seeds.entries,
            *self.entries,
        ):
            if category == "relation" or getattr(form, "grade", "") == "superlative":
                found.setdefault(
                    (name.partition("/")[0], category * (category == "relation")), phrase.partition(" > ")[0]
                )
            elif category == "things" and name.endswith(" of") and not form.asked:
                found.setdefault((name, ""), phrase.partition(" > ")[0])
        return found

    def stand_ins(self) -> list[str]:
        """The first phrase of each meaning."""
        phrases: dict[tuple[str, str, str], str] = {}
        for phrase, (category, form, name, _) in (*self.seeds.entries, *self.entries):
            vocabulary = not self.named and isinstance(getattr(form, "conditions", (form,))[0], Kind | Value | Room)
            if (
                category in (*_OPEN_CLASSES, "not", "and", "or")
                and phrase.replace(" ", "").isalpha()
                and not vocabulary
            ):
                phrases.setdefault((category, name, getattr(form, "grade", "")), phrase)
        return list(dict.fromkeys(phrases.values()))

    @cached_property
    def tries(self) -> tuple[Trie, Trie]:
        return self.seeds.trie, Trie.of(self.entries)

    @cached_property
    def entries(self) -> tuple[tuple[str, Meaning], ...]:
        """The phrases whose meanings depend on the situation."""
        objects = ((self.spelt_out(name), Meaning("things", Things((Name((name,)),)), "noun")) for name in self.ids)
        return (*objects, *self._nouns(), *self._values(), *self._rooms(), *self._predicates())

    @cached_property
    def phrases(self) -> frozenset[str]:
        return frozenset(phrase for phrase, _ in (*self.seeds.entries, *self.entries))

    @cached_property
    def known(self) -> dict[str, bool]:
        """Each word of any phrase or name, and whether it is a function word."""
        said = (*(phrase for phrase, _ in self.entries), *map(self.spelt_out, self.vocabulary.entities or ()))
        content = {word: False for phrase in said for word in phrase.split()}
        content |= {plural(word): False for word in content}
        forms = (
            form for word in self.seeds.words for form in (f"{word}ing", f"{word}ed", f"{word}s") if lemma(form) == word
        )
        return content | dict.fromkeys((*self.seeds.words, *forms, *self.source["rewrites"], *self.adverbs), True)

    def spelt_out(self, name: str) -> str:
        return " ".join(word for word in words(name) if word != ",")

    def _synonyms(self, own: Iterable[str], table: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
        """The names that each phrase stands for. A situation's "Couch" is a sofa, but not every sofa is its Couch."""
        listed = {phrase: key for key, pattern in table.items() for phrase in expansions(pattern)}
        plain = {name: self.spelt_out(name) for name in (*table, *own)}
        standard = {noun_key(phrase): key for phrase, key in listed.items()}
        for name in sorted(plain, key=lambda name: (name in table, name.islower(), -len(name))):
            if name in table or noun_key(plain[name]) not in standard or standard[noun_key(plain[name])] not in table:
                standard[noun_key(plain[name])] = name
        also = defaultdict(list)
        for name, phrase in plain.items():
            if (usual := standard[noun_key(phrase)]) != name and (name, usual) not in self.vocabulary.kinds:
                for broader in (usual, *(kind for each, kind in self.vocabulary.kinds if each == usual)):
                    also[broader].append(name)
        found = {phrase: (key, *also[key]) for phrase, key in listed.items()}
        for name, phrase in plain.items():
            usual = standard[noun_key(phrase)]
            meant = (usual, *also[usual]) if noun_key(plain[usual]) == noun_key(phrase) else (name,)
            found |= dict.fromkeys((phrase, phrase.replace(" ", "")), meant)
        return found

    def _nouns(self) -> Entries:
        own = dict.fromkeys((*self.vocabulary.classes, *(kind for _, kind in self.vocabulary.kinds)))
        synonyms = self._synonyms(own, self.source.get("kinds", {}))
        return ((phrase, noun(Kind(tuple(dict.fromkeys(names))))) for phrase, names in synonyms.items())

    def _rooms(self) -> Entries:
        for phrase, names in self._synonyms(self.vocabulary.rooms, self.source.get("rooms", {})).items():
            yield from ((each, Meaning("condition", Room(names), "room")) for each in (phrase, f"in {phrase}"))

    def _values(self) -> Entries:
        for attribute, values in self.attributes.items():
            wordings = self.spelt_out(spaced(attribute)), *expansions(self.source.get("stored", {}).get(attribute, ""))
            wordings = tuple(filter(None, wordings))
            if attribute not in self.source.get("attributes", {}):
                yield from ((wording, attribute_noun(attribute, stored=True)) for wording in wordings)
            table = self.source.get("values", {})
            related = {key: pattern for key, pattern in table.items() if {key, *expansions(pattern)} & {*values}}
            for phrase, names in self._synonyms(values, related).items():
                endings = (f"{link} {wording}" for wording in wordings for link in ("", " in"))
                for ending in dict.fromkeys(("", *endings)):
                    yield phrase + ending, Meaning("condition", Value(attribute, names), attribute)

    def _predicates(self) -> Entries:
        """A predicate is a word by its own name, unless the seeds give that word a meaning."""
        seeded = {
            noun_key(phrase) for phrase, meaning in self.seeds.entries if meaning.category in ("relation", "things")
        }
        seeded |= {noun_key(phrase) for phrase, _ in self._nouns()}
        stored = (_named_link(Relation(name, stored=True), self._spoken(name)) for name in self.vocabulary.relations)
        own = (
            (phrase, meaning)
            for phrase, meaning in self._own_predicates()
            if not (self.named and noun_key(phrase) in seeded)
        )
        return (*(entry for entries in stored for entry in entries), *own)

    def _spoken(self, predicate: str) -> str:
        return self.spelt_out(spaced(predicate)).removeprefix("is ")

    def _own_predicates(self) -> Entries:
        """With two arguments, one may be a verb or a noun, either way round."""
        listed = {m.name.strip("~").removesuffix(" of") for _, m in self.seeds.entries}
        listed |= {m.name.split()[-1] for _, m in self.seeds.entries if m.category == "degree"}
        for name, arity in self.vocabulary.predicates:
            if arity == 1 and name not in ("entity", *listed):
                said = Property(name, name)
                yield spaced(name), Meaning("things", Things((said,)), name)
                yield spaced(name).removeprefix("is "), Meaning("condition", said, name, 0.2)
            elif arity == 2 and name not in ("is_a", self.source.get("kind"), "called", *listed):
                yield from _named_link(Relation(name), self._spoken(name))


def _named_link(link: Relation, phrase: str) -> Iterator[tuple[str, Meaning]]:
    first, *rest = phrase.split() or [""]
    for wording in dict.fromkeys((phrase, " ".join((verb_stem(first), *rest)), f"{phrase} than")):
        yield wording, Meaning("relation", link, link.name)
    if phrase.endswith(" of"):
        yield phrase.removesuffix(" of"), relational_noun(replace(link, sort="role"))
    elif not link.stored:
        owned = phrase.removeprefix("has ")
        yield owned, relational_noun(replace(link, position=1, sort="role"), 0.3)
        yield owned, relational_noun(replace(link, position=1, sort="measure", label="unchecked"), 0.5)
