"""Objects as people labelled them in a frame. NYU's copy has no instance maps, so objects are inferred."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage import draw, measure

from worlds.readers.perception.geometry import level_points
from worlds.readers.perception.regions import Regions
from worlds.storage import cache_folder, replacing
from worlds.training import nyu

STEP = 4  # pixels of the frame to a cell of the grid
SMALLEST = 80  # pixels
LINE = 4  # pixels: unlabelled lines up to twice as wide run between neighbouring objects
NECK = 5  # pixels
SURFACES = ("wall", "floor", "ceiling")


@dataclass(frozen=True)
class Labelled:
    """`pixels` holds each pixel's object, negative where unlabelled; `names` holds each object's class."""

    pixels: np.ndarray
    names: list[str]


def labelled_objects(frame: nyu.Frame) -> Labelled:
    path = cache_folder("training") / "objects" / f"{frame.name}.npz"
    if not path.exists():
        pieces, names = _pieces(frame)
        groups = np.unique(_rejoined(pieces, names, frame), return_inverse=True)[1]
        with replacing(path) as scratch:
            firsts = np.unique(groups, return_index=True)[1]
            np.savez_compressed(scratch, pixels=np.append(groups, -1)[pieces].astype(np.int16), names=names[firsts])
    with np.load(path) as stored:
        return Labelled(stored["pixels"].astype(np.int32), stored["names"].tolist())


def on_grid(pixels: np.ndarray) -> np.ndarray:
    return pixels[STEP // 2 :: STEP, STEP // 2 :: STEP]


def regions_of(pixels: np.ndarray, frame: nyu.Frame) -> Regions:
    """Labelled pixels on the grid, placed by the sensor's depth."""
    depth = frame.depth()
    step = depth.shape[0] * STEP // pixels.shape[0]
    return Regions(on_grid(pixels), level_points(depth[step // 2 :: step, step // 2 :: step], nyu.camera(), frame.down))


def _pieces(frame: nyu.Frame) -> tuple[np.ndarray, np.ndarray]:
    """Connected areas of one class, grown over the thin unlabelled lines between them."""
    labels = frame.labels()
    areas = _cut_at_necks(_without_specks(measure.label(labels, connectivity=1)))
    distance, nearest = ndimage.distance_transform_edt(areas == 0, return_indices=True)
    grown = np.where(distance <= LINE, areas[tuple(nearest)], 0)
    kept = np.setdiff1d(on_grid(grown), 0)
    numbers = np.full(areas.max() + 1, -1)
    numbers[kept] = np.arange(len(kept))
    class_ids = np.zeros(len(numbers), int)
    class_ids[areas] = labels
    return numbers[grown], np.array([nyu.class_names()[class_id] for class_id in class_ids[kept]], str)


def _without_specks(areas: np.ndarray) -> np.ndarray:
    return np.where(np.bincount(areas.ravel())[areas] < SMALLEST, 0, areas)


def _cut_at_necks(areas: np.ndarray) -> np.ndarray:
    """Split areas where they narrow to a few pixels: the line between two neighbours often has a gap."""
    interior = ndimage.minimum_filter(areas, NECK) == ndimage.maximum_filter(areas, NECK)
    cores = _without_specks(measure.label(areas * interior, connectivity=1))
    cut = areas.copy()
    for area in measure.regionprops(areas):
        seeds = cores[area.slice] * area.image
        if len(np.unique(seeds[seeds > 0])) > 1:
            nearest = ndimage.distance_transform_edt(seeds == 0, return_distances=False, return_indices=True)
            cut[area.slice][area.image] = areas.max() + seeds[tuple(nearest)][area.image]
    return cut


def _diagonals(boxes: np.ndarray) -> np.ndarray:
    return np.linalg.norm(boxes[..., 1] - boxes[..., 0], axis=-1)


@cache
def _usual_sizes() -> dict[str, float]:
    """How large a whole object of each class gets, from the largest piece in each training frame."""
    sizes: dict[str, list[float]] = {}
    for frame in nyu.frames("train"):
        pieces, names = _pieces(frame)
        diagonals = _diagonals(regions_of(pieces, frame).boxes)
        for name in set(names.tolist()):
            sizes.setdefault(name, []).append(diagonals[names == name].max())
    return {name: float(np.percentile(found, 60)) for name, found in sizes.items()}


def _rejoined(pieces: np.ndarray, names: np.ndarray, frame: nyu.Frame) -> np.ndarray:
    """Group pieces of one class that something nearer hides the link between, if one object could be that large."""
    regions = regions_of(pieces, frame)
    cells, depth, boxes = regions.cells, regions.points[..., 2], regions.boxes
    places = [np.argwhere(cells == piece) for piece in range(len(regions))]
    background = np.append(np.isin(names, SURFACES), False)[cells]
    links = []
    for first, second in combinations(range(len(regions)), 2):
        if names[first] != names[second]:
            continue
        distances, nearest = KDTree(places[first]).query(places[second])
        end = distances.argmin()
        line = draw.line(*places[first][nearest[end]], *places[second][end])
        in_front = depth[line][1:-1] < depth[line][[0, -1]].max() + 0.02
        hidden = len(in_front) > 0 and np.mean(in_front & ~background[line][1:-1]) > 0.6
        if hidden or names[first] in ("floor", "ceiling"):
            links.append((distances[end], first, second))
    groups = np.arange(len(regions))
    for _, first, second in sorted(links):
        members = np.isin(groups, groups[[first, second]])
        union = np.stack([boxes[members, :, 0].min(0), boxes[members, :, 1].max(0)], axis=-1)
        if names[first] in ("floor", "ceiling") or _diagonals(union) <= _usual_sizes().get(names[first], 0):
            groups[members] = groups[first]
    return groups
