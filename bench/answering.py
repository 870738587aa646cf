"""Answering, in passes: one bare forward pass of `facebook/dinov2-small` at 448×336 in the same run."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
from PIL import Image

from bench.timing import median, random_scene, random_web, timed
from qa import ask, perceive
from qa.evaluation.tables import table
from qa.experiments.datasets import daquar
from qa.pairs import by_image
from qa.vocabulary import built_in
from worlds.drawing.webs import draw_web
from worlds.training import nyu

PHOTOS = 12
MWQA = [sys.executable, "-m", "qa"]
QUESTIONS = (
    "What is on the table?",
    "How many chairs are there?",
    "Is there a lamp next to the sofa?",
    "Where is the lamp?",
    "What colour is the largest chair?",
    "Are there more pillows than books?",
    "What is left of the bed?",
    "What is the red object on the table in front of the sofa to the left of the window?",
)
LONG_QUESTION = (
    "Could you please tell me what is the colour of the largest {} that is to the left of the brown table and in front "
    "of the white wall but not behind the sofa that is near the window in this photo"
)
WEB_QUESTIONS = (
    "What eats the {}?",
    "If all the {} died, what would happen to the {}?",
    "How many predators does the {} have?",
    "Which predators eat the {}?",
    "What would happen if the {} increased?",
    "Is the {} a top predator?",
    "What contains matter that was once part of the {}?",
)
Rows = Iterator[tuple[str, list[float]]]


def one_pass() -> float:
    import torch
    from transformers import AutoModel

    model, pixels = AutoModel.from_pretrained("facebook/dinov2-small").eval(), torch.zeros(1, 3, 336, 448)
    with torch.inference_mode():
        return median(timed(model, pixels)[0] for _ in range(9))


def real_photos() -> dict[Path, list[str]]:
    """With people's questions about each."""
    if not (nyu.available() and daquar.available()):
        return {}
    asked = by_image(daquar.pairs("full", "test"))
    frames = [frame for frame in nyu.frames("test") if len(asked[frame.name]) > 8][::20][:PHOTOS]
    return {frame.photo: [pair.question for pair in asked[frame.name]] for frame in frames}


def _further(answer: Callable[[str], Any], questions: Iterable[str] = QUESTIONS) -> list[float]:
    answer("Is there a bed?")
    return [timed(answer, question)[0] for question in questions]


def _command(*arguments: object) -> list[float]:
    command = [*MWQA, *map(str, arguments)]
    return [timed(subprocess.run, command, capture_output=True, check=True)[0] for _ in range(5)]


@contextmanager
def _running(*arguments: object) -> Iterator[Any]:
    with subprocess.Popen([*MWQA, *map(str, arguments)], stdin=-1, stdout=-1, text=True, bufsize=1) as process:
        try:
            yield process
        finally:
            process.terminate()


def _interfaces(photos: dict[Path, list[str]]) -> Rows:
    first, further = [], []
    for photo, (opening, *questions) in photos.items():
        first.append(timed(ask, photo, opening)[0])
        further += [timed(ask, photo, question)[0] for question in questions]
    yield "Python: a further question", further
    yield "Python: the first answer on a new photo", first
    yield "Python: `explain()`", [timed(ask(photo, questions[0]).explain)[0] for photo, questions in photos.items()]
    yield "`mwqa ask` on a photo that it has seen", _command("ask", photo, QUESTIONS[0])
    yield "`mwqa --help`", _command("--help")
    with _running("repl", photo) as repl:

        def typed(question: str) -> None:
            print(f'ask("{question}").', file=repl.stdin)
            next(line for line in repl.stdout if line.startswith("true"))

        yield "REPL: a further question", _further(typed, [*QUESTIONS, *questions])
    with (
        _running("serve", "--port", 0) as server,
        httpx.Client(base_url=server.stdout.readline().split()[-1], trust_env=False) as web,
    ):
        further = []
        for photo, questions in photos.items():
            about = {"scene": web.post("/api/scenes", files={"file": photo.read_bytes()}).json()["id"]}
            further += _further(lambda q, about=about: web.post("/api/ask", json=about | {"question": q}), questions)  # type: ignore[misc]
        yield "HTTP: a further question", further
        yield (
            "HTTP: a goal in the sandbox",
            [timed(web.post, "/api/query", json=about | {"goal": "seen(X)"})[0] for _ in range(5)],
        )


def _photo_sizes(photo: Path, folder: Path) -> Rows:
    for megapixels, size in ((12, (4000, 3000)), (50, (8160, 6120))):
        (image := Image.open(photo).resize(size)).save(path := folder / f"{megapixels}.jpg")
        yield f"{megapixels} megapixels: the first answer", [timed(ask, path, QUESTIONS[0])[0]]
        yield f"{megapixels} megapixels: a further question", _further(lambda q, path=path: ask(path, q))  # type: ignore[misc]
    yield "50 megapixels in memory: a further question", _further(lambda question: ask(image, question))


def _scene_sizes(scene: Any) -> Rows:
    nouns = ("chair", "box", "lamp", "book", "bag")
    yield "3 words", _further(lambda question: ask(scene, question), [f"How many {noun}?" for noun in nouns])
    yield "40 words", _further(lambda question: ask(scene, question), map(LONG_QUESTION.format, nouns))
    for count in (25, 100_000):
        yield f"{count:,} worlds", _further(lambda q, count=count: ask(scene, q, worlds=count))  # type: ignore[misc]
    for size in (5, 500):
        crowded = random_scene(size, built_in().classes[:37], 0, guesses=4)
        yield f"{size} segments", _further(lambda q, crowded=crowded: ask(crowded, q))  # type: ignore[misc]


def _webs() -> Rows:
    for size in (5, 20, 100):
        web = random_web(size, 0)
        questions = [q.format(web.names[n % size], web.names[-1]) for n, q in enumerate(WEB_QUESTIONS * 2)]
        yield f"a web of {size} organisms", _further(lambda q, web=web: ask(web, q), questions)  # type: ignore[misc]
    diagrams = [draw_web(random_web(9, seed)) for seed in range(4)]
    yield "the first answer on a new diagram", [timed(ask, image, "What is a producer?")[0] for image in diagrams][1:]


def report() -> str:
    unit, photos = one_pass(), real_photos()
    with TemporaryDirectory() as folder:
        os.environ["MWQA_CACHE"] = folder
        warming = next(iter(photos), None)
        scene = perceive(warming) if warming else random_scene(30, built_in().classes[:37], 1, guesses=4)
        for question in (*QUESTIONS, "Is there a tabel?"):
            ask(scene, question)
        rows = [*_scene_sizes(scene), *_webs()]
        if warming:
            del photos[warming]
            rows = [*_interfaces(photos), *_photo_sizes(warming, Path(folder)), *rows]
    cells = [[title, *(f"{p / unit:.3f}" for p in np.percentile(seconds, (50, 99)))] for title, seconds in rows]
    missing = "" if warming else "\n\nPhotos were not timed: that needs the data sets."
    return table([f"in passes, of {1000 * unit:.0f} ms", "median", "99th percentile"], cells) + missing
