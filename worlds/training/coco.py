"""COCO's photos with their true objects, under the project's names for the classes."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from worlds.storage import data_folder, read_text

NAMES = {
    "couch": "sofa",
    "tv": "television",
    "dining table": "table",
    "potted plant": "plant",
    "remote": "remote_control",
    "handbag": "purse",
    "teddy bear": "stuffed_animal",
    "hair drier": "hair_dryer",
    "sports ball": "ball",
}


@dataclass(frozen=True, eq=False)
class Photo:
    path: Path
    classes: list[str]
    boxes: np.ndarray  # left, top, right and bottom, in fractions
    crowded: set[str]  # the classes of which it has an uncounted crowd


def available() -> bool:
    return (data_folder() / "coco" / "instances.json").exists()


@cache
def _instances() -> dict:
    return json.loads(read_text(data_folder() / "coco" / "instances.json"))


def class_names() -> dict[int, str]:
    """By COCO's ids."""
    return {c["id"]: NAMES.get(c["name"], c["name"].replace(" ", "_")) for c in _instances()["categories"]}


def photos(split: str) -> list[Photo]:
    """Those that a detector trained on COCO has not seen."""
    names, annotations = class_names(), defaultdict(list)
    for each in _instances()["annotations"]:
        annotations[each["image_id"], bool(each["iscrowd"])].append(each)

    def photo(image: dict) -> Photo:
        objects, crowds = (annotations[image["id"], crowd] for crowd in (False, True))
        boxes = np.reshape([each["bbox"] for each in objects], (-1, 2, 2)).cumsum(1) / (image["width"], image["height"])
        path, classes = (
            data_folder() / "coco" / "images" / image["file_name"],
            [names[o["category_id"]] for o in objects],
        )
        return Photo(path, classes, boxes.reshape(-1, 4), {names[crowd["category_id"]] for crowd in crowds})

    return [photo(each) for each in _instances()["images"] if (each["split"], each["coco_split"]) == (split, "val2017")]
