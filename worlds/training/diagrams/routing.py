"""Leads a poster's arrows from one organism to another, round what is in their way."""

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from worlds.readers.diagrams.arrows import CELL
from worlds.training.diagrams.connectors import SPACING, Style, curve, elbow
from worlds.training.diagrams.sheet import Sheet


def routes_of(
    sheet: Sheet, style: Style, pictures: list[np.ndarray], labels: list[np.ndarray]
) -> dict[tuple[int, int], np.ndarray]:
    """From the cells of each organism's picture and label. A link for which there is no room is left out."""
    random, block, few = sheet.random, style.width >= 8, len(sheet.links) < 14
    elbowed = not block and sheet.chance({"tiers": 0.6, "web": 0.1 * few}.get(sheet.layout, 0))
    bend = random.choice((0, 0, 0, 0.1, 0.25, 0.4, 0.6)) if sheet.layout != "row" else random.choice((0, 0, 0, 0.4))
    gap = random.choice((0, 0, 2, 5, 8, 12, 18, 26, 34)) if sheet.layout != "row" else random.uniform(1, 14)
    at_labels, converging = random.choice((0, 0, 0.3, 0.5, 1)), not block and sheet.chance(0.2)
    rounding, forks_out, forked = random.choice((1, 1, 7, 13, 21)), sheet.chance(0.5), sheet.chance(0.7)
    bodies = [picture | label for picture, label in zip(pictures, labels, strict=True)]
    clear = CELL * (np.array([ndimage.distance_transform_edt(~body) for body in bodies]) - 0.5)

    def aim(node: int, jitter: float) -> np.ndarray:
        labelled = labels[node].any() and (sheet.chance(at_labels) or not pictures[node].any())
        points = sheet.cells[labels[node] if labelled else pictures[node]]
        return points.mean(0) + jitter * (random.choice(points) - points.mean(0))

    def cut(route: np.ndarray, link: tuple[int, int], gaps: np.ndarray) -> tuple[float, np.ndarray]:
        """Where it meets its organisms, with how much is in its way."""
        x, y = (route // CELL).clip(0, sheet.size // CELL - 1).astype(int).T
        leaving, arriving = (np.flatnonzero(clear[node, y, x] <= gaps[node]) for node in link)
        kept = slice(leaving.max(initial=0), arriving.min(initial=len(route)))
        if SPACING * len(route[kept]) < 1.25 * style.length + 4:
            return np.inf, route
        others = np.delete(clear[:, y[kept], x[kept]], link, axis=0).min(0)
        ends = [(-99, -99), *(other[at] for other in routes.values() for at in (0, -1))]
        crowded = cdist(route[kept][[0, -1]], ends).min() < 1.7 * style.breadth + 2 and not converging
        outside = ((route[kept] < 2) | (route[kept] > sheet.size - 2)).any()
        return (others < style.width / 2 + 3).sum() + 10 * crowded + 60 * outside, route[kept]

    routes: dict[tuple[int, int], np.ndarray] = {}
    trunks: dict[tuple[int, float], tuple[np.ndarray, float]] = {}
    node_gaps = gap * np.array([random.uniform(0.5, 1.5) for _ in bodies])
    for link in sheet.links:
        tries = []
        rise = np.diff(sheet.places[list(link), sheet.axis])[0]
        hub = (link[not forks_out], np.sign(rise))
        for attempt in range(9):
            jitter = 0 if converging or (sheet.layout == "row" and not attempt) else 0.7
            ends, trunk = [aim(node, jitter) for node in link], None
            if elbowed and forked and attempt < 5 and abs(rise) > 0.6 * sheet.apart:
                level = ends[0][sheet.axis] + rise * random.uniform(0.38, 0.62)
                trunk = trunks.get(hub, (aim(hub[0], 0), level))
                ends[not forks_out] = trunk[0]
                route = elbow(ends[0], ends[1], sheet.axis, trunk[1], rounding)
            elif elbowed:
                axis, share = random.randrange(2), random.choice((0, 1, random.uniform(0.3, 0.7)))
                route = elbow(ends[0], ends[1], axis, ends[0][axis] + share * (ends[1] - ends[0])[axis], rounding)
            else:
                route = curve(ends[0], ends[1], bend + 0.1 * max(attempt - 3, 0), random)
            cost, route = cut(route, link, node_gaps * (1 if elbowed else random.uniform(0.6, 1.5)))
            if elbowed:  # it may run along those of its own trunk alone, and ends straight
                rivals = [r for other, r in routes.items() if not trunk or other[not forks_out] != hub[0]]
                overlap = cdist(route[::2], np.vstack([(-99, -99), *rivals])[::2]).min(1) < style.width + 3
                last = abs(route[-1] - route[max(-len(route), -round(style.length / SPACING) - 3)]).min()
                cost += 3 * max(overlap.sum() - 8, 0) + 60 * (last > 2) - 12 * bool(trunk)
            tries.append((cost, route, trunk))
            if cost <= 0:
                break
        cost, route, trunk = min(tries, key=lambda each: each[0])
        if cost < 35:
            routes[link] = route
            trunks |= {hub: trunk} if trunk else {}
    return routes
