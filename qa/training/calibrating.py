"""Fits the calibration on questions about scenes that the model was not trained on."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from sklearn.linear_model import LogisticRegression

from qa.answering.model import Model
from qa.answering.rooms import reader_for, worked_out
from qa.answering.setting import Setting
from qa.parallel import in_parallel
from qa.training.grounding import Lesson

GENERATED_WEIGHT = 0.2  # beside a question that a person asked

Trial = tuple[str, list[float], bool, float]  # what is asked for, the evidence, whether the answer is right, its weight


def _trials(lesson: Lesson, model: Model) -> list[Trial]:
    reader, lexicon = reader_for(Setting(lesson.scene).worlds, False)
    return [
        (
            working.asks,
            working.clues,
            example.accepts(next(iter(working.answer.distribution))),
            GENERATED_WEIGHT if example.generated else 1,
        )
        for example in lesson.examples
        if (working := worked_out(example.question, reader, lexicon, model)).clues
    ]


def fit_calibration(model: Model, lessons: Sequence[Lesson]) -> dict[str, list[float]]:
    by_kind = defaultdict(list)
    for trials in in_parallel(partial(_trials, model=model), lessons, "Calibrating", seconds_each=0.2):
        for asks, *trial in trials:
            by_kind[asks].append(trial)
    return {
        asks: LogisticRegression(fit_intercept=False).fit(*map(list, zip(*trials, strict=True))).coef_[0].tolist()
        for asks, trials in by_kind.items()
    }
