import shutil
from copy import copy

import huggingface_hub
import numpy as np
import pytest
import skimage.data
from PIL import Image
from pillow_heif import register_heif_opener

from qa import DepthMap, ask, query
from qa.experiments.tables.perception import perception_scores
from tests.helpers import needs_data
from worlds.colors import COLORS
from worlds.errors import InputError, SetupError
from worlds.readers.perception import backbone, detector, segmenter
from worlds.readers.perception.colors import color_features, color_posteriors
from worlds.readers.perception.geometry import Camera, cell_centres, level_points
from worlds.readers.perception.instances import Thing, instances
from worlds.readers.perception.regions import Regions, agglomerate, cut_along
from worlds.readers.sources import perceive
from worlds.training import nyu


def test_a_floor_is_level_under_a_tilted_camera():
    camera, down = Camera(0.8, 1.1), np.array([0.1, np.cos(0.9), np.sin(0.9)])
    rays = np.dstack([(cell_centres((12, 16)) - 0.5) / (camera.fx, camera.fy), np.ones((12, 16))])
    depth = 1.5 / (rays @ down / np.linalg.norm(down))
    assert level_points(depth, camera, down)[..., 1] == pytest.approx(1.5)


def test_an_outline_cuts_out_its_object():
    edges = np.zeros((30, 30))
    edges[9:21, 9:21], edges[11:19, 11:19] = 0.9, 0
    cells = cut_along(edges)
    assert cells.max() == 1
    assert cells[15, 15] != cells[0, 0] == cells[29, 29]


def test_agglomeration_does_not_chain():
    together = np.array([[0, 0.9, 0], [0.9, 0, 0.6], [0, 0.6, 0]])
    assert agglomerate(together, np.array([5, 5, 20])).tolist() == [1, 1, 0]


def test_a_region_knows_what_it_stands_on():
    cells = np.zeros((10, 10), int)
    cells[6:], cells[2:6, 4:6] = 1, 2
    lamp = Regions(cells, np.ones((10, 10, 3))).layout()[2]["view"]
    assert lamp.base == {"s2": 1.0}
    assert lamp.touches["s1"] > lamp.touches["s2"]


def test_plain_colours_get_their_names():
    swatches = {
        "red": (190, 25, 30),
        "green": (40, 140, 50),
        "blue": (30, 70, 180),
        "yellow": (235, 215, 40),
        "black": (12, 12, 12),
        "white": (245, 245, 245),
        "brown": (105, 65, 35),
    }
    cells = np.tile(np.arange(len(swatches)).repeat(4), (8, 1))
    photo = Image.fromarray(np.array(list(swatches.values()), np.uint8)[cells])
    posteriors = color_posteriors(color_features(photo, Regions(cells, np.ones((*cells.shape, 3)))))
    assert [COLORS[best] for best in posteriors.argmax(1)] == list(swatches)


def test_the_shipped_classes():
    classes = set(segmenter.shipped().classes)
    assert len(classes) >= 237
    assert {"refrigerator", "night_stand", "scissors"} <= classes
    assert not classes & nyu.SPELLING.keys()


def test_an_unreachable_hub_gives_one_line(monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(SetupError, match=r"^Cannot download .*HF_ENDPOINT.*\.$"):
        backbone.NETWORK.weights_file()


def test_a_photo_is_perceived_once_under_any_name(tmp_path, monkeypatch):
    monkeypatch.setattr(segmenter, "is_drawing", lambda _: False)
    monkeypatch.setattr(segmenter, "is_familiar", lambda _: True)
    Image.effect_mandelbrot((90, 160), (-2, -1, 1, 1), 20).save(tmp_path / "first.png")
    first = perceive(tmp_path / "first.png")
    assert first.grid[0] > first.grid[1]
    monkeypatch.setattr(segmenter, "segment", None)
    assert perceive(shutil.copy(tmp_path / "first.png", tmp_path / "it's é.png")) == first.replace(image="it's é.png")


@needs_data
def test_perception_agrees_with_the_labels():
    frames = [frame for frame in nyu.frames("train") if frame.held_out][::20]
    assert perception_scores(frames, [perceive(frame.photo) for frame in frames])["pixel accuracy, 40 classes"] > 75


@needs_data
def test_given_depth_and_intrinsics_set_the_boxes():
    frame = nyu.frames("train")[0]
    near = perceive(frame.photo, depth=frame.depth(), intrinsics=(520, 520, 320, 240)).segments[0].box
    far = perceive(frame.photo, depth=2 * frame.depth(), intrinsics=(520, 520, 320, 240)).segments[0].box
    wide = perceive(frame.photo, depth=frame.depth(), intrinsics=(260, 520, 320, 240)).segments[0].box
    assert far.z == pytest.approx(2 * np.array(near.z), abs=0.01)
    assert np.ptp(wide.x) == pytest.approx(2 * np.ptp(near.x), rel=0.1)


def test_depth_that_the_photo_belies_needs_its_unit(monkeypatch):
    monkeypatch.setattr(segmenter, "is_drawing", lambda _: False)
    monkeypatch.setattr(segmenter, "is_familiar", lambda _: True)
    photo, depth = Image.fromarray(skimage.data.coffee()), np.full((40, 60), 40_000, np.uint16)
    with pytest.raises(InputError, match=r"40 m away.*--depth-unit"):
        perceive(photo, depth=depth)
    assert perceive(photo, depth=DepthMap(depth, 0.001)).segments[0].box.z[2] > 20


def test_a_photo_of_no_room_has_everyday_objects_and_no_furniture():
    seen = perceive(skimage.data.chelsea(), domain="pictures")
    asked = {
        "Is there a cat?": "yes",
        "How many animals are there?": "1",
        "Is there a dog?": "no",
        "Is there a chair?": "no",
    }
    assert {question: ask(seen, question).value for question in asked} == asked
    assert {ask(seen, question).status for question in ("Is there a lamp?", "Which room is this?")} == {
        "not_understood"
    }


def test_the_detector_gives_what_transformers_does():
    """The figures are DetrForObjectDetection's, through its own image processor at our size."""
    found = detector.queries(Image.fromarray(skimage.data.chelsea()))
    best = found[found[:, 4:-1].max(1).argmax()]
    assert detector.shipped().classes[detector.shipped().columns.index(best[4:].argmax())] == "cat"
    assert best[:4] == pytest.approx([0.4692, 0.5004, 0.9377, 0.9998], abs=0.001)


def test_a_detection_joins_the_parts_of_one_thing_and_leaves_what_lies_on_it():
    cells = np.zeros((20, 20), int)
    cells[10:, 2:10], cells[10:, 10:18], cells[11:14, 4:8] = 1, 2, 3
    names = [{"wall": 0.9}, {"bed": 0.8}, {"bed": 0.6}, {"pillow": 0.9}]
    named = [Thing(cells == number, classes, {}) for number, classes in enumerate(names)]
    found = detector.Detections(np.array([[0.1, 0.5, 0.9, 1], [0.7, 0.1, 0.9, 0.3]]), np.array([[0.95, 0], [0, 0.9]]))
    things = instances(Regions(cells, np.ones((20, 20, 3))), named, found, ["bed", "cat"])
    masks = {max(thing.classes, key=thing.classes.get): thing.mask for thing in things}
    assert (len(things), sorted(masks)) == (4, ["bed", "cat", "pillow", "wall"])
    assert (masks["bed"] == np.isin(cells, [1, 2])).all()
    assert masks["cat"][2:6, 14:18].sum() == masks["cat"].sum() > 8


def test_a_blank_page_needs_no_backbone(monkeypatch):
    monkeypatch.setattr(segmenter, "backbone_tokens", None)
    assert "no photo" in ask(Image.new("RGB", (300, 400), "white"), "Is there a chair?", domain="rooms").reason


def _with_orientation(image):
    (exif := Image.Exif())[0x0112] = 6
    return image.transpose(Image.Transpose.ROTATE_90), {"exif": exif.tobytes(), "quality": 95}


TWINS = {
    "phone.jpg": _with_orientation,
    "phone.heic": _with_orientation,
    "cmyk.jpg": lambda image: (image.convert("CMYK"), {"quality": 95}),
    "large.jpg": lambda image: (image.resize((4000, 3000)), {}),
}


@needs_data
@pytest.mark.parametrize("name", TWINS)
def test_files_as_people_have_them_answer_as_their_plain_twin(tmp_path, name):
    register_heif_opener()
    bedrooms = (frame.photo for frame in nyu.frames("train") if frame.room == "bedroom" and frame.held_out)
    plain = next(
        photo
        for photo in bedrooms
        if query(photo, "most(_S, (thing(X), size(X, _S))), class(X, C)")[0].bindings["C"] == "bed"
    )
    image, options = TWINS[name](Image.open(plain))
    image.save(tmp_path / name, **options)
    for question in ("Which room is this?", "What is the largest object?", "Which side is the bed on?"):
        assert ask(tmp_path / name, question).value == ask(plain, question).value is not None


def test_a_damaged_backbone_is_downloaded_again(tmp_path, monkeypatch):
    whole, damaged = backbone.NETWORK.weights_file(), tmp_path / "model.safetensors"
    damaged.write_bytes(b"half a file")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: str(damaged))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, force_download, **__: force_download and whole)
    assert copy(backbone.NETWORK)._loaded().get_inputs()[0].name == "pixels"
