"""Options that are statements, as in "Which of these is false?"."""

import re
from collections.abc import Mapping, Sequence

from qa.language.entities import EntityLexicon
from qa.language.forms import Anything, Change, Name, Not, Question, Statement, Things, Whether, walk
from qa.language.grammar import is_bare
from qa.language.lexicon import Mention, Sentence
from qa.language.parser import parse

_PRONOUN = re.compile(r"\s*(because\s+)?(it|they( both| all)?|both)\b", re.IGNORECASE)
_SEPARATOR = re.compile(r",|\s[-–—]\s")


def _said(sentence: Sentence) -> list[Mention]:
    """The phrases that cannot be passed over, but for a mere "which one"."""
    said = (mention for mention in sentence.mentions if not mention.optional)
    return [m for m in said if not (isinstance(things := m.meanings[0].value, Things) and is_bare(things))]


def _denies(sentence: Sentence) -> bool:
    return [mention.meanings[0].category for mention in _said(sentence)] == ["not"]


def asks_which_holds(sentence: Sentence) -> bool:
    """Whether it says nothing but "which", or "which not"."""
    return sentence.cues <= {"what", "how", "not_attribute"} and (_denies(sentence) or not _said(sentence))


def is_a_claim(option: str, lexicon: EntityLexicon) -> bool:
    verbs = (m for m in _said(lexicon.read(option)) if all(each.category != "things" for each in m.meanings))
    return bool(_PRONOUN.match(option)) or any(m.meanings[0].category in ("relation", "mutual") for m in verbs)


def claimed(
    options: Sequence[str],
    asked: Sentence,
    question: Question | None,
    lexicon: EntityLexicon,
    weights: Mapping[str, float],
) -> dict[str, Statement]:
    """The statement that makes each option right, of those that are understood."""
    if any(isinstance(node, Change) for node in walk(question)):
        return {}
    subjects = list(dict.fromkeys(node.names[0] for node in walk(question) if isinstance(node, Name) and node.names))
    claims = {option: _claim(option, subjects, lexicon, weights) for option in options}
    return {option: Not(c.statement) if _denies(asked) else c.statement for option, c in claims.items() if c}


def _claim(option: str, subjects: list[str], lexicon: EntityLexicon, weights: Mapping[str, float]) -> Whether | None:
    """ "It", "they" or a missing subject is what the question names. A mere list of names is a path."""
    categories = [mention.meanings[0].predicate for mention in _said(lexicon.read(option))]
    if set(categories) == {"name"}:
        option = _SEPARATOR.sub(" → ", option)
    elif _PRONOUN.match(option) or (categories[:1] != ["name"] and categories.count("name") < 2):
        option = f"{' and '.join(subjects)} {_PRONOUN.sub('', option, count=1)}"
    sentence = lexicon.read(option)
    parses = [] if sentence.unknown else parse(sentence, lexicon, weights)
    claims = (p.question for p in parses if isinstance(p.question, Whether) and not p.dropped)
    return next(filter(_says_something, claims), None)


def _says_something(question: Whether) -> bool:
    parts = getattr(question.statement, "parts", (question.statement,))
    return any(
        not isinstance(part, Things) or sum(not isinstance(c, Anything) for c in part.conditions) > 1 for part in parts
    )
