"""Answering, in passes: one bare forward pass of `facebook/dinov2-small` at 448×336 in the same run."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from bench.timing import median, random_scene, timed
from qa import ask, perceive
from qa.evaluation.tables import table
from qa.training import daquar
from qa.training.recipe import by_image
from qa.vocabulary import built_in
from worlds.training import nyu

PHOTOS = 12
QUESTIONS = (
    "What is on the table?", "How many chairs are there?", "Is there a lamp next to the sofa?", "Where is the lamp?",
    "What colour is the largest chair?", "Are there more pillows than books?", "What is left of the bed?",
    "What is the red object on the table in front of the sofa to the left of the window?",
)  # fmt: skip


def one_pass() -> float:
    import torch
    from transformers import AutoModel

    model, pixels = AutoModel.from_pretrained("facebook/dinov2-small").eval(), torch.zeros(1, 3, 336, 448)
    with torch.inference_mode():
        return median(timed(model, pixels)[0] for _ in range(9))


def _photos(folder: Path) -> dict[Path, list[str]]:
    """Real photos with people's questions, where the data sets are at hand."""
    if nyu.available() and daquar.available():
        asked = by_image(daquar.pairs("full", "test"))
        frames = [frame for frame in nyu.frames("test") if len(asked[frame.name]) > 8][::20][:PHOTOS]
        return {frame.photo: [pair.question for pair in asked[frame.name]] for frame in frames}
    for seed in range(PHOTOS):
        blocks = np.random.default_rng(seed).integers(256, size=(6, 8, 3), dtype=np.uint8)
        Image.fromarray(blocks).resize((640, 480), Image.Resampling.NEAREST).save(folder / f"{seed}.jpg")
    return {folder / f"{seed}.jpg": list(QUESTIONS) for seed in range(PHOTOS)}


def report() -> str:
    unit = one_pass()
    with TemporaryDirectory() as folder:
        os.environ["MWQA_CACHE"] = folder
        (warming, wordings), *photos = _photos(Path(folder)).items()
        for question in (*wordings, "Is there a tabel?"):
            ask(warming, question)
        first, further = [], []
        for photo, (opening, *questions) in photos:
            first.append(timed(ask, photo, opening)[0])
            further += [timed(ask, photo, question)[0] for question in questions]
        rows = {
            "a further question, median": median(further),
            "a further question, 99th percentile": float(np.percentile(further, 99)),
            "the first answer on a new photo": median(first),
            "`mwqa --help`": median(
                timed(subprocess.run, [sys.executable, "-m", "qa", "--help"], capture_output=True)[0] for _ in range(5)
            ),
        }
        for count in (25, 100_000):
            ask(scene := perceive(warming), "Is there a bed?", worlds=count)
            rows[f"a further question, {count:,} worlds"] = median(
                timed(ask, scene, q, worlds=count)[0] for q in QUESTIONS
            )
        for size in (5, 500):
            ask(scene := random_scene(size, built_in().classes[:37], 0, guesses=4), "Is there a bed?")
            rows[f"a further question, {size} segments"] = median(timed(ask, scene, q)[0] for q in QUESTIONS)
    return table(
        [f"a pass takes {1000 * unit:.0f} ms", "passes"],
        [[title, f"{seconds / unit:.3f}"] for title, seconds in rows.items()],
    )
