"""Which two figures an arrow may join."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.special import softmax

from worlds.readers.diagrams.arrows import CLEAR_TAIL, End, Trace
from worlds.readers.diagrams.figures import Figures
from worlds.readers.diagrams.scoring import FAR, scorer, scores, squashed

FARTHEST_MATCH = 30  # in the cost of a trace
AHEAD = np.array([0, 8, 20, 40, 80])  # pixels beyond an arrow's end


@dataclass(frozen=True)
class ArrowMeanings:
    """What one arrow may mean: for each reading its (eater, eaten) among the figures, and its features."""

    head: End
    pairs: list[tuple[int, int]]
    features: np.ndarray

    @cached_property
    def chances(self) -> np.ndarray:
        """What is missing from 1 is the probability that it is no arrow."""
        return softmax(np.array([*scores(scorer("links"), self.features)[:, 0], 0], float))[:-1]


def _nearest(ends: list[End], way: int, figures: Figures, owners: np.ndarray) -> list[dict[int, list[float]]]:
    """For each end, the figures that it may belong to, with their features. Two are names, if there are that many."""
    rays = np.array([end.place + way * AHEAD[:, None] * end.direction for end in ends])
    distances = np.stack([KDTree(points).query(rays)[0] for points in figures.points], 1).clip(0, FAR)
    count, kin = len(figures.labels), np.maximum(owners @ owners.T, np.eye(len(owners))) >= 0.5
    pictured = owners @ owners[count:].sum(0).clip(0, 1)
    found = []
    for end, near in zip(ends, distances, strict=True):
        rank, missed = near[:, 1:3].mean(1), np.linalg.norm(figures.anchors - end.anchor, axis=1)
        order = np.argsort(rank)
        names = order[(order < count) & ~figures.words[order, 1]]
        features = {}
        for n in (*order[:2], *names[:2], missed.argmin()):
            leads = [cost[~kin[n]].min(initial=FAR) - cost[n] for cost in (rank, missed)]
            lags = [rank[n] - rank.min(), rank[n] - rank[kin[n]].min()]
            lengths = [*near[n], missed[n], *leads, *lags, figures.solitude[n]]
            size = np.log(np.prod(figures.boxes[n, 2:] - figures.boxes[n, :2] + 4)) - 8
            kind = [n < count, *figures.words[n], owners[n].sum(), pictured[n], owners[n] @ figures.words[:count, 0]]
            features[n] = [*squashed(lengths), size, *kind]
        found.append(features)
    return found


def _strangeness(traces: list[Trace], sure: list[Trace]) -> list[float]:
    """How far the colour of each trace is from that of the sure arrows with other heads."""
    return [
        min((abs(trace.ink - other.ink).max() for other in sure if other.head != trace.head), default=60)
        for trace in traces
    ]


def readings_of(figures: Figures, owners: np.ndarray) -> list[ArrowMeanings]:
    marks = figures.marks
    if len(owners) < 2 or not marks.traces:
        return []
    eaters, eaten = _nearest(marks.heads, 1, figures, owners), _nearest(marks.tails, -1, figures, owners)
    costs = np.full((len(marks.heads), len(marks.tails)), 99.0)
    for trace in marks.traces:
        costs[trace.head, trace.tail] = trace.cost - np.log(
            marks.heads[trace.head].strength * marks.tails[trace.tail].strength
        )
    matched = dict(zip(*linear_sum_assignment(costs.clip(0, FARTHEST_MATCH)), strict=True))
    followed = {tail for head, tail in matched.items() if costs[head, tail] < FARTHEST_MATCH}
    sure = [t for t in marks.traces if matched.get(t.head) == t.tail and marks.heads[t.head].strength > 0.6]
    usual = np.median([marks.heads[trace.head].strength for trace in sure] or [0.6])
    elbowed = np.mean([trace.corners > 0 for trace in sure] or [False])
    alike = owners @ owners.T
    found: dict[tuple[int, int], list[tuple[tuple[int, int], list[float]]]] = defaultdict(list)
    for trace, strangeness in zip(marks.traces, _strangeness(marks.traces, sure), strict=True):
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
            trace.corners,
            elbowed,
            5 * (usual - 0.8),
            np.arcsinh(strangeness / 20),
            matched.get(trace.head) == trace.tail,
            *(np.arcsinh(rival.min(initial=99) - cost) / 2 for rival in rivals),
            shares,
        ]
        for (eater, arrival), (food, departure) in product(eaters[trace.head].items(), eaten[trace.tail].items()):
            if eater != food:
                features = [*shape, alike[eater, food], *arrival, *departure]
                found[trace.head, trace.tail if shares else -1].append(((eater, food), features))
    return [
        ArrowMeanings(marks.heads[head], [pair for pair, _ in rows], np.array([row for _, row in rows], np.float32))
        for (head, _), rows in found.items()
    ]
