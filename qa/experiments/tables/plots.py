"""The three plots of `make eval`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qa.evaluation.predictions import Prediction
from qa.evaluation.statistics import reliability
from qa.experiments.tables.runs import wups_of
from worlds.storage import replacing


@contextmanager
def _plot(path: Path, title: str, across: str, up: str) -> Iterator[Axes]:
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    yield axes
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110)


def plot_wups(systems: Mapping[str, Sequence[Prediction]], path: Path) -> None:
    thresholds = np.linspace(0, 1, 11)
    with _plot(path, "WUPS against threshold (the paper's Figure 5)", "threshold", "WUPS, %") as axes:
        for name, predictions in systems.items():
            scores = [100 * np.mean([wups_of(p, threshold) for p in predictions]) for threshold in thresholds]
            axes.plot(thresholds, scores, "o--" if name.startswith("paper") else "o-", markersize=3, label=name)


def plot_worlds(systems: Mapping[str, Mapping[int, Sequence[Prediction]]], path: Path) -> None:
    with _plot(
        path, "Accuracy against number of worlds, full DAQUAR", "worlds (1 is the best world)", "accuracy, %"
    ) as axes:
        for name, runs in systems.items():
            axes.semilogx(
                list(runs), [100 * np.mean([p.right for p in run]) for run in runs.values()], "o-", label=name
            )


def plot_calibration(systems: Mapping[str, Sequence[Prediction]], path: Path) -> None:
    with _plot(
        path, "Calibration, full DAQUAR (area: number of questions)", "probability of the top answer", "accuracy"
    ) as axes:
        axes.plot((0, 1), (0, 1), ":", color="gray", label="perfect")
        for name, predictions in systems.items():
            answered = [p for p in predictions if p.answered]
            confidence, accuracy, sizes = reliability([p.confidence for p in answered], [p.right for p in answered])
            (line,) = axes.plot(confidence, accuracy, label=name)
            axes.scatter(confidence, accuracy, sizes / 8, color=line.get_color())
