"""NYU-Depth V2, as the data folder lays it out."""

import csv
import json
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from worlds.errors import SetupError
from worlds.readers.perception.geometry import Camera
from worlds.storage import data_folder

COARSE_CLASSES = 37  # ids 38 to 40 of the 40 classes are "other"

SPELLING = {
    "refridgerator": "refrigerator",
    "scissor": "scissors",
    "deoderant": "deodorant",
    "ladel": "ladle",
    "cannister": "canister",
    "collander": "colander",
    "trolly": "trolley",
    "mezuza": "mezuzah",
    "excercise_equipment": "exercise_equipment",
    "excercise_machine": "exercise_machine",
    "excercise_ball": "exercise_ball",
    "door_way": "doorway",
    "manilla_envelope": "manila_envelope",
    "kichen_towel": "kitchen_towel",
    "hoola_hoop": "hula_hoop",
    "show_piece": "showpiece",
    "power_surge": "surge_protector",
    "desser": "dresser",
    "mellon": "melon",
    "watermellon": "watermelon",
}


def spelt(name: str) -> str:
    """The project's spelling of an NYU or DAQUAR name."""
    name = "_".join(name.split())
    return SPELLING.get(name, name)


@dataclass(frozen=True)
class Frame:
    name: str
    split: str
    scene: str
    room: str
    rotation: tuple[float, ...]

    @property
    def held_out(self) -> bool:
        """Whether this training frame belongs to the validation split, which takes whole scenes."""
        return self.fold == 0

    @property
    def fold(self) -> int:
        return zlib.crc32(self.scene.encode()) % 6

    @property
    def photo(self) -> Path:
        return folder() / "rgb" / f"{self.name}.jpg"

    @property
    def down(self) -> np.ndarray:
        """The direction of gravity in camera coordinates."""
        return np.array(self.rotation[3:6])

    def labels(self) -> np.ndarray:
        """The id among 894 classes of each pixel, 0 where unlabelled."""
        return np.asarray(Image.open(folder() / "labels" / f"{self.name}.png")).astype(np.int32)

    def depth(self) -> np.ndarray:
        """Depth in metres."""
        return np.asarray(Image.open(folder() / "depth" / f"{self.name}.png")).astype(np.float32) / 1000


def folder() -> Path:
    return data_folder() / "nyu"


def available() -> bool:
    return (folder() / "frames.tsv").exists()


def _table(name: str) -> list[dict[str, str]]:
    if not available():
        raise SetupError(f"No NYU-Depth data in {data_folder()}: run `make data`, or set MWQA_DATA.")
    with (folder() / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def frames(split: str) -> list[Frame]:
    return [
        Frame(
            row["image"],
            split,
            row["scene"],
            spelt(row["room"]).replace("excercise", "exercise"),
            tuple(map(float, row["rotation"].split())),
        )
        for row in _table("frames.tsv")
        if row["split"] == split
    ]


@cache
def class_names() -> dict[int, str]:
    return {int(row["id894"]): spelt(row["name"]) for row in _table("classes.tsv")}


@cache
def coarse_ids() -> dict[str, int]:
    """Each class's id among the 40."""
    return {spelt(row["name"]): int(row["id40"]) for row in reversed(_table("classes.tsv"))}


@cache
def coarse_names() -> dict[str, str]:
    """Each class's name among the 37, for the classes that have one."""
    rows = _table("classes.tsv")
    return {spelt(row["name"]): spelt(row["name40"]) for row in rows if int(row["id40"]) <= COARSE_CLASSES}


def camera() -> Camera:
    given = json.loads((folder() / "camera.json").read_text())
    return Camera.from_pixels(given["fx"], given["fy"], given["cx"], given["cy"], (given["width"], given["height"]))
