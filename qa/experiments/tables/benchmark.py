"""The DAQUAR part of the report."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qa.evaluation.predictions import MEASURES, Prediction, predictions_for, scores
from qa.evaluation.statistics import paired_p_value, with_interval
from qa.evaluation.tables import table
from qa.experiments.datasets import daquar
from qa.experiments.tables import baselines, plots
from qa.experiments.tables.runs import Condition, predict, write_predictions, wups_of
from qa.pairs import items
from worlds.colors import COLORS
from worlds.storage import data_folder

DEFAULT, REDUCED, SHUFFLED = (
    Condition("full", "default"),
    Condition("reduced", "reduced"),
    Condition("full", "default", "shuffled"),
)
BY_WORLDS = {
    "default": {count: Condition("full", "default", worlds=count) for count in (1, 5, 25, 4096)},
    "paper": {count: Condition("full", "paper", worlds=count) for count in (1, 5, 25)},
}
TABLE_4 = {  # the edition, scenes and worlds of each row, and the published accuracy, WUPS at 0.9 and WUPS at 0
    "human segments, 894 classes": ("full", "human", 1, "7.86 / 11.86 / 38.79"),
    "human segments, 37 classes": ("reduced", "human37", 1, "12.47 / 16.49 / 50.28"),
    "automatic, 37 classes, 1 world": ("reduced", "auto37", 1, "9.69 / 14.73 / 48.57"),
    "automatic, 37 classes, 25 worlds": ("reduced", "auto37", 25, "12.73 / 18.10 / 51.47"),
    "automatic, all classes, 1 world": ("full", "auto", 1, "-"),
    "automatic, all classes, 25 worlds": ("full", "auto", 25, "-"),
}
MODELS = {"full": {"paper": "paper", "default": "default"}, "reduced": {"paper": "paper-reduced", "default": "reduced"}}
ROWS = {
    (title, model): Condition(edition, MODELS[edition][model], scenes, worlds)
    for title, (edition, scenes, worlds, _) in TABLE_4.items()
    for model in ("paper", "default")
}
SCORES = ("accuracy", "WUPS at 0.9", "WUPS at 0", "declined", "best guess")

Run = Sequence[Prediction]


def _accuracy(run: Run) -> str:
    return with_interval([p.right for p in run], [p.pair.image for p in run])


def _scores(run: Run) -> list[str]:
    """The last is the accuracy of the top of the distribution, whether or not the question is declined."""
    columns = [
        *([wups_of(p, threshold) for p in run] for threshold in (0.9, 0)),
        [float(not p.answered) for p in run],
        [p.pair.credit(p.guess) for p in run],
    ]
    return [_accuracy(run), *(with_interval(column, [p.pair.image for p in run]) for column in columns)]


def _kind(prediction: Prediction) -> str:
    truth = items(prediction.pair.answer, True)
    if all(item.isdigit() for item in truth):
        return "counting"
    return "colour" if truth <= set(COLORS) else "several objects" if len(truth) > 1 else "one object"


def _single(run: Run) -> Run:
    return [p for p in run if "," not in p.pair.answer]


def _gain(title: str, many: Run, one: Run) -> list[str]:
    images, gains = [p.pair.image for p in many], [a.right - b.right for a, b in zip(many, one, strict=True)]
    p_value = paired_p_value([p.right for p in many], [p.right for p in one], images)
    return [title, with_interval(gains, images), f"{p_value:.4f}" if p_value >= 1e-4 else "< 0.0001"]


def daquar_sections(folder: Path, scheduler: str | None) -> Iterator[tuple[str, str]]:
    by_worlds = [condition for conditions in BY_WORLDS.values() for condition in conditions.values()]
    runs = {DEFAULT: predictions_for(daquar.path("full", "test"), data_folder() / "nyu" / "rgb", scheduler)}
    runs |= predict(
        [c for c in dict.fromkeys([REDUCED, SHUFFLED, *by_worlds, *ROWS.values()]) if c != DEFAULT], scheduler
    )
    for condition, run in runs.items():
        write_predictions(run, folder / "predictions", condition.name)
    blind = {edition: baselines.question_only(edition) for edition in MODELS}
    headline = {
        "**full, default**": runs[DEFAULT],
        "full, scenes shuffled among the questions": runs[SHUFFLED],
        "full, question only": blind["full"],
        "full, most popular answer": baselines.most_popular("full"),
        "**reduced, default trained on the reduced set**": runs[REDUCED],
        "reduced, question only": blind["reduced"],
        "reduced, most popular answer": baselines.most_popular("reduced"),
    }
    rows = [[title, *_scores(run), _accuracy(_single(run))] for title, run in headline.items()]
    yield "DAQUAR", table(["test set and system", *SCORES, "accuracy, single-item answers"], rows)

    paper = runs[BY_WORLDS["paper"][25]]
    others = {"paper, 25 worlds": paper, "shuffled scenes": runs[SHUFFLED], "question only": blind["full"]}
    rows = []
    for kind in ("**all**", "one object", "several objects", "colour", "counting"):
        own, *rest = ([p for p in run if kind in ("**all**", _kind(p))] for run in (runs[DEFAULT], *others.values()))
        rows.append([kind, *scores(own), *map(_accuracy, rest)])
    yield "By kind of answer, full test set", table(["kind", *MEASURES, *others], rows)

    rows = [
        [title, model, *_scores(runs[condition]), TABLE_4[title][3] if model == "paper" else ""]
        for (title, model), condition in ROWS.items()
    ]
    caveat = "Human segments have model-labelled colours, and with 894 classes some model-labelled names."
    yield "The paper's Table 4", f"{table(['scenes', 'model', *SCORES, 'published'], rows)}\n\n{caveat}"

    rows = [
        _gain(f"{name}, {count:,} worlds", runs[conditions[count]], runs[conditions[1]])
        for name, count, conditions in (
            ("paper", 25, BY_WORLDS["paper"]),
            *(("default", n, BY_WORLDS["default"]) for n in (25, 4096)),
        )
    ]
    yield (
        "Many worlds against the best one, full test set",
        table(["model", "gain in accuracy", "p, paired by image"], rows),
    )

    curves = {
        f"{model}: {title}": runs[condition] for (title, model), condition in ROWS.items() if TABLE_4[title][3] != "-"
    }
    plots.plot_wups(curves, folder / "wups.png")
    plots.plot_worlds(
        {name: {n: runs[s] for n, s in each.items()} for name, each in BY_WORLDS.items()}, folder / "worlds.png"
    )
    plots.plot_calibration({"default": runs[DEFAULT], "paper, 25 worlds": paper}, folder / "calibration.png")
