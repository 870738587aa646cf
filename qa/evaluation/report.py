"""`make eval`: prints every figure, and writes them with the plots and predictions to a folder."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from qa.evaluation.everyday import everyday_table
from qa.evaluation.perception import perception_scores
from qa.evaluation.tables import table
from qa.training import daquar
from worlds.sources import perceive
from worlds.storage import data_folder, replacing
from worlds.training import nyu


def _sections(folder: Path) -> Iterator[tuple[str, str]]:
    if not (nyu.available() and daquar.available()):
        yield "Everyday questions (generated)", everyday_table([])
        yield (
            "DAQUAR",
            f"Not measured: the data sets are not in {data_folder()}. Run `make data`, or set MWQA_DATA, for the full tables.",
        )
        return
    from qa.evaluation.benchmark import daquar_sections

    frames = nyu.frames("test")
    scores = perception_scores(frames, [perceive(frame.photo) for frame in tqdm(frames, "Perceiving")])
    yield (
        "Perception, NYU test frames",
        table(["measure", "%"], [[name, f"{score:.1f}"] for name, score in scores.items()]),
    )
    yield from daquar_sections(folder)
    yield "Everyday questions (generated)", everyday_table(frames)


def evaluate(folder: Path) -> None:
    report = []
    for title, body in _sections(folder):
        report.append(f"## {title}\n\n{body}\n")
        print(report[-1], flush=True)
    with replacing(folder / "report.md") as scratch:
        scratch.write_text("\n".join(report), encoding="utf-8")
    print(f"Written to {folder}.")
