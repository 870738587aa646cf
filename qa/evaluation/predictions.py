"""`mwqa eval PAIRS`: how often a model is right, declines and is wrong."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from qa.answering.inference import answer_in
from qa.answering.setting import Setting
from qa.api import setting_of
from qa.evaluation.statistics import calibration_error, with_interval
from qa.evaluation.tables import table
from qa.logic.engine import TimeLimitError
from qa.pairs import Pair, by_image, find_image, read_pairs
from qa.parallel import in_parallel
from worlds.storage import StrPath

FEW_IMAGES = 20  # with fewer, intervals are over questions


@dataclass(frozen=True)
class Prediction:
    pair: Pair
    guess: str  # the top of the distribution, even if the question was declined
    confidence: float = 0.0
    answered: bool = True

    @property
    def right(self) -> float:
        return self.answered * self.pair.credit(self.guess)


def predicted(pair: Pair, setting: Setting) -> Prediction:
    try:
        answer = answer_in(setting, pair.question, pair.options)
    except TimeLimitError:
        return Prediction(pair, "", answered=False)
    return Prediction(pair, *next(iter(answer.distribution.items()), ("", 0.0)), answer.status == "answered")


def _about_one(job: tuple[Path, list[Pair]], settings: dict[str, Any]) -> list[Prediction]:
    setting = setting_of(job[0], **settings)
    return [predicted(pair, setting) for pair in job[1]]


def predictions_for(
    path: Path, images: StrPath | None = None, scheduler: str | None = None, **settings: Any
) -> list[Prediction]:
    """In the order of the file. `settings` are as for `ask`."""
    pairs = read_pairs(path)
    jobs = [(find_image(name, Path(images or path.parent)), asked) for name, asked in by_image(pairs).items()]
    work = in_parallel(
        partial(_about_one, settings=settings), jobs, "Asking", seconds_each=0.2, scheduler=scheduler, delay=1
    )
    found = {prediction.pair: prediction for some in work for prediction in some}
    return [found[pair] for pair in pairs]


def summary(predictions: Sequence[Prediction]) -> str:
    """A row for all the questions, for each set, and for each kind in it."""
    groups = defaultdict(list)
    for each in predictions:
        for key in {("", ""), (each.pair.set, ""), (each.pair.set, each.pair.kind)}:
            groups[key].append(each)
    keys = [key for key in sorted(groups) if key == ("", "") or len(groups[key]) < len(predictions)]
    rows = [[": ".join(filter(None, key)) or "**all**", *scores(groups[key])] for key in keys]
    return table(["questions", *MEASURES], rows)


MEASURES = ("number", "right, %", "declined, %", "wrong, %", "calibration error")


def scores(predictions: Sequence[Prediction]) -> list[str]:
    """A declined question is not right. Calibration is that of the questions answered."""
    images = [each.pair.image for each in predictions]
    groups = images if len(set(images)) >= FEW_IMAGES else list(map(str, range(len(images))))

    def share(values: Iterable[float]) -> str:
        return with_interval(list(map(float, values)), groups)

    answered = [each for each in predictions if each.answered]
    return [
        str(len(predictions)),
        share(each.right for each in predictions),
        share(not each.answered for each in predictions),
        share(each.answered - each.right for each in predictions),
        f"{calibration_error([a.confidence for a in answered], [a.right for a in answered]):.3f}" if answered else "-",
    ]
