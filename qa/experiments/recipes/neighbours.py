"""`python -m qa.experiments.recipes.neighbours`: embeds English nouns, and keeps each one's nearest classes.

An embedding puts "dog" beside "cat", so a noun is a synonym only where WordNet also gives both the same sense.
"""

from collections.abc import Sequence
from itertools import batched
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from qa.language.morphology import spaced
from qa.language.neighbours import TABLE
from qa.vocabulary import built_in
from worlds.weights import save_weights

MODEL, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
CONCRETE = ("noun.artifact", "noun.food", "noun.animal")
NEAREST = 2
LEAST_SIMILARITY = 0.4  # of a synonym


def embedded(texts: Sequence[str]) -> np.ndarray:
    tokenizer, model = (kind.from_pretrained(MODEL, revision=REVISION) for kind in (AutoTokenizer, AutoModel))
    vectors = []
    with torch.no_grad():
        for batch in batched(texts, 256, strict=False):
            tokens = tokenizer(list(batch), padding=True, return_tensors="pt")
            vectors.append((model(**tokens).last_hidden_state * tokens.attention_mask[..., None]).sum(1))
    return torch.nn.functional.normalize(torch.cat(vectors)).numpy()


def _senses(noun: str) -> list[Any]:
    """The usual one first."""
    from nltk.corpus import wordnet

    return wordnet.synsets(noun.replace(" ", "_"), "n")


def _is_concrete(noun: str) -> bool:
    """In every sense: "warmer" and "earth" are not."""
    from nltk.corpus import wordnet

    return all(sense.lexname() in (*CONCRETE, "verb.contact") for sense in wordnet.synsets(noun))


def _nouns() -> list[str]:
    """Things that are made, eaten or alive, and whatever else WordNet's corpus uses."""
    from nltk.corpus import wordnet

    lemmas = (lemma for sense in wordnet.all_synsets("n") for lemma in sense.lemmas())
    kept = {lemma.name() for lemma in lemmas if lemma.synset().lexname() in CONCRETE or lemma.count()}
    return sorted((noun for noun in kept if noun.isalpha() and noun.islower()), key=lambda noun: (len(noun), noun))


def main() -> None:
    nouns, classes = _nouns(), sorted(map(spaced, {*built_in().classes, *built_in().kinds}))
    vectors = embedded([*classes, *nouns])
    similarities = vectors[len(classes) :] @ vectors[: len(classes)].T
    named = {
        next((sense for sense in _senses(name) if sense.lexname() in CONCRETE), None): number
        for number, name in enumerate(classes)
    }
    synonyms = {
        noun: classes[number]
        for noun, row in zip(nouns, similarities, strict=True)
        if (number := named.get(_senses(noun)[0])) is not None
        and row[number] >= LEAST_SIMILARITY
        and noun not in classes
        and _is_concrete(noun)
    }
    nearest = np.argsort(-similarities)[:, :NEAREST].astype(np.uint16)
    save_weights(TABLE, {"nearest": nearest}, {"classes": classes, "words": " ".join(nouns), "synonyms": synonyms})


if __name__ == "__main__":
    main()
