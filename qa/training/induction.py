"""Learns what new words mean from answers alone, by trying each known meaning in their place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from tqdm import tqdm

from qa.answering.model import Model
from qa.answering.rooms import reader_for, worked_out
from qa.answering.setting import Setting
from qa.language.rooms import lexicon_for
from qa.training.grounding import WORLDS, Example, Lesson
from worlds.scene import Scene

FEWEST_USES = 3
MOST_USES = 12  # that are tried
MOST_PHRASES = 40
LEAST_FIT = 0.5  # the mean probability of the right answers under a meaning that is adopted
LEAST_GAIN = 0.1  # over meaning nothing at all
STAND_INS = (
    "on",
    "in",
    "under",
    "above",
    "left of",
    "right of",
    "in front of",
    "behind",
    "next to",
    "between",
    "largest",
    "smallest",
    "tallest",
    "shortest",
    "nearest",
    "farthest",
    "leftmost",
    "rightmost",
    "highest",
    "lowest",
    "not",
    "and",
    "or",
    "how many",
    "color",
    "where",
    "what",
    "object",
)

Use = tuple[Scene, Example]


def with_new_phrases(model: Model, lessons: Sequence[Lesson]) -> Model:
    uses: dict[str, list[Use]] = defaultdict(list)
    for lesson in lessons:
        lexicon = lexicon_for(lesson.scene)
        for example in lesson.examples:
            sentence = lexicon.read(example.question, model.taught)
            for unknown, run in groupby(sentence.words, sentence.unknown.__contains__):
                if unknown:
                    uses[" ".join(run)].append((lesson.scene, example))
    common = sorted((phrase for phrase in uses if len(uses[phrase]) >= FEWEST_USES), key=lambda p: -len(uses[p]))
    for phrase in tqdm(common[:MOST_PHRASES], "New words", disable=not common):
        tried = uses[phrase][:: -(-len(uses[phrase]) // MOST_USES)]
        if (meaning := _best_meaning(phrase, tried, model)) is not None:
            model = replace(model, taught=model.taught | {phrase: meaning})
    return model


def _best_meaning(phrase: str, uses: list[Use], model: Model) -> str | None:
    names = {name for scene, _ in uses for s in scene.segments for name, p in (s.classes | s.colors).items() if p > 0.5}
    meanings = ["", *STAND_INS, *(name.replace("_", " ").lower() for name in sorted(names))]
    fits = np.zeros(len(meanings))
    for scene, example in uses:
        reader, lexicon = reader_for(Setting(scene, count=WORLDS).worlds, model.paper)
        for number, meaning in enumerate(meanings):
            answer = worked_out(
                example.question, reader, lexicon, replace(model, taught=model.taught | {phrase: meaning})
            ).answer
            if answer.status == "answered":
                fits[number] += sum(p for value, p in answer.distribution.items() if example.accepts(value)) / len(uses)
    best = fits.argmax() if fits.max() > fits[0] + LEAST_GAIN else 0
    return meanings[best] if fits[best] >= LEAST_FIT else None
