"""A scene, with some segments outlined and labelled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage
from skimage.measure import approximate_polygon, find_contours

from worlds.colors import COLORS
from worlds.drawing.canvas import FAINT, PAPER, Canvas, color_of

if TYPE_CHECKING:
    from worlds.scene import Scene, Segment

SIDE = 720


@dataclass(frozen=True)
class Outline:
    """In fractions of the picture."""

    rings: list[np.ndarray]
    centre: np.ndarray  # a point well inside
    area: float


def outlines(scene: Scene) -> dict[str, Outline]:
    """Largest first, so that small things are drawn on top."""
    found = {}
    for segment, view in zip(scene.segments, scene.views, strict=True):
        if scene.grid and view.mask[1:] and sum(view.mask) == scene.grid[0] * scene.grid[1]:
            mask, size = np.pad(scene.mask(segment), 1), np.array(scene.grid)
            rings = [((approximate_polygon(ring, 0.7) - 0.5) / size)[:, ::-1] for ring in find_contours(mask, 0.5)]
            deepest = np.unravel_index(ndimage.distance_transform_edt(mask).argmax(), mask.shape)
            found[segment.id] = Outline(rings, ((np.array(deepest) - 0.5) / size)[::-1], view.area)
        else:
            (left, right, x), (top, bottom, y) = view.x, view.y
            ring = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
            found[segment.id] = Outline([ring], np.array([x, y]), view.area)
    return dict(sorted(found.items(), key=lambda item: -item[1].area))


def likeliest(posterior: Mapping[str, float]) -> str:
    return max(posterior, key=posterior.__getitem__, default="")


def tint(segment: Segment) -> str:
    """Its likeliest colour, washed out, for a scene with no photo."""
    name = likeliest(segment.colors)
    shade = np.array(ImageColor.getrgb({"brown": "saddlebrown"}.get(name, name) if name in COLORS else "silver"))
    return "#{:02x}{:02x}{:02x}".format(*(0.45 * shade + 0.55 * np.array(ImageColor.getrgb(PAPER))).astype(int))


def draw_scene(scene: Scene, marks: Mapping[str, tuple[str, str]] | None = None, side: int = SIDE) -> Image.Image:
    """`marks` gives a label and a colour to some segments; by default, to all. An empty label only outlines."""
    if marks is None:
        marks = {s.id: (f"{s.id} {likeliest(s.classes)}", color_of(likeliest(s.classes))) for s in scene.segments}
    photo, shapes = scene.photo(), outlines(scene)
    shape = np.array(photo.size if photo else scene.grid[::-1] if scene.grid else (4, 3))
    canvas = Canvas(np.maximum(side * shape / shape.max(), 60), photo)
    segments = {segment.id: segment for segment in scene.segments}
    for name, outline in shapes.items() if not photo else ():
        for ring in outline.rings:
            canvas.polygon(ring * canvas.size, tint(segments[name]))
            canvas.line(ring * canvas.size, FAINT, 1)
    marked = [(outline, *marks[name]) for name, outline in shapes.items() if name in marks]
    for outline, _, color in marked:
        for ring in outline.rings:
            canvas.line(ring * canvas.size, "#ffffffb0", 4)
            canvas.line(ring * canvas.size, color, 2)
    for outline, label, color in marked:
        if label:
            canvas.tag(outline.centre * canvas.size, label, color, size=13 if side >= SIDE else 11)
    return canvas.image
