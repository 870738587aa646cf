"""In "Is the table a desk?" the last noun names no second thing: it describes the first, as a colour would."""

from dataclasses import replace

from qa.language.lexicon import Meaning, Mention, Sentence, named_by

_COPULAS = {"is", "are", "'s"}
_LINKING = _COPULAS | {"a", "an", "really", "actually", "also", "kind", "type", "sort", "piece", "of"}


def with_predicate(sentence: Sentence) -> Sentence:
    """The predicate moves up beside its subject, so that in "the book on the table" it cannot describe the table."""
    mentions = sentence.mentions
    head = next((at for at, m in enumerate(mentions) if _can_be(m, "things") or _can_be(m, "relation")), None)
    if sentence.cues or "there" in sentence.words or head is None:
        return sentence
    subject = mentions[head].meanings[0]
    if subject.predicate != "noun" or subject.value.article != "the":
        return sentence
    start = next((at for at in range(head + 1, len(mentions)) if _starts_predicate(sentence, at)), len(mentions))
    predicate = map(_describing, mentions[start:])
    return replace(sentence, mentions=(*mentions[: head + 1], *predicate, *mentions[head + 1 : start]))


def _can_be(mention: Mention, category: str) -> bool:
    return any(meaning.category == category for meaning in mention.meanings)


def _starts_predicate(sentence: Sentence, at: int) -> bool:
    before, rest = sentence.mentions[at - 1], sentence.mentions[at:]
    first = rest[_can_be(rest[0], "not") and len(rest) > 1]
    gap = {*sentence.words[before.end : first.start]} - {"not"}
    ends_subject = _can_be(before, "things") or (_can_be(before, "condition") and "the" in before.text.split())
    return (
        ends_subject
        and bool(_COPULAS & {*sentence.words[: first.start]})
        and gap <= _LINKING
        and sentence.words[before.end] != "of"
        and bool(gap or len(sentence.mentions) == 2)
        and any(m.meanings[0].predicate == "noun" for m in rest)
        and all(m.meanings[0].predicate in ("noun", "color", "not", "and", "or") for m in rest)
    )


def _describing(mention: Mention) -> Mention:
    if mention.meanings[0].predicate != "noun":
        return mention
    return replace(mention, meanings=(Meaning("condition", named_by(mention.meanings[0]), "color"),))
