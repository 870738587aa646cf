"""Finds arrows in a picture: a network marks shafts, heads and tails, and shortest paths join them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import onnxruntime
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.special import expit

from worlds.readers.diagrams import WEIGHTS
from worlds.readers.runtime import session

SIDE = 768  # of the longer side of the picture, as the network sees it
CELL = 4  # pixels
ORIENTATIONS = 8
_QUARTER = [(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1)]
STEPS = np.array([*_QUARTER, *((-x, -y) for x, y in _QUARTER)])  # one for each direction, as (x, y)
TURN = 0.35  # the cost of a change of direction
FAINTEST_END, MOST_ENDS = 0.04, 150
HIDDEN_TAIL = 0.03  # the strength of a tail that may lie under another arrow's head
MOST_COST = 60.0
TAILS_A_HEAD = 4


@dataclass(frozen=True)
class End:
    place: np.ndarray  # (x, y) in pixels
    direction: np.ndarray  # in which the arrow points there
    strength: float


@dataclass(frozen=True)
class Trace:
    """One way to follow a head back to a tail."""

    head: int
    tail: int
    cost: float
    points: np.ndarray  # from the tail, in pixels
    length: float  # in cells
    worst: float  # the cost of its dearest step
    turning: float  # in steps of direction, between its thirds


@dataclass(frozen=True)
class Marks:
    heads: list[End]
    tails: list[End]
    traces: list[Trace]
    pictures: np.ndarray  # cells that show an organism


def resized(image: Image.Image, longest: int = SIDE) -> Image.Image:
    width, height = (max(round(side * longest / max(image.size) / 16), 1) * 16 for side in image.size)
    return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)


@cache
def _network() -> onnxruntime.InferenceSession:
    return session(WEIGHTS / "arrows.onnx")


def find_marks(image: Image.Image) -> Marks:
    """`image` has been `resized`."""
    outputs = _network().run(None, {"pixels": np.asarray(image, np.float32).transpose(2, 0, 1)[None]})[0][0]
    shafts, (heads, tails, pictures), directions = np.split(outputs, [ORIENTATIONS, ORIENTATIONS + 3])
    ends = _ends(expit(heads), directions[:2]), _ends(expit(tails), directions[2:])
    hidden = [End(head.place, -head.direction, HIDDEN_TAIL) for head in ends[0] if head.strength > 0.5]
    starts = ends[1] + hidden
    return Marks(ends[0], starts, _traces(expit(shafts), ends[0], starts) if ends[0] and starts else [], pictures > 0)


def _ends(heat: np.ndarray, directions: np.ndarray) -> list[End]:
    rows, columns = np.nonzero((heat >= FAINTEST_END) & (heat == ndimage.maximum_filter(heat, 3)))
    strongest = np.argsort(-heat[rows, columns])[:MOST_ENDS]
    return [
        End(CELL * (np.array([x, y]) + 0.5), directions[:, y, x] / (np.hypot(*directions[:, y, x]) + 1e-6), heat[y, x])
        for y, x in zip(rows[strongest], columns[strongest], strict=True)
    ]


def _traces(shafts: np.ndarray, heads: list[End], tails: list[End]) -> list[Trace]:
    """Searches backwards from each head, through states of a cell and a direction, so that crossings do not mislead."""
    near = ndimage.binary_dilation(shafts.max(0) > 0.1, iterations=2)
    for end in (*heads, *tails):
        near[tuple((end.place // CELL).astype(int)[::-1])] = True
    cells, count = np.argwhere(near)[:, ::-1], len(STEPS)
    numbers = np.full(np.add(near.shape, 4), -1)
    numbers[cells[:, 1] + 2, cells[:, 0] + 2] = np.arange(len(cells))
    either = np.maximum(shafts, 0.3 * np.maximum(np.roll(shafts, 1, 0), np.roll(shafts, -1, 0)))
    costs = 0.02 - np.log(either[:, near].clip(0.01))
    edges = []
    for direction, step in enumerate(STEPS):
        behind = numbers[cells[:, 1] + 2 - step[1], cells[:, 0] + 2 - step[0]]
        here, there = np.flatnonzero(behind >= 0), behind[behind >= 0]
        cost = costs[direction % ORIENTATIONS][[here, there]].mean(0) * np.hypot(*step)
        edges += [
            (here * count + direction, there * count + (direction + turn) % count, cost + TURN * abs(turn))
            for turn in (-1, 0, 1)
        ]

    def states(end: End) -> tuple[np.ndarray, np.ndarray]:
        x, y = (end.place // CELL).astype(int) + 2
        mismatch = 1 - STEPS @ end.direction / np.hypot(*STEPS.T)
        return numbers[y, x] * count + np.arange(count), 0.01 + 6 * mismatch

    size = len(cells) * count
    edges += [(np.full(count, size + number), *states(head)) for number, head in enumerate(heads)]
    starts, stops, weights = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((weights, (starts, stops)), (size + len(heads),) * 2)
    goals, mismatches = map(np.array, zip(*map(states, tails), strict=True))
    weakness = -np.log([tail.strength for tail in tails])
    traces = []
    for head in range(len(heads)):
        distances, previous = dijkstra(graph, indices=size + head, limit=MOST_COST, return_predecessors=True)
        totals = distances[goals] + mismatches
        for tail in np.argsort(totals.min(1) + weakness)[:TAILS_A_HEAD]:
            if np.isfinite(cost := totals[tail].min()):
                path = [goals[tail, totals[tail].argmin()]]
                while previous[path[-1]] < size:
                    path.append(previous[path[-1]])
                moves = STEPS[np.array(path) % count]
                angles = np.unwrap([np.arctan2(*part.sum(0)[::-1]) for part in np.array_split(moves, 3) if len(part)])
                worst = np.max(-np.diff(distances[path]), initial=0)
                traces.append(
                    Trace(
                        head,
                        tail,
                        cost,
                        CELL * (cells[np.array(path) // count] + 0.5),
                        np.hypot(*moves.T).sum(),
                        worst,
                        abs(np.diff(angles)).sum(),
                    )
                )
    return traces
