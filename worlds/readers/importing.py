"""Scenes from other segmenters: per-pixel probabilities, label maps, and detections with masks or boxes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image
from pydantic import TypeAdapter, ValidationError
from scipy import ndimage
from scipy.special import softmax
from skimage import measure

from worlds import photos
from worlds.colors import COLORS
from worlds.depth import Depth, Distances, read_depth
from worlds.errors import InputError
from worlds.readers.classes import Classes, object_names, read_classes
from worlds.readers.detections import DETECTION_ENDINGS, Detection, Wanted, read_detections
from worlds.readers.detections.shapes import SPECK
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.readers.perception.familiarity import is_familiar
from worlds.readers.perception.geometry import Camera, level_points
from worlds.readers.perception.networks import backbone_tokens, dense_outputs
from worlds.readers.perception.regions import Regions
from worlds.readers.perception.segmenter import posterior
from worlds.readers.sources import Intrinsics, read_intrinsics
from worlds.scene import MAX_COPIES, MAX_SEGMENTS, Scene, Segment
from worlds.storage import StrPath, read_bytes

type Photo = StrPath | Image.Image | np.ndarray

LONGEST_SIDE = 640  # of the grid
NOMINAL_DEPTH = 3.0  # metres
SAME_OBJECT = 0.8  # detections that overlap this much are rival accounts of one object
_UNSET = (None, "", "__undefined__")
_CROWD_SIZES = range(2, MAX_COPIES + 1)
CROWD = {count: 1 / count / sum(1 / each for each in _CROWD_SIZES) for count in _CROWD_SIZES}  # nobody counted them


@dataclass(frozen=True)
class _Picture:
    """What else is known of the picture."""

    photo: Image.Image | None
    size: tuple[int, int] | None
    name: str
    depth: Distances | None
    intrinsics: Intrinsics | None

    @classmethod
    def read(cls, image: Photo | None, depth: Depth | None, intrinsics: Intrinsics | None) -> _Picture:
        photo, size, name = None, None, "image"
        if isinstance(image, Image.Image | np.ndarray):
            size = (photo := photos.from_memory(image)).size
        elif image is not None:
            (photo, size), name = photos.decode(read_bytes(image), str(image)), str(image)
        return cls(photo and photos.as_rgb(photo), size, name, None if depth is None else read_depth(depth), intrinsics)

    def scene(
        self, cells: np.ndarray, size: tuple[int, int], beliefs: list[dict[str, Any]], known: Iterable[str]
    ) -> Scene:
        """`beliefs` has the keys of each segment that its cells do not give."""
        if len(beliefs) > MAX_SEGMENTS:
            raise InputError(f"This would make {len(beliefs):,} segments; the limit is {MAX_SEGMENTS:,}.")
        photos.check_upright("The segmenter's map", size, self.size or size)
        segments: list[dict[str, Any]] = []
        if beliefs:
            regions = Regions(cells, self._points(cells.shape, self.size or size))
            colors = (
                color_posteriors(color_features(self.photo, regions)) if self.photo else np.zeros((len(regions), 0))
            )
            segments = [
                _with_color(layout | believed, posterior(COLORS, color))
                for layout, believed, color in zip(regions.layout(), beliefs, colors, strict=True)
            ]
        flat, recall = self.photo is None and self.depth is None, dict.fromkeys(known, 1.0)
        return Scene.from_dict(
            {"image": self.name, "segments": segments, "grid": cells.shape, "recall": recall, "flat": flat}
        )

    def _points(self, shape: tuple[int, ...], size: tuple[int, int]) -> np.ndarray:
        """Depth and tilt are estimated from the photo if there is one. With neither photo nor depth, all is flat."""
        depth, down = np.full(shape, NOMINAL_DEPTH, np.float32), np.array([0.0, 1.0, 0.0])
        of_a_room = False  # the estimate is good for nothing else
        if self.depth and self.size:
            self.depth.check_upright(self.size)
        if self.photo:
            tokens = backbone_tokens(self.photo)
            dense, of_a_room = dense_outputs(self.photo, tokens), is_familiar(tokens)
            depth, down = (
                np.asarray(Image.fromarray(dense.depth).resize((shape[1], shape[0]), Image.Resampling.BILINEAR)),
                dense.down,
            )
        pinhole = None if self.intrinsics is None else read_intrinsics(self.intrinsics)
        camera = Camera.from_pixels(*pinhole, size) if pinhole else Camera.usual(size)
        return level_points(self.depth.on_grid(depth, trusted=of_a_room) if self.depth else depth, camera, down)


def _with_color(segment: dict[str, Any], seen: dict[str, float]) -> dict[str, Any]:
    """A colour that the file states comes before the one seen."""
    return segment if {"color", "colour"} & segment.get("attributes", {}).keys() else segment | {"color": seen}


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
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From class × height × width scores, or height × width × class. Unless they are probabilities, they are logits."""
    scores, names = np.asarray(scores), object_names(classes)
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
    return _Picture.read(image, depth, intrinsics).scene(cells, size, [{"class": p} for p in posteriors], distinct)


def scene_from_labels(
    labels: np.ndarray | StrPath,
    classes: Classes,
    *,
    image: Photo | None = None,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From a map of class ids, as an array or an image file. Ids that `classes` does not name are unlabelled."""
    if not isinstance(labels, np.ndarray):
        labels = photos.read_array(labels)
    if labels.ndim != 2 or labels.dtype.kind not in "iub" or not labels.size:
        raise InputError(
            f"A label map must be height × width whole numbers, not {labels.dtype} of shape {labels.shape}."
        )
    names, size = object_names(classes), labels.shape[::-1]
    labels = labels[:: _step(labels.shape), :: _step(labels.shape)].astype(int)
    cells = _areas(labels, list(names))
    numbers, places = np.unique(cells, return_index=True)
    beliefs = [{"class": {names[label]: 1.0}} for label in labels.flat[places[numbers >= 0]].tolist()]
    return _Picture.read(image, depth, intrinsics).scene(cells, size, beliefs, names.values())


def scene_from_detections(
    detections: StrPath | Sequence[Any] | Mapping[str, Any],
    classes: Classes | None = None,
    *,
    image: Photo | None = None,
    image_id: int | str | None = None,
    size: tuple[int, int] | None = None,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
) -> Scene:
    """From a detector's output or a labelling tool's file. `size` is (width, height)."""
    picture = _Picture.read(image, depth, intrinsics)
    wanted = Wanted(image_id, picture.name)
    found, known, size = read_detections(detections, classes, wanted, _checked(size), picture.size)
    objects = sorted(_rivals(found), key=lambda rivals: -rivals[0].mask.sum())
    masks = [rivals[0].mask for rivals in objects]
    cells = np.full(masks[0].shape if masks else (1, 1), -1)
    for number, mask in enumerate(masks):  # smaller things lie in front
        cells[mask] = number
    for number, mask in enumerate(masks):
        if not (cells[mask] == number).any():  # wholly behind others: it keeps its outline
            cells[mask & ~ndimage.binary_erosion(mask)] = number
    shown = np.unique(cells[cells >= 0])
    cells = np.where(cells >= 0, np.searchsorted(shown, cells), -1)
    return picture.scene(cells, size, [_beliefs(objects[number]) for number in shown], known)


def _checked(size: Any) -> photos.Size | None:
    try:
        return None if size is None else TypeAdapter(tuple[int, int]).validate_python(size)
    except ValidationError:
        raise InputError(f"The size must be a width and a height in pixels, not {size!r}.") from None


def _rivals(detections: list[Detection]) -> list[list[Detection]]:
    """The accounts of each object, likeliest first."""
    objects: list[list[Detection]] = []
    for found in sorted(detections, key=lambda each: -each.score):
        area = found.mask.sum()
        for rivals in objects:
            mask, shared = rivals[0].mask, np.count_nonzero(rivals[0].mask & found.mask)
            alike = shared >= SAME_OBJECT * area and shared >= SAME_OBJECT * np.count_nonzero(mask | found.mask)
            if alike and found.crowd == rivals[0].crowd:
                rivals.append(found)
                break
        else:
            objects.append([found])
    return objects


def _beliefs(rivals: list[Detection]) -> dict[str, Any]:
    scores: dict[str, float] = {}
    for each in rivals:
        scores.setdefault(each.name, each.score)
    classes = {name: score / max(sum(scores.values()), 1) for name, score in scores.items()}
    extras = {key: value for each in reversed(rivals) for key, value in each.extras.items()}
    return _kept(extras) | {"class": classes, "copies": CROWD if rivals[0].crowd else {}}


def _kept(extras: dict[str, Any]) -> dict[str, Any]:
    """Attributes in words become the segment's. All else is kept as a key, with a prefix where ours has its name."""
    given = extras.pop("attributes") if isinstance(extras.get("attributes"), dict) else {}
    given = {key: extras.pop(key) for key in ("color", "colour") if key in extras} | given
    attributes = {key: value for key, value in given.items() if _is_in_words(value)}
    others = extras | {key: value for key, value in given.items() if key not in attributes and value not in _UNSET}
    ours = {*Segment.model_fields, "class", "color", "colour"}
    return {f"detection_{key}" if key in ours else key: v for key, v in others.items()} | {"attributes": attributes}


def _is_in_words(value: Any) -> bool:
    """A word or a posterior over words, and not a tool's "#ff0000"."""
    if isinstance(value, dict):
        return bool(value) and all(type(p) in (int, float) and 0 <= p <= 1 for p in value.values())
    return isinstance(value, str) and value[:1].isalpha()


def scene_from_file(
    path: str, classes_file: str | None, image_id: str | None, size: tuple[int, int] | None, **picture: Any
) -> Scene:
    """Whichever of the three the file holds."""
    classes = None if classes_file is None else read_classes(classes_file)
    if path.lower().endswith(DETECTION_ENDINGS):
        return scene_from_detections(path, classes, image_id=image_id, size=size, **picture)
    array = photos.read_array(path)
    if classes is None:
        raise InputError("Say what the ids mean, with --classes FILE.")
    holds_scores = array.ndim > 2 and path.lower().endswith(".npy")
    return (scene_from_probabilities if holds_scores else scene_from_labels)(array, classes, **picture)
