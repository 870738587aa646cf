"""Meanings that depend on the rest of a sentence about a room."""

from dataclasses import replace

from qa.language.lexicon import Meaning, Mention, Sentence, named_by

_COPULAS = {"is", "are", "'s"}
_LINKING = _COPULAS | {"a", "an", "both", "really", "actually", "also", "kind", "type", "sort", "piece", "of"}
_EVERY = Mention("are", 0, 0, (Meaning("every", None, "every"),), optional=False)


def with_antecedents(sentence: Sentence) -> Sentence:
    """In "a blue cup or a green one", the one is a cup."""
    mentions, noun = list(sentence.mentions), None
    for at, mention in enumerate(mentions):
        if _predicate(mention) == "noun" and (at == 0 or _predicate(mentions[at - 1]) == "color" or not noun):
            noun = mention.meanings[0]
        elif noun and mention.text in ("one", "ones") and _predicate(mentions[at - 1]) == "color":
            own = next(meaning.value for meaning in mention.meanings if meaning.category == "things")
            meant = noun._replace(value=replace(noun.value, article=own.article))
            mentions[at] = replace(mention, meanings=(meant,), optional=False)
    return replace(sentence, mentions=tuple(mentions))


def with_claim(sentence: Sentence) -> Sentence:
    """In "Is the book on the table red?" or "Is the table a desk?", the last words are said of the whole subject."""
    mentions = sentence.mentions
    head = next((m for m in mentions if _can_be(m, "things") or _can_be(m, "relation")), None)
    if sentence.cues - {"list"} or "there" in sentence.words or not head or not _can_be(head, "things"):
        return sentence
    after_head = range(mentions.index(head) + 1, len(mentions))
    if not (start := next((at for at in after_head if _starts_claim(sentence, at)), None)):
        return sentence
    subject = tuple(replace(m, optional=False) if _can_be(m, "every") else m for m in mentions[:start])
    opening = {*sentence.words[: head.start]}
    if "are" in sentence.words and "the" in opening and "of" not in opening and _is_one_group(subject):
        subject = (_EVERY, *subject)  # "Are the cups white?"
    return replace(sentence, mentions=(*subject, *map(_claiming, mentions[start:])))


def _predicate(mention: Mention) -> str:
    return mention.meanings[0].predicate


def _can_be(mention: Mention, category: str) -> bool:
    return any(meaning.category == category for meaning in mention.meanings)


def _is_one_group(subject: tuple[Mention, ...]) -> bool:
    return not any(_can_be(m, each) for m in subject for each in ("every", "and", "or", "not", "number", "superlative"))


def _starts_claim(sentence: Sentence, at: int) -> bool:
    before, rest = sentence.mentions[at - 1], sentence.mentions[at:]
    first = rest[_can_be(rest[0], "not") and len(rest) > 1]
    gap = {*sentence.words[before.end : first.start]} - {"not"}
    nouns = [mention for mention in rest if _predicate(mention) == "noun"]
    ends_subject = _can_be(before, "things") or (_can_be(before, "condition") and "the" in before.text.split())
    return (
        ends_subject
        and bool(_COPULAS & {*sentence.words[: first.start]})
        and gap <= _LINKING
        and sentence.words[before.end] != "of"
        and bool(gap or not nouns or len(sentence.mentions) == 2)  # "a table lamp" is no table that is a lamp
        and _predicate(first) in ("noun", "color")
        and all(_predicate(mention) in ("noun", "color", "not", "and", "or") for mention in rest)
    )


def _claiming(mention: Mention) -> Mention:
    if _predicate(mention) not in ("noun", "color"):
        return mention
    return replace(mention, meanings=(Meaning("claim", named_by(mention.meanings[0]), "color"),))
