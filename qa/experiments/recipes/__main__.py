"""`python -m qa.experiments.recipes`: rebuilds the colour model, then the four question-answering models that ship."""

import numpy as np

from qa.answering.model import SHIPPED
from qa.experiments.recipes import colors, rooms
from worlds.readers.perception import WEIGHTS
from worlds.training import nyu
from worlds.weights import save_weights

NAMES = {"full": ("default", "paper"), "reduced": ("reduced", "paper-reduced")}
REHEARSED = 8  # one in so many generated questions goes with people's


def main() -> None:
    correction = colors.fit_correction(colors.sightings()).astype(np.float32)
    save_weights(WEIGHTS / "colors.safetensors", {"correction": correction}, {})
    frames = nyu.frames("train")
    start = rooms.learn_language(language := rooms.language_cases(frames))
    for edition, (default, paper) in NAMES.items():
        cases = [*language[::REHEARSED], *rooms.photo_cases(frames, edition)]
        rooms.learn_photos(start, cases).save(SHIPPED / f"{default}.safetensors")
        rooms.learn_photos(start, cases, paper=True).save(SHIPPED / f"{paper}.safetensors")


if __name__ == "__main__":
    main()
