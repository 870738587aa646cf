"""The DAQUAR benchmark's files."""

import re
from dataclasses import dataclass

from worlds.errors import InputError, SetupError
from worlds.storage import StrPath, data_folder, read_text
from worlds.training.nyu import spelt

FILES = {
    ("full", "train"): "qa.894.raw.train.txt",
    ("full", "test"): "qa.894.raw.test.txt",
    ("reduced", "train"): "qa.37.raw.train.txt",
    ("reduced", "test"): "qa.37.raw.reduced.test.txt",
}


@dataclass(frozen=True)
class Pair:
    image: str
    question: str
    written_answer: str

    @property
    def answer(self) -> frozenset[str]:
        return items(self.written_answer)


def items(answer: str) -> frozenset[str]:
    """The items of an answer, in the project's spelling."""
    return frozenset(spelt(item.strip()) for item in answer.split(",") if item.strip())


def read_pairs(path: StrPath) -> list[Pair]:
    """Questions and answers on alternating lines; each question names its image as `imageN`."""
    lines = [(number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    if len(lines) % 2:
        raise InputError(f"{path}, line {lines[-1][0]}: this question has no answer on the next line.")
    pairs = []
    for (number, question), (_, answer) in zip(lines[::2], lines[1::2], strict=True):
        if not (image := re.search(r"image\d+", question)):
            raise InputError(f"{path}, line {number}: the question does not name its image, as in “in the image7”.")
        pairs.append(Pair(image[0], question, answer))
    return pairs


def available() -> bool:
    return all((data_folder() / "daquar" / name).exists() for name in FILES.values())


def pairs(edition: str, split: str) -> list[Pair]:
    if not available():
        raise SetupError(f"No DAQUAR data in {data_folder()}: run `make data`, or set MWQA_DATA.")
    return read_pairs(data_folder() / "daquar" / FILES[edition, split])
