"""A diagram's pixels to a food web whose arrows are uncertain."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.special import softmax

from worlds.foodweb import MAX_ORGANISMS, FoodWeb, Link, Organism
from worlds.readers.diagrams import WEIGHTS
from worlds.readers.diagrams.arrows import CELL, SIDE, End, Marks, find_marks, resized
from worlds.readers.diagrams.labels import Label, gaps, labels_of, read_lines
from worlds.weights import Array, Weights, load_weights, relu

SMALLEST_PICTURE = 12  # cells
FARTHEST_PICTURE = 45  # pixels from its label
FAINTEST, CLEAR_TAIL = 0.01, 0.3
FARTHEST_MATCH = 30  # in the cost of a trace
ZOOM = 1.75


@dataclass(frozen=True)
class ArrowMeanings:
    """What one arrow may mean: for each reading its (eater, eaten) among the labels, and its features."""

    head: End
    pairs: list[tuple[int, int]]
    features: np.ndarray


def _pictures(marks: Marks, boxes: np.ndarray) -> list[np.ndarray]:
    """The points of each label's picture. Pictures and labels pair off; a piece left over joins a label close by."""
    pieces, count = ndimage.label(ndimage.binary_closing(marks.pictures, iterations=1))
    parts = [CELL * (np.argwhere(pieces == number + 1)[:, ::-1] + 0.5) for number in range(count)]
    parts = [part for part in parts if len(part) >= SMALLEST_PICTURE]
    owned: list[list[np.ndarray]] = [[np.zeros((0, 2))] for _ in boxes]
    if parts:
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        apart = np.array([gaps(part, boxes).min(0) for part in parts])
        askew = np.array([abs(part.mean(0) - centres).min(1) for part in parts])
        costs = np.minimum(apart + 0.5 * askew, 2 * FARTHEST_PICTURE)
        matched = dict(zip(*linear_sum_assignment(costs), strict=True))
        for number, part in enumerate(parts):
            owner = matched.get(number, costs[number].argmin())
            owner = owner if apart[number, owner] < FARTHEST_PICTURE else costs[number].argmin()
            owned[owner] += [part] * int(apart[number, owner] < FARTHEST_PICTURE)
    return [np.vstack(each) for each in owned]


def readings_of(marks: Marks, labels: list[Label]) -> list[ArrowMeanings]:
    if len(labels) < 2 or not marks.traces:
        return []
    boxes = np.array([label.box for label in labels])
    pictures = [KDTree(points) for points in _pictures(marks, boxes)]

    def nearest(end: End, way: int) -> list[tuple[int, list[float]]]:
        """The labels that an end may belong to, with how near it comes to each and to its picture."""
        ray = end.place + way * np.array([0, 8, 20, 40])[:, None] * end.direction
        distances = np.stack([gaps(ray, boxes), np.array([tree.query(ray)[0] for tree in pictures]).T]).clip(0, 200)
        closest = distances.min(0)
        rank = closest[1:3].mean(0)
        first, second = np.argsort(rank)[:2].tolist()
        return [
            (n, np.arcsinh(np.array([*closest[:, n], *distances[:, 1, n], rank[n] - rank[other]]) / 10).tolist())
            for n, other in ((first, second), (second, first))
        ]

    eaters, eaten = [nearest(head, 1) for head in marks.heads], [nearest(tail, -1) for tail in marks.tails]
    costs = np.full((len(marks.heads), len(marks.tails)), 99.0)
    for trace in marks.traces:
        costs[trace.head, trace.tail] = trace.cost - np.log(
            marks.heads[trace.head].strength * marks.tails[trace.tail].strength
        )
    matched = dict(zip(*linear_sum_assignment(costs.clip(0, FARTHEST_MATCH)), strict=True))
    followed = {tail for head, tail in matched.items() if costs[head, tail] < FARTHEST_MATCH}
    found: dict[tuple[int, int], list[tuple[tuple[int, int], list[float]]]] = defaultdict(list)
    for trace in marks.traces:
        head, tail, cost = marks.heads[trace.head], marks.tails[trace.tail], costs[trace.head, trace.tail]
        rivals = np.delete(costs[trace.head], trace.tail), np.delete(costs[:, trace.tail], trace.head)
        # A clear tail with no head of its own may share one: that is another arrow, not another reading.
        shares = (
            trace.tail not in followed and tail.strength > CLEAR_TAIL and costs[:, trace.tail].argmin() == trace.head
        )
        shape = [
            np.log(head.strength),
            np.log(tail.strength),
            np.arcsinh(trace.cost),
            trace.cost / (trace.length + 3),
            np.log(trace.length + 1) - 3,
            trace.worst / 2,
            trace.turning,
            matched.get(trace.head) == trace.tail,
            *(np.arcsinh(rival.min(initial=99) - cost) / 2 for rival in rivals),
            shares,
        ]
        for (eater, arrival), (food, departure) in product(eaters[trace.head], eaten[trace.tail]):
            if eater != food:
                found[trace.head, trace.tail if shares else -1].append(((eater, food), [*shape, *arrival, *departure]))
    return [
        ArrowMeanings(marks.heads[head], [pair for pair, _ in rows], np.array([row for _, row in rows], np.float32))
        for (head, _), rows in found.items()
    ]


def reading_scores(weights: Weights, features: Array) -> Array:
    """Against 0 for the head's being no arrow at all."""
    hidden = relu(
        relu(features @ weights["input"] + weights["input.bias"]) @ weights["hidden"] + weights["hidden.bias"]
    )
    return hidden @ weights["output"] + weights["output.bias"]


@cache
def _weights() -> Weights:
    return load_weights(WEIGHTS / "links.safetensors")


def web_of(readings: list[ArrowMeanings], labels: list[Label], size: tuple[int, int]) -> FoodWeb:
    """The surest arrows come first. A label that no arrow may touch, such as a title, is no organism."""
    arrows = []
    for each in readings:
        chances: dict[tuple[str, str], float] = defaultdict(float)
        scores = np.append(reading_scores(_weights(), each.features), 0)
        for (eater, eaten), chance in zip(each.pairs, softmax(scores).tolist(), strict=False):
            chances[labels[eater].name, labels[eaten].name] += chance
        likely = sorted(((p, pair) for pair, p in chances.items() if p >= FAINTEST), reverse=True)
        arrows.append([Link(eater=eater, eaten=eaten, probability=int(999 * p) / 1000) for p, (eater, eaten) in likely])
    arrows = sorted(filter(None, arrows), key=lambda arrow: -arrow[0].probability)
    linked = {name for arrow in arrows for link in arrow for name in (link.eater, link.eaten)}
    boxes = {
        label.name: (label.box / (size * 2)).round(4).tolist() for label in labels if label.name in linked or not arrows
    }
    organisms = [Organism(id=name, box=box) for name, box in boxes.items()]
    return FoodWeb.from_dict({"organisms": organisms, "arrows": arrows, "detected": True})


def _read_labels(image: Image.Image, small: Image.Image, marks: Marks) -> list[Label]:
    """Read at two sizes. An arrow that joined two labels into one line is painted out for the second."""
    large = image.resize((round(ZOOM * small.width), round(ZOOM * small.height)), reducing_gap=3)
    paper = tuple(np.median(np.asarray(small)[::9, ::9], axis=(0, 1)).astype(int).tolist())
    sure = [t.points for t in marks.traces if marks.heads[t.head].strength * marks.tails[t.tail].strength > 0.25]
    lines = []
    for line in read_lines(small):
        within = [points for points in sure if not gaps(points, line.box[None]).any()]
        for points in within:
            ImageDraw.Draw(large).rectangle(
                (ZOOM * np.array([points.min(0) - 5, points.max(0) + 5])).ravel().tolist(), paper
            )
        lines += [line] * (not within)
    return labels_of(lines + read_lines(large, ZOOM))[:MAX_ORGANISMS]


def read_diagram(image: Image.Image) -> FoodWeb:
    """Arrows are looked for at half the size too, in case they are drawn very thick."""
    marks, half = find_marks(small := resized(image)), resized(image, SIDE // 2)
    labels = _read_labels(image, small, marks)
    halved = [Label(label.name, label.box * np.tile(np.divide(half.size, small.size), 2)) for label in labels]
    fine = web_of(readings_of(marks, labels), labels, small.size)
    coarse = web_of(readings_of(find_marks(half), halved), halved, half.size)
    fine_count, coarse_count = (sum(chance**2 for chance in web.links.values()) for web in (fine, coarse))
    return coarse if coarse_count > 1.15 * fine_count else fine
