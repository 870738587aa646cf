"""Follows arrows from their heads back to their tails, by shortest paths along the shafts that the network marks."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

CELL = 4  # pixels, in the network's outputs
ORIENTATIONS = 8
_QUARTER = [(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1)]
STEPS = np.array([*_QUARTER, *((-x, -y) for x, y in _QUARTER)])  # one for each direction, as (x, y)
TURN, BEVEL, CORNER = 0.35, 0.7, 1.5  # the costs of a slight change of direction, of half a right angle, and of one
FAINT_TAIL, CLEAR_TAIL, CLEAR_COST = 0.2, 0.3, 16.0
MOST_COST = 60.0
TAILS_A_HEAD = 5


@dataclass(frozen=True)
class End:
    place: np.ndarray  # (x, y) in pixels
    direction: np.ndarray  # in which the arrow points there
    strength: float
    anchor: np.ndarray  # where the network would put the middle of its organism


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
    corners: int
    ink: np.ndarray  # its colour


def traces_of(shafts: np.ndarray, heads: list[End], tails: list[End], pixels: np.ndarray) -> list[Trace]:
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
        if direction % (count // 8) == 0:  # a corner may be bevelled
            edges += [
                (here * count + direction, there * count + (direction + turn) % count, cost + BEVEL)
                for turn in (-count // 8, count // 8)
            ]
        if direction % (count // 4) == 0:  # elbows and forks are level and upright
            edges += [
                (here * count + direction, there * count + (direction + turn) % count, cost + CORNER)
                for turn in (-count // 4, count // 4)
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
        totals[goals[:, 0] == states(heads[head])[0][0]] = np.inf  # no arrow ends where it starts
        for tail in np.argsort(totals.min(1) + weakness)[:TAILS_A_HEAD]:
            if np.isfinite(cost := totals[tail].min()):
                path = [goals[tail, totals[tail].argmin()]]
                while previous[path[-1]] < size:
                    path.append(previous[path[-1]])
                moves = STEPS[np.array(path) % count]
                angles = np.unwrap([np.arctan2(*part.sum(0)[::-1]) for part in np.array_split(moves, 3) if len(part)])
                worst = np.max(-np.diff(distances[path]), initial=0)
                points = CELL * (cells[np.array(path) // count] + 0.5)
                traces.append(
                    Trace(
                        head,
                        tail,
                        cost,
                        points,
                        np.hypot(*moves.T).sum(),
                        worst,
                        abs(np.diff(angles)).sum(),
                        ((moves[1:] * moves[:-1]).sum(1) == 0).sum(),
                        np.median(pixels[tuple(points.astype(int).T[::-1])], axis=0),
                    )
                )
    return _without_false_tails(traces, heads, tails)


def _without_false_tails(traces: list[Trace], heads: list[End], tails: list[End]) -> list[Trace]:
    """A corner or a head may pass for a faint tail, though it is part of a clear arrow."""
    ended = (trace for trace in traces if min(heads[trace.head].strength, tails[trace.tail].strength) > CLEAR_TAIL)
    clear = [trace for trace in ended if trace.cost < CLEAR_COST]
    shafts = KDTree(np.vstack([(-99, -99), *(trace.points[3:-3] for trace in clear)]))
    tips = {tuple(heads[trace.head].place) for trace in clear}
    false = [
        t.strength < FAINT_TAIL and (tuple(t.place) in tips or shafts.query(t.place)[0] < 1.5 * CELL) for t in tails
    ]
    return [trace for trace in traces if not false[trace.tail]]
