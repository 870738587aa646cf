"""Puts DAQUAR's test questions through `ask()` under different settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from qa.api import ask
from qa.experiments.datasets import daquar
from qa.experiments.datasets.daquar import Pair
from qa.experiments.recipes.rooms import by_image
from qa.experiments.tables import wups
from qa.parallel import in_parallel
from worlds.colors import COLORS
from worlds.readers.sources import perceive
from worlds.sampling import DEFAULT_WORLDS
from worlds.scene import Scene
from worlds.storage import replacing
from worlds.training import nyu
from worlds.training.scenes import coarsened, labelled_scene

BENCHMARK_SPELLING = {ours: theirs for theirs, ours in nyu.SPELLING.items() if theirs not in ("desser", "trolly")}


@dataclass(frozen=True)
class Setting:
    edition: str  # of DAQUAR: full or reduced
    model: str
    scenes: str = "auto"  # auto, auto37, human, human37, or shuffled among the questions
    worlds: int = DEFAULT_WORLDS

    @property
    def name(self) -> str:
        return f"{self.edition}-{self.model}-{self.scenes}-{self.worlds}"


@dataclass(frozen=True)
class Prediction:
    """The top of the distribution, whether or not the question was answered, in the benchmark's spelling."""

    pair: Pair
    answer: str
    confidence: float = 0.0
    answered: bool = True

    @property
    def right(self) -> float:
        return wups.accuracy(self.pair.written_answer, self.answer)

    def wups(self, threshold: float) -> float:
        return wups.wups(self.pair.written_answer, self.answer, threshold)

    @property
    def kind(self) -> str:
        truth = self.pair.answer
        if all(item.isdigit() for item in truth):
            return "counting"
        return "colour" if truth <= set(COLORS) else "several objects" if len(truth) > 1 else "one object"


def _scene(frame: nyu.Frame, scenes: str) -> Scene:
    if scenes.startswith("human"):
        return labelled_scene(frame, coarse=scenes == "human37")
    return coarsened(perceive(frame.photo)) if scenes == "auto37" else perceive(frame.photo)


def _predict(
    job: tuple[nyu.Frame, nyu.Frame, dict[str, list[Pair]]], settings: Sequence[Setting]
) -> list[list[Prediction]]:
    frame, stranger, asked = job
    results = []
    for setting in settings:
        predictions = []
        scene = (
            _scene(stranger if setting.scenes == "shuffled" else frame, setting.scenes)
            if asked[setting.edition]
            else None
        )
        for pair in asked[setting.edition]:
            answer = ask(scene or frame.photo, pair.question, worlds=setting.worlds, model=setting.model)
            best, confidence = next(iter(answer.distribution.items()), ("", 0.0))
            spelt = re.sub(r"\w+", lambda word: BENCHMARK_SPELLING.get(word[0], word[0]), best)
            predictions.append(Prediction(pair, spelt, confidence, answer.status == "answered"))
        results.append(predictions)
    return results


def predict(settings: Sequence[Setting], scheduler: str | None) -> dict[Setting, list[Prediction]]:
    """Each setting's predictions, in the order of the test file."""
    frames = nyu.frames("test")
    strangers = Random(0).sample(frames, len(frames))
    pairs = {edition: daquar.pairs(edition, "test") for edition in ("full", "reduced")}
    asked = {edition: by_image(found) for edition, found in pairs.items()}
    jobs = [
        (f, s, {edition: asked[edition][f.name] for edition in asked}) for f, s in zip(frames, strangers, strict=True)
    ]
    found: dict[Setting, dict[Pair, Prediction]] = {setting: {} for setting in settings}
    work, title = partial(_predict, settings=settings), f"DAQUAR, {len(settings)} settings"
    for results in in_parallel(work, jobs, title, seconds_each=1, scheduler=scheduler):
        for setting, predictions in zip(settings, results, strict=True):
            found[setting] |= {prediction.pair: prediction for prediction in predictions}
    return {setting: [found[setting][pair] for pair in pairs[setting.edition]] for setting in settings}


def write_predictions(predictions: Sequence[Prediction], folder: Path, name: str) -> None:
    """On alternating lines, as in the data set; and answers alone, as the benchmark's scoring script takes them."""
    with replacing(folder / f"{name}.txt") as scratch:
        scratch.write_text("".join(f"{p.pair.question}\n{p.answer}\n" for p in predictions), encoding="utf-8")
    with replacing(folder / f"{name}.answers.txt") as scratch:
        scratch.write_text("".join(f"{p.answer}\n" for p in predictions), encoding="utf-8")
