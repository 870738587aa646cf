"""Why the words of a question cannot be answered from."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from qa.language.forms import Kind, Name, walk
from qa.language.lexicon import Lexicon
from qa.language.morphology import spaced
from qa.language.neighbours import nearest
from qa.language.parser import Parse
from qa.language.readings import Mentions, Objection, quoted
from qa.language.sentence import Sentence
from qa.language.words import could_be_a_name

MAX_PHRASES = 36
SUGGESTIONS, LEAST_RATIO = 3, 60


def objection_to(sentence: Sentence, parses: Sequence[Parse], lexicon: Lexicon) -> Objection | None:
    if sentence.length > MAX_PHRASES:
        return Objection("not_understood", f"I can follow at most {MAX_PHRASES} meaningful words in a question.")
    if (unknown := sentence.unknown) and not lexicon.source.get("loose"):
        if lexicon.named and parses and (absent := _absent(sentence, parses[0])):
            return Objection("not_seen", f"Nothing here is called {quoted(absent)}.")
        return Objection("not_understood", f"I do not know {quoted(unknown)}.{_suggestion(unknown[-1], lexicon)}")
    if not parses:
        return Objection("not_understood", "I cannot tell what this asks.")
    if misfits := parses[0].dropped + parses[0].unknown:
        return Objection("not_understood", f"I cannot fit {quoted(misfits)} into the question; try other words.")
    kinds = {node.names[0] for node in walk(parses[0].question) if isinstance(node, Kind)}
    if unsuited := [word for word in sentence.limited if not kinds or kinds - lexicon.applies[word]]:
        return Objection("not_understood", f"I cannot tell whether such a thing is {quoted(unsuited)}.")
    return None


def unsortable(mentions: Mentions) -> Objection | None:
    """Why a collection cannot be searched for a sort of a class."""
    if not mentions.sorts:
        return None
    sort, name = mentions.sorts[0]
    return Objection("not_understood", f"I can look for any {spaced(name)}, but cannot tell which is “{sort}”.")


def _absent(sentence: Sentence, best: Parse) -> tuple[str, ...]:
    """The unknown phrases, if they are all names."""
    strangers = sum(node == Name(()) for node in walk(best.question))
    plausible = all(could_be_a_name(phrase.split()[-1]) for phrase in best.unknown)
    return best.unknown if plausible and strangers >= len(best.unknown) and not best.dropped else ()


def _suggestion(word: str, lexicon: Lexicon) -> str:
    """Classes that are close in meaning, and then words that are close in spelling."""
    names = [*map(spaced, lexicon.vocabulary.classes), *(value for _, value in lexicon.vocabulary.attributes)]
    spelt = process.extract(word, names, scorer=fuzz.ratio, limit=SUGGESTIONS, score_cutoff=LEAST_RATIO)
    close = [*(() if lexicon.named else nearest(word)), *(name for name, _, _ in spelt)]
    return f" The closest words that I know: {', '.join([*dict.fromkeys(close)][:SUGGESTIONS])}." if close else ""
