"""Each tool's way to write a kettle at x 0.2–0.6 and y 0.25–0.5 of a picture of 200×120 pixels."""

import base64
import json
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pycocotools import mask as coco

from worlds.errors import InputError
from worlds.photos import encoded
from worlds.readers.detections.shapes import run_mask
from worlds.readers.importing import scene_from_detections, scene_from_file
from worlds.scene import Scene

SIZE, NAMES = (200, 120), ["kettle", "mug"]
MASK = np.zeros((120, 200), np.uint8)
MASK[30:60, 40:120] = 255
OUTLINE = [40, 30, 120, 30, 120, 60, 40, 60]
POINTS = np.reshape(OUTLINE, (4, 2)).tolist()
CORNERS = {"x1": 40, "y1": 30, "x2": 120, "y2": 60}
KETTLE = {"label": "kettle", "bbox": [40, 30, 80, 30]}
RUNS = coco.encode(np.asfortranarray(MASK > 0))


def png(pixels):
    return base64.b64encode(encoded(Image.fromarray(pixels))).decode()


def data_set(*annotations, size=SIZE):
    return {
        "images": [{"id": 4, "file_name": "a/hob.jpg", "width": size[0], "height": size[1]}],
        "categories": [{"id": 0, "name": "_background_"}, {"id": 1, "name": "kettle"}],
        "annotations": [{"image_id": 4, "category_id": 1} | each for each in annotations],
    }


def labelme(*shapes):
    return {"shapes": [{"label": "kettle", "flags": {}} | s for s in shapes], "imageWidth": 200, "imageHeight": 120}


def task(*values, key="annotations", **more):
    results = [{"id": "r", "original_width": 200, "original_height": 120, "value": v} | more for v in values]
    return [{"id": 9, "data": {"image": "/upload/hob.jpg"}, key: [{"result": results}]}]


def cvat(shapes):
    return f'<annotations><image id="0" name="hob.jpg" width="200" height="120">{shapes}</image></annotations>'


PERCENTS = {"x": 20, "y": 25, "width": 40, "height": 25, "rectanglelabels": ["kettle"]}
POSE = " 0.3 0.3 0.9" * 16 + " 0 0 0.1"
CERTAIN = {
    "polygon with no area": data_set({"segmentation": [[], [1, 2, 3, 4], [0, 0, 5, 5, 9, 9]], "bbox": KETTLE["bbox"]}),
    "bare polygon": data_set({"segmentation": OUTLINE}),
    "background": data_set({"category_id": 0, "bbox": [0, 0, 200, 120]}, {"segmentation": [OUTLINE]}),
    "CVAT's rotation": data_set({"bbox": [65, 5, 30, 80], "segmentation": [], "attributes": {"rotation": 270}}),
    "a name of its own": data_set({"name": "the old one", "bbox": KETTLE["bbox"], "attributes": {"angle": "side"}}),
    "a label as a float": [{"label": np.float32(0), "bbox": np.array(KETTLE["bbox"])}],
    "a box on another scale": [{"label": "kettle", "bbox": [400, 300, 800, 300], "segmentation": RUNS}],
    "fractions": [KETTLE | {"bbox": [0.2, 0.25, 0.4, 0.25]}],
    "Detectron2": [KETTLE | {"bbox": [40, 30, 120, 60], "bbox_mode": 0}],
    "semantic pipeline": [{"label": "kettle", "score": None, "mask": Image.fromarray(MASK)}],
    "labelme": labelme({"shape_type": "rectangle", "points": [[120, 60], [40, 30]]}),
    "labelme's mask": labelme(
        {"shape_type": "mask", "points": [[40, 30], [119, 59]], "mask": png(MASK[30:60, 40:120])}
    ),
    "labelme's group": labelme(*({"points": part, "group_id": 0} for part in (POINTS[:3], [POINTS[0], *POINTS[2:]]))),
    "labelme's circle": labelme(
        *({"shape_type": "circle", "points": [[x, 45], [x, 30]], "group_id": 1} for x in (55, 105))
    ),
    "Label Studio": task(PERCENTS),
    "its rotation": task(PERCENTS | {"x": 60, "width": 15, "height": 100 * 80 / 120, "rotation": 90}),
    "its ellipse": task({"x": 40, "y": 37.5, "radiusX": 20, "radiusY": 12.5, "ellipselabels": ["kettle"]}),
    "its separate label": task({"points": [[20, 25], [60, 25], [60, 50], [20, 50]]}, {"labels": ["kettle"]}),
    "its JSON-MIN": [{"image": "hob.jpg", "tag": [PERCENTS | {"original_width": 200, "original_height": 120}]}],
    "box.xml": cvat('<tag label="day"/><box label="kettle" xtl="65" ytl="5" xbr="95" ybr="85" rotation="90"/>'),
    "polygon.xml": cvat('<polygon label="kettle" points="40,30;120,30;120,60;40,60"/>'),
    "mask.xml": cvat('<mask label="kettle" rle="80, 2400" left="40" top="29" width="80" height="31"/>'),
    "track.xml": '<annotations><track id="0" label="kettle"><box frame="0" xtl="40" ytl="30" xbr="120" ybr="60"/>'
    '<box frame="1" outside="1" xtl="0" ytl="0" xbr="9" ybr="9"/></track></annotations>',
    "voc.xml": "<annotation><size><width>200</width><height>120</height></size><object><name>kettle</name><bndbox>"
    "<xmin>40</xmin><ymin>30</ymin><xmax>120</xmax><ymax>60</ymax></bndbox></object></annotation>",
    "box.txt": "0 0.4 0.375 0.4 0.25\n",
    "tracked.txt": "0 0.4 0.375 0.4 0.25 12\n",
}
DOUBTFUL = {
    "confidence": [KETTLE | {"confidence": np.float32(0.25)}],
    "packed runs": [{"category_id": 0, "score": 0.25, "segmentation": RUNS}],
    "Ultralytics": [{"name": "kettle", "class": 7, "confidence": 0.25, "box": CORNERS}],
    "its to_json": json.dumps([{"name": "kettle", "confidence": 0.25, "box": CORNERS}]),
    "its segments": [{"class": 0, "confidence": 0.25, "segments": {"x": [0.2, 0.6, 0.4], "y": [0.5, 0.5, 0.25]}}],
    "its oriented box": [
        {"name": "kettle", "conf": 0.25, "box": CORNERS | {"y2": 30, "x3": 120, "y3": 60, "x4": 40, "y4": 60}}
    ],
    "a data frame": [{"xmin": 40, "ymin": 30, "xmax": 120, "ymax": 60, "confidence": 0.25, "class": 0}],
    "a batch": [[{"label": "kettle", "score": 0.25, "mask": Image.fromarray(MASK)}]],
    "an endpoint": [{"label": "kettle", "score": 0.25, "mask": png(MASK)}],
    "columns": [{"labels": np.array([0]), "scores": np.array([0.25]), "boxes": np.array([[40, 30, 120, 60]])}],
    "Label Studio's model": task(PERCENTS, key="predictions", score=0.25),
    "scored.txt": "0 0.4 0.375 0.4 0.25 0.25 3",
    "polygon.txt": "0 0.2 0.25 0.6 0.25 0.6 0.5 0.2 0.5 0.25",
    "pose.txt": f"0 0.4 0.375 0.4 0.25{POSE} 0.25",
}


def read(folder, name, content, classes=NAMES, size=SIZE, **options):
    if name.endswith((".xml", ".txt")):
        (folder / name).write_text(content)
        content = folder / name
    return scene_from_detections(content, classes, size=size, **options)


@pytest.mark.parametrize("name", CERTAIN | DOUBTFUL)
def test_each_format_gives_the_same_kettle(tmp_path, name):
    (kettle,) = read(tmp_path, name, (CERTAIN | DOUBTFUL)[name]).segments
    assert kettle.classes == {"kettle": 1 if name in CERTAIN else 0.25}
    assert (*kettle.view.x[:2], *kettle.view.y[:2]) == pytest.approx((0.2, 0.6, 0.25, 0.5), abs=0.01)


def test_a_rotation_is_clockwise():
    scene = scene_from_detections([KETTLE | {"bbox": [50, 55, 100, 10], "rotation": 45}], size=SIZE)
    mask = scene.mask(scene.segments[0])
    assert (mask[85, 125], mask[35, 125]) == (True, False)


def test_a_semantic_mask_holds_an_object_in_each_area():
    found = [{"label": "mug", "score": None, "mask": MASK | np.roll(MASK, 50, 0)}]
    assert len(scene_from_detections(found).segments) == 2


def test_a_crowd_is_several_of_unknown_number():
    crowd, single = scene_from_detections([KETTLE | {"iscrowd": 1}, KETTLE | {"bbox": [41, 31, 78, 28]}]).segments
    assert not single.copies
    assert sum(crowd.copies.values()) == pytest.approx(1)
    assert max(crowd.copies.values()) < 0.25


def test_other_keys_are_kept_and_words_become_attributes(tmp_path):
    attributes = {"state": "open", "colour": "red", "lid": {"glass": 0.5}, "occluded": False, "make": "__undefined__"}
    found = KETTLE | {"id": 3, "track_id": np.int64(7), "color": "#00ff00", "attributes": attributes}
    scene_from_detections([found]).save(tmp_path / "scene.json")
    (kettle,) = Scene.load(tmp_path / "scene.json").segments
    assert kettle.all_attributes == {"color": {"red": 1}, "state": {"open": 1}, "lid": {"glass": 0.5}}
    assert kettle.model_extra == {"detection_id": 3, "track_id": 7, "detection_color": "#00ff00", "occluded": False}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("choice", task(PERCENTS, {"choices": ["open"]}, from_name="state")),
        ("cvat.xml", cvat('<points label="mug" points="5,5"><attribute name="state">open</attribute></points>')),
    ],
)
def test_a_labelling_tools_attributes_can_be_asked_about(tmp_path, name, content):
    assert read(tmp_path, name, content).segments[0].attributes == {"state": {"open": 1}}


def test_a_picture_is_chosen_by_its_id_or_file_name():
    content = data_set(KETTLE, {"image_id": 5, "label": "mug", "bbox": [0, 0, 9, 9]}, {"image_id": 6, "bbox": "broken"})
    chosen = [scene_from_detections(content, image_id=each).class_names for each in ("hob.jpg", 5)]
    assert chosen == [{"kettle"}, {"mug"}]


def test_a_size_that_is_given_mends_a_swapped_one():
    (kettle,) = scene_from_detections(data_set(KETTLE, size=(120, 200)), size=SIZE).segments
    assert kettle.view.x[:2] == (0.2, 0.6)


def test_ids_that_may_count_from_1_get_a_note(caplog):
    assert scene_from_detections([{"category_id": 1, "bbox": [0, 0, 9, 9]}], NAMES).class_names == {"mug"}
    assert "id 1 is “mug”" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("data.yaml", "path: .\nnames:\n  0: no\n  1: kettle\n"),
        ("data.yml", "nc: 2\nnames: [mug, kettle]"),
        ("labels.txt", "__ignore__\n_background_\nkettle\n"),
        ("config.json", '{"id2label": {"1": "kettle"}}'),
    ],
)
def test_each_file_of_classes(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "hob.txt").write_text("1 0.5 0.5 0.2 0.2")
    assert scene_from_file(str(tmp_path / "hob.txt"), str(tmp_path / name), None, None).class_names == {"kettle"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("short", [KETTLE | {"segmentation": {"size": [120, 200], "counts": [5, 5]}}], "cover 10 of 24,000"),
        ("packed", [KETTLE | {"segmentation": RUNS | {"counts": RUNS["counts"][:-3]}}], "cover .* of 24,000"),
        ("turned", data_set({"segmentation": RUNS | {"size": [200, 120]}}), "200×120, but a mask is 120×200"),
        ("outside", [KETTLE | {"bbox": [600, 30, 80, 30]}], "Detection 1 lies outside a picture of 200×120"),
        ("swapped", [KETTLE | {"bbox": [40, 110, 20, 80]}], "swapped"),
        ("corners", [KETTLE | {"bbox": [110, 50, 190, 110]}], "look like corners"),
        ("centres", [KETTLE | {"bbox": [0.8, 0.8, 0.4, 0.4]}], "fractions"),
        ("bare box", [{"label": "mug", "box": [1, 2, 3, 4]}], "corners or sizes"),
        ("from 1", [{"category_id": 2, "bbox": [0, 0, 9, 9]}], "count from 1"),
        ("score", [KETTLE | {"det_score": 0.3}], "“det_score” is its probability"),
        ("percent", [KETTLE, KETTLE | {"confidence": 87}], "Detection 2: confidence"),
        ("angle", [KETTLE | {"angle": 0.7}], "“angle” as “rotation”"),
        ("keys", [{"label": "mug", "left": 1, "top": 2}], "keys are left, top"),
        ("panoptic", data_set({"segments_info": []}), "panoptic"),
        ("brush", task({"rle": [0, 1], "brushlabels": ["mug"]}), "export brushes"),
        ("twice", [task(PERCENTS)[0] | {"annotations": [{}, {}]}], "labelled 2 times"),
        ("other", {"masks": [], "scores": []}, "no detections that I know"),
        ("pixels.txt", "0 80 45 80 30", "line 1: YOLO's positions are fractions"),
        ("names.txt", "kettle", "class id"),
        ("nan.xml", cvat('<polygon label="mug" points="1,1;nan,2;3,9"/>'), "not numbers"),
        ("cut.xml", "<annotations><image", "not XML"),
        ("bare.xml", cvat('<box label="mug" xtl="1"/>'), "Detection 1: 'ytl' is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_what_cannot_be_read_is_refused_by_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_a_file_and_a_photo_that_disagree_give_both_sizes():
    with pytest.raises(InputError, match="200×120, but the photo is 60×100"):
        scene_from_detections(data_set(KETTLE), image=Image.new("RGB", (60, 100)))


@given(st.integers(0, 2**32), st.floats(0, 1))
def test_packed_runs_are_read_as_pycocotools_writes_them(seed, density):
    mask = np.random.default_rng(seed).random((40, 70)) < density**4
    assert (run_mask(coco.encode(np.asfortranarray(mask))["counts"].decode(), (70, 40), "F").pixels() == mask).all()


@settings(max_examples=300, deadline=None)
@given(st.sampled_from([name for name, each in (CERTAIN | DOUBTFUL).items() if not isinstance(each, str)]), st.data())
def test_any_value_anywhere_is_read_or_refused(name, data):
    parent = content = deepcopy((CERTAIN | DOUBTFUL)[name])
    while True:
        key = data.draw(st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent)))))
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 4))):
            break
        parent = parent[key]
    parent[key] = data.draw(st.sampled_from([None, "", "x", -1, 0, 1e300, np.nan, [], [[]], [1], {}, {"x": []}]))
    try:
        assert scene_from_detections(content, NAMES).grid
    except InputError as error:
        assert "\n" not in str(error)
