import json

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco

from qa import ask, perceive, query, scene_from_detections, scene_from_labels, scene_from_probabilities
from qa.cli import main
from worlds.errors import InputError

NAMES = ["background", "Dining Table", "čajník", "猫"]
LABELS = np.zeros((60, 80), np.uint8)
LABELS[30:55, 10:60], LABELS[18:30, 20:30], LABELS[40:58, 64:78] = 1, 2, 3
BOXES = {1: [10, 30, 50, 25], 2: [20, 18, 10, 12], 3: [64, 40, 14, 18]}
PROBABILITIES = 0.8 * np.eye(4)[LABELS] + 0.05


def results(outline):
    return [{"image_id": 7, "category_id": number, "score": 0.85} | outline(number) for number in BOXES]


def runs(number):
    encoded = coco.encode(np.asfortranarray(number == LABELS))
    return {"segmentation": encoded | {"counts": encoded["counts"].decode()}}


def polygon(number):
    x, y, width, height = BOXES[number]
    return {"segmentation": [[x, y, x + width, y, x + width, y + height, x, y + height]]}


SOURCES = {
    "labels": lambda **more: scene_from_labels(LABELS, NAMES, **more),
    "probabilities": lambda **more: scene_from_probabilities(PROBABILITIES, NAMES, **more),
    "logits": lambda **more: scene_from_probabilities(
        np.log(PROBABILITIES).transpose(2, 0, 1)[None] + 3, NAMES, **more
    ),
    "masks": lambda **more: scene_from_detections(results(runs), NAMES, **more),
    "polygons": lambda **more: scene_from_detections(results(polygon), NAMES, size=(80, 60), **more),
    "boxes": lambda **more: scene_from_detections(results(lambda n: {"bbox": BOXES[n]}), NAMES, size=(80, 60), **more),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_a_scene_to_ask_about(source):
    scene = SOURCES[source]()
    assert query(scene, "class(X, '猫')")[0].probability == pytest.approx(1 if source == "labels" else 0.85, abs=0.002)
    assert ask(scene, "What is on the table?").value == "čajník"
    assert ask(scene, "Is the 猫 to the right of the ČAJNÍK?").value == "yes"
    for beyond in ("Is there a lamp?", "Is the table red?", "Is the 猫 behind the table?", "Is this a kitchen?"):
        assert ask(scene, beyond).status == "not_understood"


@pytest.mark.parametrize("source", SOURCES)
def test_depth_places_the_boxes(source):
    depth = np.where(LABELS == 3, 4.0, 2.0).repeat(2, axis=0).repeat(2, axis=1)
    assert ask(SOURCES[source](depth=depth), "Is the 猫 behind the table?").value == "yes"


def test_a_photo_gives_colours():
    photo = np.array([(200, 200, 200), (30, 70, 180), (235, 215, 40), (12, 12, 12)], np.uint8)[LABELS]
    assert ask(scene_from_labels(LABELS, NAMES, image=photo), "What colour is the table?").value == "blue"


def test_rival_detections_are_one_object():
    box = {"xmin": 5, "ymin": 5, "xmax": 50, "ymax": 40}
    found = [
        {"label": label, "score": score, "box": box}
        for label, score in (("chair", 0.9), ("couch", 0.6), ("chair", 0.4))
    ]
    (segment,) = scene_from_detections(found).segments
    assert segment.classes == pytest.approx({"chair": 0.6, "couch": 0.4})


def test_a_detection_behind_others_is_kept():
    boxes = ([0, 0, 40, 20], [0, 0, 20, 20], [20, 0, 20, 20])
    found = [{"category_id": number, "bbox": box} for number, box in enumerate(boxes, start=1)]
    assert len(scene_from_detections(found, NAMES).segments) == 3


def test_the_command(tmp_path):
    Image.fromarray(LABELS).save(tmp_path / "labels.png")
    np.save(tmp_path / "scores.npy", PROBABILITIES)
    (tmp_path / "coco.json").write_text(json.dumps(results(runs)))
    (tmp_path / "names.txt").write_text("\n".join(NAMES), encoding="utf-8")
    for name, source in (("labels.png", "labels"), ("scores.npy", "probabilities"), ("coco.json", "masks")):
        assert (
            main(
                [
                    "import",
                    str(tmp_path / name),
                    "--classes",
                    str(tmp_path / "names.txt"),
                    "-o",
                    str(tmp_path / "scene.json"),
                ]
            )
            == 0
        )
        assert perceive(tmp_path / "scene.json") == SOURCES[source]()


def test_the_command_takes_a_unit_of_depth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(np.full((60, 80), 150, np.uint16)).save("depth.png")
    (tmp_path / "found.json").write_text(json.dumps([{"label": "cup", "bbox": [1, 1, 9, 9]}]))
    assert main(["import", "found.json", "--depth", "depth.png", "--depth-unit", "0.01", "-o", "scene.json"]) == 0
    assert perceive("scene.json").segments[0].box.z == (1.5, 1.5, 1.5)


def test_a_map_on_its_side_is_refused():
    with pytest.raises(InputError, match=r"80×60.*photo is 120×160"):
        scene_from_labels(LABELS, NAMES, image=Image.new("RGB", (120, 160)))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scene_from_probabilities(PROBABILITIES, NAMES[:3]), "3 classes"),
        (lambda: scene_from_probabilities(PROBABILITIES * np.nan, NAMES), "NaN"),
        (lambda: scene_from_labels(PROBABILITIES, NAMES), "whole numbers"),
        (lambda: scene_from_labels(LABELS, "abc"), "list of names"),
        (lambda: scene_from_detections(results(runs)), "give the classes"),
        (lambda: scene_from_detections([*results(runs), {"image_id": 8}], NAMES), "2 images"),
        (lambda: scene_from_detections(results(runs), NAMES, image_id=9), "image 9"),
        (lambda: scene_from_detections([{"category_id": 1, "score": 7}], NAMES), "score"),
        (lambda: scene_from_detections([{"category_id": 1}], NAMES), "neither a mask nor a box"),
        (
            lambda: scene_from_detections(
                [{"category_id": 1, "segmentation": {"size": [4, 4], "counts": [3, 99]}}], NAMES
            ),
            "runs",
        ),
    ],
)
def test_bad_input_names_its_fault(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
