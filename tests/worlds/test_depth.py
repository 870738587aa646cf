import numpy as np
import pytest
from PIL import Image

from worlds.depth import DepthMap, read_depth
from worlds.errors import InputError
from worlds.readers.importing import scene_from_labels
from worlds.readers.sources import perceive


def test_depth_is_millimetres_as_integers_and_metres_as_floats(tmp_path):
    Image.fromarray(np.full((20, 20), 2500, np.uint16)).save(tmp_path / "depth.png")
    np.save(tmp_path / "depth.npy", np.full((20, 20), 2.5))
    for depth in (tmp_path / "depth.png", tmp_path / "depth.npy", Image.open(tmp_path / "depth.png")):
        assert (read_depth(depth).metres == 2.5).all()


@pytest.mark.parametrize(
    ("dtype", "near", "hole"),
    [("u2", 1500, 65535), ("i4", 1500, 65535), ("i2", 1500, 32767), ("f8", 1.5, 65.535), ("f4", 1.5, np.inf)],
)
def test_no_reading_is_a_hole_even_over_most_of_the_map(dtype, near, hole):
    depth = np.full((20, 20), hole, dtype)
    depth[:5] = near
    (segment,) = scene_from_labels(np.zeros((20, 20), int), ["rug"], depth=depth).segments
    assert segment.box.z == (1.5, 1.5, 1.5)


def test_a_unit_may_be_given():
    assert read_depth(DepthMap(np.full((9, 9), 12500, np.uint16), 0.0002)).metres == pytest.approx(2.5)
    assert read_depth(DepthMap(np.full((9, 9), 250.0), 1)).metres == pytest.approx(250)


@pytest.mark.parametrize("millimetres", [250, 12500, 25000])
def test_an_assumed_unit_must_agree_with_the_photo(millimetres):
    depth, estimate = np.full((9, 9), millimetres), np.full((18, 18), 2.5)
    with pytest.raises(InputError, match=r"millimetres.*about 2\.5 m.*--depth-unit"):
        read_depth(depth).on_grid(estimate, trusted=True)
    assert read_depth(DepthMap(depth, 0.001)).on_grid(estimate, trusted=True) == pytest.approx(millimetres / 1000)


def test_depth_on_its_side_is_refused():
    with pytest.raises(InputError, match=r"40×30.*photo is 60×80"):
        perceive(Image.new("RGB", (60, 80)), depth=np.full((30, 40), 2.0))


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (np.ones((9, 9, 3), np.uint8), "one channel"),
        (np.zeros((9, 9)), "no positive"),
        (np.full((9, 9), 65535), "no positive"),
        (np.full((9, 9), 2500.0), "metres"),
        (DepthMap(np.ones((9, 9)), "cm"), "number of metres"),
        (DepthMap(np.ones((9, 9)), 0), "number of metres"),
    ],
)
def test_unusable_depth_is_refused(depth, cause):
    with pytest.raises(InputError, match=cause):
        read_depth(depth)
