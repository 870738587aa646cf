"""The Scene data set, leaving one environment out."""

from collections.abc import Iterator, Sequence
from math import comb

from qa.answering.inference import answer_in
from qa.answering.setting import Setting
from qa.evaluation.statistics import with_interval
from qa.evaluation.tables import table
from qa.experiments.datasets.scene import environments
from qa.experiments.recipes.descriptions import situation, trained
from qa.parallel import in_parallel
from qa.training.programs import Trees

SEEN_IN_DESIGN = 5  # the first environments, on which the model's settings were chosen
WIDTHS = {"best single world": 1, "P³": 32}


def _left_out(labelled: bool) -> dict[str, list[float]]:
    everything, trees = environments(), Trees()
    hits: dict[str, list[float]] = {name: [] for name in WIDTHS}
    for held_out in everything:
        domain, model = trained([each for each in everything if each is not held_out], everything, labelled, trees)
        for name, width in WIDTHS.items():
            for text, denoted in held_out.descriptions:
                answer = answer_in(Setting(situation(held_out), domain, width, model=model), text)
                hits[name].append(set((answer.value or "").split(", ")) == set(denoted))
    return hits


def description_sections() -> Iterator[tuple[str, str]]:
    asked = [(n, each, denoted) for n, each in enumerate(environments()) for _, denoted in each.descriptions]
    rows: dict[str, Sequence[float]] = {
        "chance": [1 / (2 ** len(each.objects) - 1) for _, each, _ in asked],
        "description only (told how many objects)": [
            1 / comb(len(each.objects), len(set(denoted))) for _, each, denoted in asked
        ],
    }
    results = in_parallel(_left_out, [False, True], "Scene", seconds_each=200)
    for supervision, hits in zip(("answers alone", "labelled environments"), results, strict=True):
        rows |= {f"{name}, {supervision}": row for name, row in hits.items()}
    groups = [str(number) for number, _, _ in asked]
    unseen = sum(number < SEEN_IN_DESIGN for number, _, _ in asked)
    cells = [
        [name, with_interval(row, groups), with_interval(row[unseen:], groups[unseen:])] for name, row in rows.items()
    ]
    header = ["denotation exactly right, %", f"all {len(asked)}", f"{len(asked) - unseen} not seen in design"]
    yield "Scene, leaving one environment out", table(header, cells)
