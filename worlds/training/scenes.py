"""Scenes of NYU frames: with the paper's 37 classes, and as people labelled them."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from worlds.colors import COLORS
from worlds.readers.cache import fingerprint
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.scene import Scene, Segment
from worlds.storage import cache_folder
from worlds.training import nyu
from worlds.training.classes import class_of
from worlds.training.labelled import labelled_objects, regions_of


def _kept(name: str, make: Callable[[], Scene]) -> Scene:
    path = cache_folder("training") / "scenes" / fingerprint("perception") / f"{name}.json"
    if not path.exists():
        make().save(path)
    return Scene.load(path)


def coarsened(scene: Scene) -> Scene:
    """A perceived scene with only the 37 classes that the paper's segmenter had."""
    known = set(nyu.coarse_names().values())
    segments = (
        s.model_copy(update={"classes": {c: p for c, p in s.classes.items() if c in known}}) for s in scene.segments
    )
    recall = {name: share for name, share in scene.recall.items() if name in known}
    return scene.replace(segments=tuple(segment for segment in segments if segment.classes), recall=recall)


def labelled_scene(frame: nyu.Frame, *, coarse: bool = False) -> Scene:
    """The human segmentation, with the sensor's depth, in fine classes or in the 37. Colours are model-labelled."""

    def make() -> Scene:
        labelled = labelled_objects(frame)
        names = [nyu.coarse_names().get(name, "unknown") if coarse else class_of(name) for name in labelled.names]
        kept = np.array([name != "unknown" for name in names])
        regions = regions_of(labelled.pixels, frame).joined(np.where(kept, kept.cumsum() - 1, -1))
        colors = color_posteriors(color_features(Image.open(frame.photo).convert("RGB"), regions)).argmax(1)
        segments = [
            Segment(**layout, classes={name: 1.0}, colors={COLORS[color]: 1.0})
            for layout, name, color in zip(regions.layout(), np.array(names)[kept].tolist(), colors, strict=True)
        ]
        grid = regions.cells.shape
        return Scene(image=frame.name, room={frame.room: 1.0}, segments=tuple(segments), grid=grid, naming="nyu")

    return _kept(f"{frame.name}-{'37' if coarse else '894'}", make)
