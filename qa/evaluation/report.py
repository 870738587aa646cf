"""`make eval`: prints every figure, and writes them with the plots and predictions to a folder."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from qa.evaluation.everyday import everyday_table
from qa.evaluation.perception import perception_scores
from qa.evaluation.tables import table
from qa.parallel import in_parallel
from qa.training import daquar
from worlds.sources import perceive
from worlds.storage import data_folder, replacing
from worlds.training import nyu


def _sections(folder: Path, scheduler: str | None) -> Iterator[tuple[str, str]]:
    if not (nyu.available() and daquar.available()):
        yield "Everyday questions (generated)", everyday_table([], scheduler)
        advice = "Run `make data`, or set MWQA_DATA, for the full tables."
        yield "DAQUAR", f"Not measured: the data sets are not in {data_folder()}. {advice}"
        return
    from qa.evaluation.benchmark import daquar_sections

    frames = nyu.frames("test")
    scenes = in_parallel(perceive, [frame.photo for frame in frames], "Perceiving", seconds_each=1, scheduler=scheduler)
    scores = perception_scores(frames, list(scenes))
    yield "Perception, NYU test frames", table(["measure", "%"], [[name, f"{s:.1f}"] for name, s in scores.items()])
    yield from daquar_sections(folder, scheduler)
    yield "Everyday questions (generated)", everyday_table(frames, scheduler)
    if find_spec("torch"):
        from qa.evaluation.synthetic import synthetic_sections

        yield from synthetic_sections()
    else:
        yield "The paper's Table 3", "Not measured: it trains a parser, which needs the `train` extra."


def evaluate(folder: Path, scheduler: str | None = None) -> None:
    report = []
    for title, body in _sections(folder, scheduler):
        report.append(f"## {title}\n\n{body}\n")
        print(report[-1], flush=True)
    with replacing(folder / "report.md") as scratch:
        scratch.write_text("\n".join(report), encoding="utf-8")
    print(f"Written to {folder}.")
