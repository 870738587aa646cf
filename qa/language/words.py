"""A question as words, through spaCy's tokenizer, with slips of the keyboard mended."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

START, END = "^", "?"
_PAUSES = set(",;:.!?")
_DAQUAR_IMAGE = re.compile(r"image\d+\b")


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


@cache
def table(name: str) -> Any:
    from spacy.util import load_language_data, registry

    return load_language_data(registry.lookups.get("en")[name])


@cache
def _english() -> frozenset[str]:
    from spacy.lang.en.stop_words import STOP_WORDS

    return frozenset(table("lemma_lookup")).union(STOP_WORDS, *table("lemma_index").values())


@cache
def parts_of_speech(word: str) -> frozenset[str]:
    """Among noun, adj, verb and adv. An inflected form has none."""
    return frozenset(part for part, lemmas in table("lemma_index").items() if word in lemmas)


def could_be_a_name(word: str) -> bool:
    """ "Salmon" could; "fastest" could not."""
    lemma = table("lemma_lookup").get(word, word)
    speech = parts_of_speech(lemma)
    graded = "adj" in speech and word != lemma and not word.endswith("s")
    return not graded and "adv" not in speech and ("noun" in speech or not is_english(word) or word != lemma)


def is_english(word: str) -> bool:
    return word in _english()


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """Lower case, with contractions spelt out. Each pause is one comma, and other punctuation is left out."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("_", " ")
    found: list[str] = []
    for token in _tokenizer()(_DAQUAR_IMAGE.sub("image", re.sub(r"\b(\w+)/(\w+)\b", r"\1 or \2", text))):
        if set(token.text) <= _PAUSES:
            found += [","] if found and found[-1] != "," else []
        elif token.text in "&#" or not (token.is_punct or token.is_space or token.text in "^`"):
            found.append(token.norm_)
    return tuple(found[:-1] if found[-1:] == [","] else found)


def corrected(word: str, known: Mapping[str, bool]) -> tuple[str, ...]:
    """The known words that `word` is a slip for. A real English word is never one: a bear is not a bar.

    `known` says of each word whether it is a function word, which is likelier to be meant than a noun.
    """
    if word in known or not (word.isascii() and word.isalpha()) or len(word) < 3 or word in _english():
        return (word,)
    close = process.extract(word, known.keys(), scorer=OSA.distance, score_cutoff=1 + (len(word) >= 8), limit=None)
    plausible = [
        (distance, 2 * (set(other) != set(word) and len(other) <= len(word)) - known[other], rank, other)
        for other, distance, rank in close
        if sorted(other) == sorted(word) or (other[0] == word[0] and max(len(word), len(other)) > 3)
    ]  # swapped, doubled and missing letters are the commonest slips
    if plausible:
        return (min(plausible)[-1],)
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
    return next((pair for pair in halves if pair[0] in known and pair[1] in known), (word,))
