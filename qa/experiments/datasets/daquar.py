"""The DAQUAR benchmark's files."""

from pathlib import Path

from qa.pairs import Pair, read_pairs
from worlds.errors import SetupError
from worlds.storage import data_folder

FILES = {
    ("full", "train"): "qa.894.raw.train.txt",
    ("full", "test"): "qa.894.raw.test.txt",
    ("reduced", "train"): "qa.37.raw.train.txt",
    ("reduced", "test"): "qa.37.raw.reduced.test.txt",
}


def available() -> bool:
    return all((data_folder() / "daquar" / name).exists() for name in FILES.values())


def path(edition: str, split: str) -> Path:
    if not available():
        raise SetupError(f"No DAQUAR data in {data_folder()}: run `make data`, or set MWQA_DATA.")
    return data_folder() / "daquar" / FILES[edition, split]


def pairs(edition: str, split: str) -> list[Pair]:
    return read_pairs(path(edition, split))
