"""Real school diagrams with model-labelled links. Nothing is trained on them."""

import json
from dataclasses import dataclass
from pathlib import Path

from worlds.foodweb import FoodWeb, Link, organism_name
from worlds.training.diagrams import ai2d

HALVES = ("tuning", "reporting")
SEEN = ("branching-arrows.png", "ring-chain.png", "savanna.jpg")  # before the split was made


@dataclass(frozen=True)
class Diagram:
    picture: Path
    web: FoodWeb


def available() -> bool:
    return ai2d.available() and (ai2d.folder() / "real" / "links.jsonl").exists()


def diagrams(half: str) -> list[Diagram]:
    """Those of one of the `HALVES`. In the order of their names, the tuning half has every second diagram of
    ScienceQA's, every third of the others, and those already seen."""
    folder = ai2d.folder() / "real"
    rows = map(json.loads, (folder / "links.jsonl").read_text(encoding="utf-8").splitlines())
    links = {row["image"]: row["links"] for row in rows}
    science_qa = sorted(image for image in links if "scienceqa" in image)
    tuning = {*SEEN, *science_qa[::2], *sorted(links.keys() - {*SEEN, *science_qa})[::3]}
    return [
        Diagram(folder / image, FoodWeb.of(Link(eater=organism_name(b), eaten=organism_name(a)) for a, b in pairs))
        for image, pairs in sorted(links.items())
        if (image in tuning) == (half == "tuning")
    ]
