"""`make eval`: prints every figure, and writes them with the plots and predictions to a folder."""

from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from qa.evaluation.tables import table
from qa.experiments.datasets import daquar, scene
from qa.experiments.tables.everyday import everyday_table
from qa.experiments.tables.perception import perception_scores
from qa.experiments.tables.photos import photo_sections
from qa.experiments.tables.readings import readings_table
from qa.parallel import in_parallel
from worlds.readers.sources import can_read_diagrams, perceive
from worlds.storage import data_folder, replacing
from worlds.training import coco, nyu
from worlds.training.diagrams import ai2d, real


def _rooms(folder: Path, scheduler: str | None) -> Iterator[tuple[str, str]]:
    if not (nyu.available() and daquar.available()):
        yield "Everyday questions (generated)", everyday_table([], scheduler)
        advice = "Run `make data`, or set MWQA_DATA, for the full tables."
        yield "DAQUAR", f"Not measured: the data sets are not in {data_folder()}. {advice}"
        return
    from qa.experiments.tables.benchmark import daquar_sections

    frames = nyu.frames("test")
    scenes = in_parallel(perceive, [frame.photo for frame in frames], "Perceiving", seconds_each=1, scheduler=scheduler)
    scores = perception_scores(frames, list(scenes))
    yield "Perception, NYU test frames", table(["measure", "%"], [[name, f"{s:.1f}"] for name, s in scores.items()])
    yield from daquar_sections(folder, scheduler)
    yield "Everyday questions (generated)", everyday_table(frames, scheduler)
    if find_spec("torch"):
        from qa.experiments.tables.synthetic import synthetic_sections

        yield from synthetic_sections()
    else:
        yield "The paper's Table 3", "Not measured: it trains a parser, which needs the `train` extra."


def _photos(_: Path, scheduler: str | None) -> Iterator[tuple[str, str]]:
    if coco.available():
        yield from photo_sections(scheduler)
    else:
        yield "Everyday photos", f"Not measured: COCO is not in {data_folder()}."


def _food_webs(*_: object) -> Iterator[tuple[str, str]]:
    if not ai2d.available():
        yield "Food webs", f"Not measured: the data sets are not in {data_folder()}."
        return
    from qa.experiments.tables.foodwebs import food_web_sections

    yield from food_web_sections()


def _diagrams(*_: object) -> Iterator[tuple[str, str]]:
    if not (real.available() and can_read_diagrams()):
        yield "Real diagrams", "Not measured: it needs the diagrams with their links, and the `diagrams` extra."
        return
    from qa.experiments.tables.diagrams import diagram_table

    for half in real.HALVES:
        yield f"Real diagrams: the {half} half", diagram_table(half)


def _scorers(*_: object) -> Iterator[tuple[str, str]]:
    if not (ai2d.available() and find_spec("torch")):
        yield "Scorers of choices", "Not measured: it needs the food webs of AI2D, and the `train` extra."
        return
    from qa.experiments.tables.scorers import scorer_sections

    yield from scorer_sections()


def _scene(*_: object) -> Iterator[tuple[str, str]]:
    if not (scene.available() and find_spec("torch")):
        yield "Scene", "Not measured: it needs the Scene data set, and the `train` extra."
        return
    from qa.experiments.tables.descriptions import description_sections

    yield from description_sections()


def _readings(*_: object) -> Iterator[tuple[str, str]]:
    yield "Readings", readings_table() or f"Not measured: the data sets are not in {data_folder()}."


PARTS: dict[str, Callable[..., Iterator[tuple[str, str]]]] = {
    "rooms": _rooms,
    "photos": _photos,
    "foodwebs": _food_webs,
    "diagrams": _diagrams,
    "scorers": _scorers,
    "scene": _scene,
    "readings": _readings,
}


def evaluate(folder: Path, scheduler: str | None = None, parts: Sequence[str] | None = None) -> None:
    report = []
    for title, body in (section for part in parts or PARTS for section in PARTS[part](folder, scheduler)):
        report.append(f"## {title}\n\n{body}\n")
        print(report[-1], flush=True)
    with replacing(folder / "report.md") as scratch:
        scratch.write_text("\n".join(report), encoding="utf-8")
    print(f"Written to {folder}.")
