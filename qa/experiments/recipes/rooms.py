"""What the shipped models learn from, and in what order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from qa.answering.model import Model
from qa.domains import ROOMS
from qa.experiments.datasets import daquar
from qa.experiments.generation import rooms as generated
from qa.experiments.generation.families import MEASURING_ONLY
from qa.experiments.generation.oracle import SURFACES
from qa.experiments.generation.questions import families, generate
from qa.pairs import by_image, read_pairs
from qa.training.programs import Case, Plan, train
from qa.vocabulary import LEAST_RECALL, built_in
from worlds.readers.sources import perceive
from worlds.scene import Scene
from worlds.storage import data_folder
from worlds.training import nyu
from worlds.training.scenes import labelled_scene

GENERATED_ROOMS = 150
PLAN = Plan(rounds=1, parses=4, worlds=32, decay=1.0, steps=100, fewest_uses=3, new_words=False)


@cache
def askable() -> tuple[list[str], list[str]]:
    """The classes and room types to generate questions about, each as often as training frames show it."""
    scenes = [labelled_scene(frame) for frame in nyu.frames("train")]
    present = [name for scene in scenes for name in sorted(scene.class_names)]
    kinds = [
        name for name in present if built_in().recall.get(name, 0) >= LEAST_RECALL and name not in (*SURFACES, "books")
    ]
    return kinds, [room for scene in scenes for room in scene.room]


def generated_cases(truth: Scene, count: int) -> list[Case]:
    among = [name for name in families() if name not in MEASURING_ONLY]
    kinds, rooms = askable() if truth.grid else (list(generated.SIZES), list(generated.FURNITURE))
    found = generate(truth, count, kinds, rooms, among=among)
    return [Case(truth, each.question, ", ".join(sorted(each.answer)), any_of=each.any_of) for each in found]


def language_cases(frames: Sequence[nyu.Frame]) -> list[Case]:
    """Generated questions about scenes with no doubt in them, where a right reading gives a right answer."""
    rooms = (generated_cases(generated.generated_room(number), 26) for number in range(GENERATED_ROOMS))
    labelled = (generated_cases(labelled_scene(frame), 2) for frame in frames)
    return [case for cases in (*rooms, *labelled) for case in cases]


def photo_cases(frames: Sequence[nyu.Frame], edition: str) -> list[Case]:
    """People's questions about perceived scenes."""
    asked = by_image(daquar.pairs(edition, "train"))
    scenes = {frame.name: perceive(frame.photo) for frame in frames}
    return [Case(scene, pair.question, pair.answer) for name, scene in scenes.items() for pair in asked[name]]


def clevr_cases() -> list[Case]:
    pairs = read_pairs(path := data_folder() / "clevr" / "train.jsonl")
    scenes = {name: perceive(path.parent / name) for name in by_image(pairs)}
    return [Case(scenes[pair.image], pair.question, pair.answer) for pair in pairs]


def learn_language(cases: list[Case]) -> Model:
    """CLEVR's names and new words hold only in scenes like its own."""
    plan = replace(PLAN, parses=10, decay=0.5, anchored=False)
    blocks = train(ROOMS, clevr := clevr_cases(), plan=replace(plan, new_words=True))
    model = train(ROOMS, [*cases, *clevr], start=replace(blocks, taught={}, jargon=blocks.taught), plan=plan)
    return replace(model, names=blocks.names)


def learn_photos(start: Model, cases: list[Case], *, paper: bool = False) -> Model:
    model = train(ROOMS, cases, start=replace(start, paper=paper), plan=replace(PLAN, worlds=25) if paper else PLAN)
    return replace(model, names=start.names)
