"""Memory, each time in a process of its own."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from bench.answering import QUESTIONS, real_photos
from bench.timing import peak_memory, random_scene
from qa import ask
from qa.cli import NoTorch
from qa.evaluation.tables import table
from qa.vocabulary import built_in

SCENES, QUESTIONS_EACH = 1000, 20


def _one_photo(path: Path) -> float:
    sys.meta_path.insert(0, NoTorch())  # as in a plain install
    ask(path, QUESTIONS[0])
    return peak_memory()


def _many_questions() -> list[float]:
    sys.meta_path.insert(0, NoTorch())
    peaks, classes = [], built_in().classes[:60]
    for seed in range(SCENES):
        scene = random_scene(20, classes, seed, guesses=3)
        for number in range(QUESTIONS_EACH):
            noun = classes[(seed + number) % len(classes)].replace("_", " ")
            ask(scene, QUESTIONS[number % 7].replace("lamp", noun).replace("table", noun))
        peaks.append(peak_memory())
    return peaks


def _apart(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def report() -> str:
    rows = []
    with TemporaryDirectory() as folder:
        os.environ["MWQA_CACHE"] = folder
        for photo in list(real_photos())[:1]:
            for name, mode in (("JPEG", "RGB"), ("PNG", "RGBA")):
                path = Path(folder, f"large.{name}")
                Image.open(photo).resize((8160, 6120)).convert(mode).save(path, compress_level=1)
                rows.append([f"a 50-megapixel {name}", f"{_apart(_one_photo, path):.2f}"])
    peaks = _apart(_many_questions)
    for scenes in (SCENES // 10, SCENES // 2, SCENES):
        rows.append([f"{scenes * QUESTIONS_EACH:,} questions about {scenes:,} scenes", f"{peaks[scenes - 1]:.3f}"])
    return table(["peak memory", "GB"], rows)
