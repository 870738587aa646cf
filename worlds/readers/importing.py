"""Scenes from other segmenters: per-pixel probabilities, label maps, and detections with masks or boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import softmax
from skimage import measure

from worlds import photos
from worlds.colors import COLORS
from worlds.errors import InputError
from worlds.readers.detections import Detection, read_detections, read_json
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.readers.perception.geometry import Camera, level_points
from worlds.readers.perception.networks import backbone_tokens, dense_outputs
from worlds.readers.perception.regions import Regions
from worlds.readers.perception.segmenter import depth_on_grid, posterior
from worlds.readers.sources import Intrinsics, read_intrinsics
from worlds.scene import MAX_SEGMENTS, Scene
from worlds.storage import StrPath, read_bytes, read_text

Classes = Sequence[str | None] | Mapping[Any, str | None]
Photo = StrPath | Image.Image | np.ndarray

LONGEST_SIDE = 640  # of the grid
SPECK = 1e-4  # of the picture: a smaller area of a map is noise
NOMINAL_DEPTH = 3.0  # metres
SAME_OBJECT = 0.8  # detections that overlap this much are rival accounts of one object
NOTHING = {"", "background", "__background__", "unlabeled", "unlabelled", "void", "n/a"}


@dataclass(frozen=True)
class _Setting:
    """What else is known of the picture."""

    photo: Image.Image | None
    size: tuple[int, int] | None
    name: str
    depth: np.ndarray | None
    intrinsics: Intrinsics | None

    @classmethod
    def read(cls, image: Photo | None, depth: photos.Depth | None, intrinsics: Intrinsics | None) -> _Setting:
        photo, size, name = None, None, "image"
        if isinstance(image, Image.Image | np.ndarray):
            size = (photo := photos.from_memory(image)).size
        elif image is not None:
            (photo, size), name = photos.decode(read_bytes(image), str(image)), str(image)
        return cls(
            photo and photos.as_rgb(photo), size, name, None if depth is None else photos.read_depth(depth), intrinsics
        )

    def scene(
        self, cells: np.ndarray, size: tuple[int, int], posteriors: list[dict[str, float]], known: Mapping[int, str]
    ) -> Scene:
        if len(posteriors) > MAX_SEGMENTS:
            raise InputError(f"This would make {len(posteriors):,} segments; the limit is {MAX_SEGMENTS:,}.")
        segments: list[dict[str, Any]] = []
        if posteriors:
            regions = Regions(cells, self._points(cells.shape, self.size or size))
            colors = (
                color_posteriors(color_features(self.photo, regions)) if self.photo else np.zeros((len(regions), 0))
            )
            segments = [
                layout | {"class": classes, "color": posterior(COLORS, color)}
                for layout, classes, color in zip(regions.layout(), posteriors, colors, strict=True)
            ]
        flat, recall = self.photo is None and self.depth is None, dict.fromkeys(known.values(), 1.0)
        return Scene.from_dict(
            {"image": self.name, "segments": segments, "grid": cells.shape, "recall": recall, "flat": flat}
        )

    def _points(self, shape: tuple[int, ...], size: tuple[int, int]) -> np.ndarray:
        """Depth and tilt are estimated from the photo if there is one. With neither photo nor depth, all is flat."""
        depth, down = np.full(shape, NOMINAL_DEPTH, np.float32), np.array([0.0, 1.0, 0.0])
        if self.photo:
            dense = dense_outputs(self.photo, backbone_tokens(self.photo))
            depth, down = (
                np.asarray(Image.fromarray(dense.depth).resize((shape[1], shape[0]), Image.Resampling.BILINEAR)),
                dense.down,
            )
        given = self.intrinsics is not None
        camera = Camera.from_pixels(*read_intrinsics(self.intrinsics), size) if given else Camera.usual(size)  # type: ignore[arg-type]
        return level_points(depth if self.depth is None else depth_on_grid(self.depth, depth), camera, down)


def _named(classes: Classes) -> dict[int, str]:
    """Each id's name, without those that stand for nothing."""
    try:
        pairs = classes.items() if isinstance(classes, Mapping) else enumerate(classes)
        names = {int(number): str(name).strip() for number, name in pairs if name is not None}
    except TypeError, ValueError:
        names = {}
    if isinstance(classes, str) or not names:
        raise InputError("The classes must be a list of names, or a mapping from whole numbers to names.")
    return {number: name for number, name in names.items() if name.casefold() not in NOTHING}


def _step(shape: tuple[int, ...]) -> int:
    return -(-max(shape[:2]) // LONGEST_SIDE)


def _areas(labels: np.ndarray, wanted: Sequence[int]) -> np.ndarray:
    """Connected areas of one wanted label, numbered from 0, without specks."""
    areas = measure.label(np.where(np.isin(labels, wanted), labels - labels.min() + 1, 0))
    kept = np.bincount(areas.ravel()) >= SPECK * areas.size
    kept[0] = False
    return np.where(kept, kept.cumsum() - 1, -1)[areas]


def scene_from_probabilities(
    scores: np.ndarray,
    classes: Classes,
    *,
    image: Photo | None = None,
    depth: photos.Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From class × height × width scores, or height × width × class. Unless they are probabilities, they are logits."""
    scores, names = np.asarray(scores), _named(classes)
    scores = scores[0] if scores.ndim == 4 and len(scores) == 1 else scores
    if (
        scores.ndim != 3
        or scores.dtype.kind not in "fiub"
        or len(classes) not in (scores.shape[0], scores.shape[2])
        or not scores.size
    ):
        raise InputError(
            f"Expected scores of {len(classes)} classes × height × width, not an array of shape {scores.shape}."
        )
    if scores.shape[0] == scores.shape[2]:
        raise InputError(
            f"Cannot tell which axis of {scores.shape} holds the classes: crop the array by one row or column."
        )
    scores = scores if scores.shape[2] == len(classes) else np.moveaxis(scores, 0, 2)
    size, scores = scores.shape[1::-1], scores[:: _step(scores.shape), :: _step(scores.shape)].astype(np.float32)
    if np.isnan(scores).any() or np.isposinf(scores).any():
        raise InputError("The scores must be numbers, but some are NaN or infinite.")
    if scores.min() < 0 or scores.max() > 1:
        scores = softmax(scores, axis=2)
    scores = scores / np.maximum(scores.sum(2, keepdims=True), 1)
    cells = _areas(np.where(scores.max(2) > 0, scores.argmax(2), -1), list(names))
    distinct = list(dict.fromkeys(names.values()))  # several ids may share a name
    columns = [distinct.index(name) for name in names.values()]
    means = Regions(cells, scores).means(scores) if cells.max() >= 0 else ()
    posteriors = [posterior(distinct, np.bincount(columns, row[list(names)]) + 1e-6, faintest=0.001) for row in means]
    return _Setting.read(image, depth, intrinsics).scene(cells, size, posteriors, names)


def scene_from_labels(
    labels: np.ndarray | StrPath,
    classes: Classes,
    *,
    image: Photo | None = None,
    depth: photos.Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From a map of class ids, as an array or an image file. Ids that `classes` does not name are unlabelled."""
    if not isinstance(labels, np.ndarray):
        labels = photos.read_array(labels)
    if labels.ndim != 2 or labels.dtype.kind not in "iub" or not labels.size:
        raise InputError(
            f"A label map must be height × width whole numbers, not {labels.dtype} of shape {labels.shape}."
        )
    names, size = _named(classes), labels.shape[::-1]
    labels = labels[:: _step(labels.shape), :: _step(labels.shape)].astype(int)
    cells = _areas(labels, list(names))
    numbers, places = np.unique(cells, return_index=True)
    posteriors = [{names[label]: 1.0} for label in labels.flat[places[numbers >= 0]].tolist()]
    return _Setting.read(image, depth, intrinsics).scene(cells, size, posteriors, names)


def scene_from_detections(
    detections: StrPath | Sequence[Mapping[str, Any]] | Mapping[str, Any],
    classes: Classes | None = None,
    *,
    image: Photo | None = None,
    image_id: int | str | None = None,
    size: tuple[int, int] | None = None,
    depth: photos.Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From COCO results or annotations, or from a Hugging Face detection pipeline. `size` is (width, height)."""
    setting = _Setting.read(image, depth, intrinsics)
    found, known, size = read_detections(
        detections, None if classes is None else _named(classes), image_id, size or setting.size
    )
    objects = sorted(_rivals_joined(found), key=lambda each: -each[0].sum())
    cells = np.full(objects[0][0].shape if objects else (1, 1), -1)
    for number, (mask, _) in enumerate(objects):  # smaller things lie in front
        cells[mask] = number
    for number, (mask, _) in enumerate(objects):
        if not (cells[mask] == number).any():  # wholly behind others: it keeps its outline
            cells[mask & ~ndimage.binary_erosion(mask)] = number
    shown = np.unique(cells[cells >= 0])
    cells = np.where(cells >= 0, np.searchsorted(shown, cells), -1)
    return setting.scene(cells, size, [objects[number][1] for number in shown], known)


def _rivals_joined(detections: list[Detection]) -> list[tuple[np.ndarray, dict[str, float]]]:
    objects: list[tuple[np.ndarray, dict[str, float]]] = []
    for found in sorted(detections, key=lambda each: -each.score):
        area = found.mask.sum()
        for mask, scores in objects:
            shared = np.count_nonzero(mask & found.mask)
            if shared >= SAME_OBJECT * area and shared >= SAME_OBJECT * np.count_nonzero(mask | found.mask):
                scores.setdefault(found.name, found.score)
                break
        else:
            objects.append((found.mask, {found.name: found.score}))
    return [(mask, {name: p / max(sum(scores.values()), 1) for name, p in scores.items()}) for mask, scores in objects]


def scene_from_file(
    path: str, classes_file: str | None, image_id: str | None, size: tuple[int, int] | None, **setting: Any
) -> Scene:
    """Whichever of the three the file holds."""
    classes = None if classes_file is None else _read_classes(classes_file)
    if path.lower().endswith(".json"):
        return scene_from_detections(path, classes, image_id=image_id, size=size, **setting)
    if classes is None:
        raise InputError("Say what the ids mean, with --classes FILE.")
    array = photos.read_array(path)
    holds_scores = array.ndim > 2 and path.lower().endswith(".npy")
    return (scene_from_probabilities if holds_scores else scene_from_labels)(array, classes, **setting)


def _read_classes(path: str) -> Classes:
    if not path.lower().endswith(".json"):
        return read_text(path).rstrip().splitlines()
    content: Any = read_json(path)
    content = content.get("categories", content.get("id2label", content)) if isinstance(content, dict) else content
    if isinstance(content, list) and all(isinstance(item, dict) for item in content):
        return {item.get("id"): item.get("name") for item in content}
    return content
