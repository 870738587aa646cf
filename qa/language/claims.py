"""Options that are statements, as in "Which of these is false?"."""

import re
from collections.abc import Mapping, Sequence

from qa.language.forms import Change, Claim, Name, Not, Question, Statement, Things, Whether, is_bare, is_named, walk
from qa.language.lexicon import Lexicon
from qa.language.objections import MAX_PHRASES
from qa.language.parser import parse
from qa.language.seeds import PASSED, Meaning
from qa.language.sentence import Sentence, read

_PRONOUN = re.compile(r"\s*(because\s+)?(it|they( both| all)?|both)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r",|\s[-–—]\s")


def _said(sentence: Sentence) -> list[list[Meaning]]:
    """The meanings of the phrases that cannot be passed over, but for a mere "which one"."""

    def is_empty(meaning: Meaning) -> bool:
        return meaning.category in PASSED or (isinstance(meaning.value, Things) and is_bare(meaning.value))

    return [meanings for meanings in sentence.meanings() if _names(meanings) or not any(map(is_empty, meanings))]


def _names(meanings: list[Meaning]) -> bool:
    return any(isinstance(m.value, Things) and is_named(m.value) and m.name != "unknown" for m in meanings)


def _denies(sentence: Sentence) -> bool:
    return [any(m.category == "not" for m in meanings) for meanings in _said(sentence)] == [True]


def asks_which_holds(sentence: Sentence) -> bool:
    """Whether it says nothing but "which", or "which not"."""
    return _denies(sentence) or not _said(sentence)


def is_a_claim(option: str, lexicon: Lexicon) -> bool:
    categories = ({meaning.category for meaning in meanings} for meanings in _said(read(option, lexicon)))
    return bool(_PRONOUN.match(option)) or any("relation" in each and "things" not in each for each in categories)


def claimed(
    options: Sequence[str], asked: Sentence, question: Question | None, lexicon: Lexicon, weights: Mapping[str, float]
) -> dict[str, Statement]:
    """The statement that makes each option right, of those that are understood."""
    if any(isinstance(node, Change) for node in walk(question)):
        return {}
    subjects = list(dict.fromkeys(node.names[0] for node in walk(question) if isinstance(node, Name) and node.names))
    claims = {option: _claim(option, subjects, lexicon, weights) for option in options}
    return {option: Not(claim) if _denies(asked) else claim for option, claim in claims.items() if claim}


def _claim(option: str, subjects: list[str], lexicon: Lexicon, weights: Mapping[str, float]) -> Statement | None:
    """ "It", "they" or a missing subject is what the question names. A mere list of names is a path."""
    names = [*map(_names, _said(read(option, lexicon)))]
    if names and all(names):
        option = _SEPARATOR.sub(" → ", option)
    elif _PRONOUN.match(option) or (names[:1] != [True] and sum(names) < 2 and subjects):
        verb = " is " * (not _PRONOUN.match(option))
        option = f"{' and '.join(subjects)}{verb}{_PRONOUN.sub('', option, count=1)}"
    sentence = read(option, lexicon)
    parses = [] if sentence.unknown or sentence.length > MAX_PHRASES else parse(sentence, lexicon, weights)
    claims = (p.question.statement for p in parses if isinstance(p.question, Whether) and not (p.dropped or p.unknown))
    return next(filter(_says_something, claims), None)


def _says_something(statement: Statement) -> bool:
    return any(isinstance(node, Claim) or len(getattr(node, "conditions", ())) > 1 for node in walk(statement))
