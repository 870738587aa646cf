"""Narrows an answer about a room to the options on offer."""

from collections.abc import Sequence

from qa.answering.answer import Answer, quoted
from qa.language.lexicon import Lexicon
from qa.language.patterns import expansions
from qa.language.rooms import source
from qa.language.words import words


def _stock(text: str) -> str | None:
    """Such as none, for "none of the above", or yes, for "true"."""
    plain = " ".join(words(text))
    return next((key for key, pattern in source()["options"].items() if plain in expansions(pattern)), None)


def among_options(answer: Answer, asks: str, options: Sequence[str], lexicon: Lexicon) -> Answer:
    def meaning(text: str) -> frozenset[str]:
        return frozenset(lexicon.name_of(item) or _stock(item) or " ".join(words(item)) for item in text.split(","))

    ours = [(meaning(value), probability) for value, probability in answer.distribution.items()]
    offered = {option: meaning(option) for option in options}
    chances = {option: sum(p for found, p in ours if found == meant) for option, meant in offered.items()}
    unclear = [
        option
        for option in options
        if not (chances[option] or _stock(option) or all(map(lexicon.name_of, option.split(","))))
    ]
    if asks in ("count", "room") and not unclear:  # elsewhere, several values can be true at once
        rest = sum(p for found, p in ours if found not in offered.values())
        chances |= {option: rest for option in options if _stock(option) == "none"}
    total = sum(chances.values())
    shares = {option: chance / total if total else 1 / len(chances) for option, chance in chances.items()}
    distribution = dict(sorted(shares.items(), key=lambda item: -item[1]))
    own = f"my own answer is “{answer.value}”"
    if answer.status != "answered":
        return Answer(answer.status, distribution=distribution, query=answer.query, reason=answer.reason)
    if "all" in map(_stock, options) and sum(share > 0.1 for share in shares.values()) > 1 and total:
        reason = f"I cannot tell whether all of these hold at once; {own}."
        return Answer("not_understood", distribution=distribution, query=answer.query, reason=reason)
    if unclear and not total:
        reason = f"I do not understand {quoted(unclear)}; {own}."
        return Answer("not_understood", distribution=distribution, query=answer.query, reason=reason)
    if not total:
        reason = f"None of the options fits what I see; {own}."
        return Answer("not_seen", distribution=distribution, query=answer.query, reason=reason)
    value, probability = next(iter(distribution.items()))
    objects = answer.objects if offered[value] == meaning(answer.value or "") else []
    return Answer("answered", value, probability, distribution, answer.query, objects)
