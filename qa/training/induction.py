"""Learns what new words mean from answers alone, by trying each known meaning in their place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from qa.answering.inference import answer_in
from qa.answering.model import Model
from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreted, interpreter_in
from qa.training.derivations import Case, credit_for
from worlds.sampling import best_world

FEWEST_USES = 3
MOST_USES = 12  # that are tried
MOST_PHRASES = MOST_NAMES = 40
LEAST_FIT = 0.5  # the mean probability of the right answers under a meaning that is adopted
LEAST_GAIN = 0.1  # over meaning nothing at all


def with_new_phrases(cases: Sequence[Case], setting: Setting) -> Model:
    """The setting's model, taught each unknown phrase that some known meaning explains."""
    uses: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if case.question:
            for phrase in interpreted(replace(setting, situation=case.situation), case.question, case.options).unknown:
                uses[phrase].append(case)
    common = sorted((phrase for phrase in uses if len(uses[phrase]) >= FEWEST_USES), key=lambda p: -len(uses[p]))
    for phrase in tqdm(common[:MOST_PHRASES], "New words", delay=1):
        tried = uses[phrase][:: -(-len(uses[phrase]) // MOST_USES)]
        if (meaning := _best_meaning(phrase, tried, setting)) is not None:
            setting = _taught(setting, phrase, meaning)
    return setting.trained


def _taught(setting: Setting, phrase: str, meaning: str) -> Setting:
    return replace(setting, model=replace(setting.trained, taught=setting.trained.taught | {phrase: meaning}))


def _meanings(settings: Sequence[Setting]) -> list[str]:
    """Nothing, the lexicon's meanings, and the commonest names in the situations."""
    interpreter = interpreter_in(settings[0])
    names = Counter(
        str(fact[-1]) for each in settings for fact in best_world(each.situation).facts_in(0) if fact[0] != "chosen"
    )
    names.update(interpreter.vocabulary.entities or ())
    return [
        "",
        *interpreter.stand_ins(),
        *(name.replace("_", " ").lower() for name, _ in names.most_common(MOST_NAMES)),
    ]


def _best_meaning(phrase: str, uses: list[Case], setting: Setting) -> str | None:
    settings = [replace(setting, situation=case.situation) for case in uses]
    fits = np.zeros(len(meanings := _meanings(settings)))
    for done, (case, own) in enumerate(zip(uses, settings, strict=True)):
        credit, reachable = credit_for(case, own), fits + 1 - done / len(uses)
        for number in np.flatnonzero(reachable >= LEAST_FIT):
            answer = answer_in(_taught(own, phrase, meanings[number]), str(case.question), case.options)
            if answer.status == "answered":
                fits[number] += sum(p * credit(value) for value, p in answer.distribution.items()) / len(uses)
    best = fits.argmax() if fits.max() > fits[0] + LEAST_GAIN else 0
    return meanings[best] if fits[best] >= LEAST_FIT else None
