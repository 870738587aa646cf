"""What the shipped models learn from, and in what order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from qa.experiments.datasets import daquar
from qa.experiments.generation import rooms as generated
from qa.experiments.generation.families import MEASURING_ONLY
from qa.experiments.generation.oracle import SURFACES
from qa.experiments.generation.questions import families, generate
from qa.training.grounding import Example, Lesson
from qa.vocabulary import LEAST_RECALL, built_in
from worlds.scene import Scene
from worlds.training import nyu
from worlds.training.scenes import labelled_scene, unseen_scene

GENERATED_ROOMS = 500


@cache
def askable() -> tuple[list[str], list[str]]:
    """The classes and room types to generate questions about, each as often as training frames show it."""
    scenes = [labelled_scene(frame) for frame in nyu.frames("train")]
    present = [name for scene in scenes for name in sorted(scene.class_names)]
    kinds = [
        name for name in present if built_in().recall.get(name, 0) >= LEAST_RECALL and name not in (*SURFACES, "books")
    ]
    return kinds, [room for scene in scenes for room in scene.room]


def generated_examples(truth: Scene, count: int, *, seed: int = 0, colors: bool = True) -> tuple[Example, ...]:
    among = [name for name in families() if name not in MEASURING_ONLY and (colors or not name.startswith("color"))]
    kinds, rooms = askable() if truth.grid else (list(generated.SIZES), list(generated.FURNITURE))
    found = generate(truth, count, kinds, rooms, among=among, seed=seed)
    return tuple(Example(each.question, each.answer, each.any_of, generated=True) for each in found)


def room_lessons(count: int) -> list[Lesson]:
    """Questions about generated rooms, a quarter of which are uncertain."""
    rooms = map(generated.generated_room, range(count))
    return [
        Lesson(generated.blurred(room, n) if n % 4 == 0 else room, generated_examples(room, 26))
        for n, room in enumerate(rooms)
    ]


def language_lessons(frames: Sequence[nyu.Frame]) -> list[Lesson]:
    """Generated questions about scenes with little or no doubt in them, where a right reading gives a right answer."""
    labelled = [labelled_scene(frame).replace(naming="") for frame in frames]
    return [*room_lessons(GENERATED_ROOMS), *(Lesson(scene, generated_examples(scene, 14)) for scene in labelled)]


def by_image(pairs: Iterable[daquar.Pair]) -> dict[str, list[daquar.Pair]]:
    grouped = defaultdict(list)
    for pair in pairs:
        grouped[pair.image].append(pair)
    return grouped


def mirrored_lessons(frames: Sequence[nyu.Frame], edition: str) -> list[Lesson]:
    """People's questions again, about the mirror image of each frame."""
    asked = by_image(daquar.pairs(edition, "train"))

    def swapped(question: str) -> str:
        return re.sub("left|right", lambda side: "left" if side[0] == "right" else "right", question)

    return [
        Lesson(
            unseen_scene(frame, 1), tuple(Example(swapped(pair.question), pair.answer) for pair in asked[frame.name])
        )
        for frame in frames
    ]


def photo_lessons(frames: Sequence[nyu.Frame], edition: str, generated_count: int = 6) -> list[Lesson]:
    """People's questions, and some generated ones, about perceived scenes."""
    asked = by_image(daquar.pairs(edition, "train"))
    return [
        Lesson(
            unseen_scene(frame),
            (
                *(Example(pair.question, pair.answer) for pair in asked[frame.name]),
                *generated_examples(labelled_scene(frame), generated_count, seed=1, colors=False),
            ),
        )
        for frame in frames
    ]
