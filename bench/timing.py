import resource
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from time import perf_counter, process_time
from typing import Any

import numpy as np

from qa.experiments.generation.webs import renaming
from worlds.colors import COLORS
from worlds.foodweb import FoodWeb, Link
from worlds.scene import Scene


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = perf_counter()
    result = work(*arguments, **options)
    return perf_counter() - start, result


def cpu_timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """In CPU seconds of this process and those that it runs, which other load on the machine hardly changes."""

    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return process_time() + children.ru_utime + children.ru_stime

    start = spent()
    result = work(*arguments)
    return spent() - start, result


def median(seconds: Iterable[float]) -> float:
    return float(np.median(list(seconds)))


def peak_memory() -> float:
    """In gigabytes. Linux's own figure, unlike the one from getrusage, is not inherited from the parent."""
    if (status := Path("/proc/self/status")).exists():
        return next(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line) / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def random_scene(segments: int, classes: list[str], seed: int, *, guesses: int | None = None) -> Scene:
    """Boxes scattered over a room. Each segment has a posterior over all the classes, or over `guesses` of them."""
    random = np.random.default_rng(seed)

    def posterior(names: Iterable[str], size: int) -> dict[str, float]:
        chosen = random.permutation(list(names))[:size].tolist()
        return dict(zip(chosen, random.dirichlet(np.full(size, 0.3)).tolist(), strict=True))

    def box() -> dict[str, list[float]]:
        lows, sides = random.uniform((-2, -1, 1), (1, 0.5, 4)), random.uniform(0.2, 1.5, 3)
        return {axis: [low, low + side, low + side / 2] for axis, low, side in zip("xyz", lows, sides, strict=True)}

    found = [
        {
            "id": f"s{n}",
            "class": posterior(classes, guesses or len(classes)),
            "color": posterior(COLORS, 3),
            "box": box(),
        }
        for n in range(segments)
    ]
    return Scene.from_dict(
        {"image": f"scene{seed}", "room": posterior(["bedroom", "kitchen", "bathroom"], 2), "segments": found}
    )


def random_web(organisms: int, seed: int) -> FoodWeb:
    """Each animal eats up to three of those before it, a third of them uncertainly."""
    random = np.random.default_rng(seed)
    names = list(renaming(list(map(str, range(organisms))), Random(seed)).values())
    return FoodWeb.of(
        Link(eater=names[eater], eaten=names[eaten], probability=random.choice([1, 1, random.uniform(0.3, 0.95)]))
        for eater in range(max(1, organisms // 6), organisms)
        for eaten in {eater // 6, *random.integers(eater, size=random.integers(3)).tolist()}
    )
