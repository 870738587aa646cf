"""`python -m qa.experiments.recipes`: rebuilds the colour model, then the four question-answering models that ship."""

from dataclasses import replace

import numpy as np

from qa.answering.model import SHIPPED, Model
from qa.experiments.recipes import colors
from qa.experiments.recipes import rooms as recipe
from qa.parallel import in_parallel
from qa.training.calibrating import fit_calibration
from qa.training.grounding import Lesson, Search
from qa.training.trainer import Schedule, fitted, grounded
from worlds.readers.perception import WEIGHTS
from worlds.training import nyu
from worlds.training.scenes import prepare
from worlds.weights import save_weights


def learn_language(lessons: list[Lesson]) -> Model:
    """From no weights at all, so the first beam is wide."""
    model = fitted(grounded(lessons[::2], Model(), Search(beam=14, parses=24)), Model(), Schedule(epochs=3))
    return fitted(grounded(lessons, model, Search(beam=8, parses=10)), model, Schedule(epochs=3))


def learn_photos(start: Model, language: list[Lesson], edition: str, scorers: int) -> Model:
    """Calibrated on the validation scenes while they are held out, and then trained again with them."""
    frames, search = nyu.frames("train"), Search(beam=8, parses=6)
    held_out = [frame for frame in frames if frame.held_out]
    unseen = {frame.name for frame in held_out}
    lessons = [*language, *recipe.photo_lessons(frames, edition), *recipe.mirrored_lessons(frames, edition)]
    rest = [lesson for lesson in lessons if lesson.scene.image not in unseen]
    trial = fitted(grounded(rest, start, search), Model(start.parser), Schedule(epochs=4, scorers=min(scorers, 2)))
    validation = [*recipe.photo_lessons(held_out, edition, 30), *recipe.mirrored_lessons(held_out, edition)]
    calibration = fit_calibration(trial, validation)
    final = fitted(grounded(lessons, trial, search), Model(start.parser), Schedule(epochs=4, scorers=scorers))
    return replace(final, calibration=calibration)


def learn_paper(start: Model, language: list[Lesson], edition: str) -> Model:
    lessons = [*language, *recipe.photo_lessons(nyu.frames("train"), edition, 0)]
    model = Model(start.parser)
    return fitted(grounded(lessons, model, Search(beam=8, parses=8, paper=True)), model, Schedule(epochs=3, scorers=0))


def main() -> None:
    correction = colors.fit_correction(colors.sightings()).astype(np.float32)
    save_weights(WEIGHTS / "colors.safetensors", {"correction": correction}, {})
    frames = nyu.frames("train")
    list(in_parallel(prepare, frames, "Scenes", seconds_each=0.2))
    language = recipe.language_lessons([frame for frame in frames if not frame.held_out])
    start = learn_language(language)
    learn_photos(start, language, "full", scorers=3).save(SHIPPED / "default.safetensors")
    learn_photos(start, language[::4], "reduced", scorers=2).save(SHIPPED / "reduced.safetensors")
    learn_paper(start, language[::4], "full").save(SHIPPED / "paper.safetensors")
    learn_paper(start, language[::4], "reduced").save(SHIPPED / "paper-reduced.safetensors")


if __name__ == "__main__":
    main()
