"""Puts DAQUAR's test questions to the product under different conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from qa.api import setting_of
from qa.evaluation.predictions import Prediction, predicted
from qa.experiments.datasets import daquar
from qa.experiments.tables import wups
from qa.pairs import Pair, by_image
from qa.parallel import in_parallel
from worlds.readers.sources import perceive
from worlds.sampling import DEFAULT_WORLDS
from worlds.scene import Scene
from worlds.storage import replacing
from worlds.training import nyu
from worlds.training.scenes import coarsened, labelled_scene

BENCHMARK_SPELLING = {ours: theirs for theirs, ours in nyu.SPELLING.items() if theirs not in ("desser", "trolly")}


@dataclass(frozen=True)
class Condition:
    edition: str  # of DAQUAR: full or reduced
    model: str
    scenes: str = "auto"  # auto, auto37, human, human37, or shuffled among the questions
    worlds: int = DEFAULT_WORLDS

    @property
    def name(self) -> str:
        return f"{self.edition}-{self.model}-{self.scenes}-{self.worlds}"


def submitted(prediction: Prediction) -> str:
    """The answer in the benchmark's spelling; a declined question has none."""
    return re.sub(r"\w+", lambda word: BENCHMARK_SPELLING.get(word[0], word[0]), prediction.guess) * prediction.answered


def wups_of(prediction: Prediction, threshold: float) -> float:
    return wups.wups(prediction.pair.answer, submitted(prediction), threshold)


def _scene(frame: nyu.Frame, scenes: str) -> Scene:
    if scenes.startswith("human"):
        return labelled_scene(frame, coarse=scenes == "human37")
    return coarsened(perceive(frame.photo)) if scenes == "auto37" else perceive(frame.photo)


def _predict(
    job: tuple[nyu.Frame, nyu.Frame, dict[str, list[Pair]]], conditions: Sequence[Condition]
) -> dict[Condition, list[Prediction]]:
    frame, stranger, asked = job
    found = {}
    for each in conditions:
        if asked[each.edition]:
            scene = _scene(stranger if each.scenes == "shuffled" else frame, each.scenes)
            setting = setting_of(scene, worlds=each.worlds, model=each.model)
            found[each] = [predicted(pair, setting) for pair in asked[each.edition]]
    return found


def predict(conditions: Sequence[Condition], scheduler: str | None) -> dict[Condition, list[Prediction]]:
    """The predictions under each, in the order of the test file."""
    frames = nyu.frames("test")
    strangers = Random(0).sample(frames, len(frames))
    pairs = {edition: daquar.pairs(edition, "test") for edition in ("full", "reduced")}
    asked = {edition: by_image(found) for edition, found in pairs.items()}
    jobs = [
        (f, s, {edition: asked[edition][f.name] for edition in asked}) for f, s in zip(frames, strangers, strict=True)
    ]
    work = in_parallel(partial(_predict, conditions=conditions), jobs, "DAQUAR", seconds_each=1, scheduler=scheduler)
    found = {(each, p.pair): p for results in work for each, predictions in results.items() for p in predictions}
    return {each: [found[each, pair] for pair in pairs[each.edition]] for each in conditions}


def write_predictions(predictions: Sequence[Prediction], folder: Path, name: str) -> None:
    """On alternating lines, as in the data set; and answers alone, as the benchmark's scoring script takes them."""
    with replacing(folder / f"{name}.txt") as scratch:
        scratch.write_text("".join(f"{p.pair.question}\n{submitted(p)}\n" for p in predictions), encoding="utf-8")
    with replacing(folder / f"{name}.answers.txt") as scratch:
        scratch.write_text("".join(f"{submitted(p)}\n" for p in predictions), encoding="utf-8")
