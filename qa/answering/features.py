"""What the execution scorer sees of a scene, and of the wording of a question."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from qa.language.forms import Things
from qa.language.lexicon import Sentence
from qa.vocabulary import built_in, kinds_of
from worlds.colors import COLORS
from worlds.scene import Scene

SEGMENT_FEATURES = 28
PAIR_FEATURES = 31


@dataclass(frozen=True)
class SceneTable:
    """A scene as arrays. A *value* is a class or a colour; a *name* is what an answer calls one."""

    loose: bool
    values: list[str]
    class_count: int  # the values before this are classes, and the rest colours
    names: list[str]
    namings: list[tuple[int, int]]  # (value, name)
    posteriors: np.ndarray  # segment × value
    segments: np.ndarray  # segment × feature
    spans: np.ndarray  # segment × (x, y, z in metres; x, y in the view) × (min, max, mean)
    areas: np.ndarray
    borders: np.ndarray  # segment × segment × (touches, base)

    def pairs(self, anchors: np.ndarray) -> np.ndarray:
        """How each segment lies against each of some others, as segment × anchor × feature."""
        mine, theirs = self.spans[:, None], self.spans[None, anchors]
        after, before = mine[..., 0] - theirs[..., 1], theirs[..., 0] - mine[..., 1]
        scale = np.array([4, 4, 3, 12, 12])
        gaps = np.maximum(np.maximum(after, before), 0)
        shared = np.minimum(mine[..., 1], theirs[..., 1]) - np.maximum(mine[..., 0], theirs[..., 0])
        return np.dstack(
            [
                np.arcsinh(scale * after) / 2,
                np.arcsinh(scale * before) / 2,
                np.arcsinh(scale * (mine[..., 2] - theirs[..., 2])) / 2,
                (shared / (mine[..., 1] - mine[..., 0] + 0.01)).clip(0, 1),
                np.arcsinh(scale * (mine[..., 1] - theirs[..., 1]))[..., [1, 4]] / 2,
                np.log(0.05 + np.linalg.norm(gaps[..., :3], axis=-1)) / 2 + 0.5,
                np.log(0.02 + np.linalg.norm(gaps[..., 3:], axis=-1)) / 2 + 1,
                np.log(0.05 + np.linalg.norm((mine - theirs)[..., :3, 2], axis=-1)),
                np.log(0.02 + np.linalg.norm((mine - theirs)[..., 3:, 2], axis=-1)) + 1,
                np.log(self.areas[:, None] / self.areas[anchors]) / 3,
                2 * np.sqrt(self.borders[:, anchors]),
                2 * np.sqrt(self.borders[anchors].transpose(1, 0, 2)),
            ]
        )


@lru_cache(maxsize=8)
def scene_table(scene: Scene) -> SceneTable:
    loose, count = scene.naming == "nyu", len(scene.segments)
    classes = sorted(scene.class_names)
    colors = sorted(scene.color_names)
    rows = [
        [*(segment.classes.get(name, 0) for name in classes), *(segment.colors.get(name, 0) for name in colors)]
        for segment in scene.segments
    ]
    posteriors = np.array(rows, float).reshape(count, len(classes) + len(colors))
    called = [[name, *built_in().other_names.get(name, ())] if loose else [name] for name in classes]
    called += [[color] for color in colors]
    names = {name: number for number, name in enumerate(dict.fromkeys(name for each in called for name in each))}

    boxes = [(s.box.x, s.box.y, s.box.z, view.x, view.y) for s, view in zip(scene.segments, scene.views, strict=True)]
    spans, areas = np.array(boxes).reshape(count, 5, 3), np.array([view.area for view in scene.views]) + 1e-4
    numbers = {segment.id: number for number, segment in enumerate(scene.segments)}
    borders = np.zeros((count, count, 2), np.float32)
    for number, view in enumerate(scene.views):
        for layer, shares in enumerate((view.touches, view.base)):
            for other in shares.keys() & numbers.keys():
                borders[number, numbers[other], layer] = shares[other]

    sides, class_posteriors = spans[..., 1] - spans[..., 0], posteriors[:, : len(classes)]
    segments = np.column_stack(
        [
            np.log(areas) / 2 + 2.5,
            np.log(0.05 + sides) / 2 + 0.5,
            3 * spans[:, 3:, 2] - 1.5,
            abs(4 * spans[:, 3, 2] - 2) - 1,
            np.minimum(spans[:, 3, 0], 1 - spans[:, 3, 1]) < 0.03,
            np.tanh(spans[:, 1, 1].max(initial=-np.inf) - spans[:, 1, :2] - 1),
            np.log(spans[:, 2, 2].clip(0.2, 20)) - 1,
            2 * class_posteriors.max(1, initial=0) - 1,
            2 * class_posteriors.sum(1) - 1,
            np.array([[s.colors.get(color, 0) for color in COLORS] for s in scene.segments]).reshape(
                count, len(COLORS)
            ),
            np.full((count, 2), (borders.any(), loose)),
        ]
    )
    namings = [(value, names[name]) for value, each in enumerate(called) for name in each]
    return SceneTable(
        loose, classes + colors, len(classes), list(names), namings, posteriors, segments, spans, areas, borders
    )


def wording(sentence: Sentence) -> list[str]:
    """Clues to what a person who asks in these words is after."""
    clues = [
        *sentence.outline,
        *map(" ".join, pairwise(sentence.outline)),
        *(f"<{cue}>" for cue in sorted(sentence.cues)),
    ]
    previous = "^"
    for mention in sentence.mentions:
        _, form, predicate = mention.meanings[0]
        if isinstance(form, Things) and predicate == "noun":
            kind = form.conditions[0].names[0]  # type: ignore[union-attr]
            clues += [f"={kind}", f"{previous}={kind}", *(f"={broader}" for broader in kinds_of(kind))]
        clues.append(mention.text)
        previous = predicate
    return list(dict.fromkeys(clues))
