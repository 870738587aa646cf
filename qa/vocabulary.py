"""The things that can be seen, and how their names relate."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from qa.logic import engine
from worlds.colors import COLORS
from worlds.readers.perception import WEIGHTS, with_better_recall
from worlds.sampling import best_world
from worlds.scene import Scene
from worlds.weights import load_notes

LEAST_RECALL = 0.2  # a class that is found less often than this is never said to be absent


@dataclass(frozen=True)
class BuiltIn:
    recall: dict[str, float]  # of each class of the built-in perception
    rooms: list[str]
    kinds: dict[str, list[str]]  # the classes that each broader kind takes in
    other_names: dict[str, list[str]]  # what else each class passes for
    colors: tuple[str, ...] = COLORS

    @property
    def classes(self) -> list[str]:
        return list(self.recall)


@cache
def built_in() -> BuiltIn:
    notes = load_notes(WEIGHTS / "segments.safetensors")
    nowhere = best_world(Scene(segments=()))
    kind_of, passes_for = (engine.values(nowhere, "AB", f"{name}(A, B)") for name in ("kind_of", "passes_for"))
    kinds: dict[str, list[str]] = {}
    other_names: dict[str, list[str]] = {}
    for name, kind in kind_of:
        kinds.setdefault(kind, []).append(name)
    for name, other in passes_for:
        other_names.setdefault(name, []).append(other)
    everyday = load_notes(WEIGHTS / "detector.safetensors")["recall"]
    return BuiltIn(with_better_recall(notes["recall"], everyday), notes["rooms"], kinds, other_names)


def kinds_of(name: str) -> list[str]:
    return [kind for kind, classes in built_in().kinds.items() if name in classes]


def recognisable(names: tuple[str, ...], recall: Mapping[str, float]) -> bool:
    """Whether a segmenter would be likely enough to find such a thing for its absence to mean something."""
    classes = (member for name in names for member in (name, *built_in().kinds.get(name, ())))
    return not recall or any(recall.get(name, 0) >= LEAST_RECALL for name in classes)


def visible_names(scene: Scene | None = None) -> list[str]:
    """The classes and kinds that can be told present or absent: in a scene, or by the built-in perception."""
    scene = scene or Scene(segments=(), recall=built_in().recall)
    own = {*scene.recall, *scene.class_names}
    return sorted(
        name for name in {*own, *built_in().classes, *built_in().kinds} if recognisable((name,), scene.recall)
    )
