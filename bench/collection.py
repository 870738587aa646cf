"""Searching an index, against calling `query()` on each scene. Each size runs alone in one process."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import median, peak_memory, random_scene, timed
from qa import index, query, search
from qa.evaluation.tables import table
from qa.vocabulary import built_in

SIZES = (1000, 10_000)
COMPARED = 300  # scenes that also go through query()
GOALS = {
    "class and negation": "is_a(_, desk), \\+ is_a(_, lamp)",
    "relation": "is_a(_Lamp, lamp), is_a(_Desk, desk), restsOn(_Lamp, _Desk)",
}


def _measure(size: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{seed}.json" for seed in range(size)]
        for seed, path in enumerate(paths):
            random_scene(30, built_in().classes[:37], seed, guesses=5).save(path)
        figures = {"indexing, ms a scene": 1000 * timed(index, folder)[0] / size}
        for title, goal in GOALS.items():
            runs = [timed(search, folder, goal) for _ in range(3)]
            seconds, found = median(run[0] for run in runs) / size, {hit.image: hit.probability for hit in runs[0][1]}
            singly = {str(path): timed(query, path, goal) for path in paths[:COMPARED]}
            figures[f"{title}: ms a scene"] = 1000 * seconds
            figures[f"{title}: times faster than query()"] = median(run[0] for run in singly.values()) / seconds
            figures[f"{title}: largest difference in probability"] = max(
                abs(found.get(path, 0) - sum(solution.probability for solution in run[1]))
                for path, run in singly.items()
            )
    return figures | {"peak memory, GB": peak_memory()}


def report() -> str:
    columns = []
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            columns.append(pool.submit(_measure, size).result())
    rows = [[title, *(f"{column[title]:.3g}" for column in columns)] for title in columns[0]]
    return table(["scenes of 30 segments", *(f"{size:,}" for size in SIZES)], rows)
