"""WUPS, as the benchmark's own script computes it."""

import math
import warnings
from functools import cache
from typing import Any

from worlds.errors import SetupError
from worlds.storage import data_folder


@cache
def _wordnet() -> Any:
    import nltk

    nltk.data.path.append(str((data_folder() / "nltk_data").absolute()))
    try:
        with warnings.catch_warnings(action="ignore"):
            nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        raise SetupError(f"No WordNet in {data_folder()}: run `make data`, or set MWQA_DATA.") from None
    return nltk.corpus.wordnet


@cache
def similarity(first: str, second: str) -> float:
    """The best Wu-Palmer similarity between any noun senses."""
    if first == second:
        return 1.0
    senses: list[Any] = [_wordnet().synsets(word, pos="n") if word else [] for word in (first, second)]
    return max((one.wup_similarity(other) or 0.0 for one in senses[0] for other in senses[1]), default=0.0)


def _items(answer: str) -> set[str]:
    return {item.strip() for item in answer.split(",")}


def wups(truth: str, prediction: str, threshold: float) -> float:
    def covered(items: set[str], by: set[str]) -> float:
        best = (max(similarity(item, other) for other in by) for item in items)
        return math.prod(score if score >= threshold else 0.1 * score for score in best)

    return min(covered(_items(truth), _items(prediction)), covered(_items(prediction), _items(truth)))
