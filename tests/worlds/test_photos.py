import io
import os

import numpy as np
import pytest
from PIL import Image

from tests.helpers import scene, segment
from worlds import photos
from worlds.errors import InputError
from worlds.readers import cache
from worlds.readers.sources import perceive
from worlds.scene import Scene

PIXELS = np.random.default_rng(0).integers(256, size=(32, 48, 3), dtype=np.uint8)


def saved(image, kind="PNG", **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def read(content):
    return np.asarray(photos.as_rgb(photos.decode(content, "photo")[0]))


def test_exif_rotation_is_undone():
    (exif := Image.Exif())[0x0112] = 6
    content = saved(Image.fromarray(PIXELS).transpose(Image.Transpose.ROTATE_90), exif=exif)
    assert (read(content) == PIXELS).all()
    assert photos.decode(content, "photo")[1] == (48, 32)


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    grey = PIXELS[..., 0]
    assert (read(saved(Image.fromarray(grey.astype(np.uint16) * 257)))[..., 0] == grey).all()


def test_transparency_lies_on_white():
    assert (read(saved(Image.new("RGBA", (20, 20), (9, 9, 9, 0)))) == 255).all()


def test_a_float_array_is_the_same_photo():
    assert (np.asarray(photos.from_memory(PIXELS / 255)) == PIXELS).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an image"),
        (b"just some notes", "not an image"),
        (saved(Image.fromarray(PIXELS), "JPEG")[:900], "damaged"),
        (saved(Image.new("RGB", (4, 4))), "only 4×4"),
    ],
    ids=["empty", "text", "truncated", "tiny"],
)
def test_a_bad_photo_names_its_fault(tmp_path, content, cause):
    (tmp_path / "photo.jpg").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        perceive(tmp_path / "photo.jpg")


def test_depth_is_millimetres_as_integers_and_metres_as_floats(tmp_path):
    Image.fromarray(np.full((20, 20), 2500, np.uint16)).save(tmp_path / "depth.png")
    np.save(tmp_path / "depth.npy", np.full((20, 20), 2.5))
    assert (photos.read_depth(tmp_path / "depth.png") == 2.5).all()
    assert (photos.read_depth(tmp_path / "depth.npy") == 2.5).all()


@pytest.mark.parametrize(
    ("depth", "cause"),
    [(PIXELS, "one channel"), (np.zeros((9, 9)), "no positive"), (np.full((9, 9), 2500.0), "metres")],
)
def test_unusable_depth_is_refused(depth, cause):
    with pytest.raises(InputError, match=cause):
        photos.read_depth(depth)


def test_the_cache_remembers_heals_and_stays_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("MWQA_CACHE", str(tmp_path))
    made = []

    def fetch(digest):
        return cache.cached(Scene, digest, lambda: made.append(digest) or scene(segment("s1", "a")))

    assert fetch("a") == fetch("a")
    (tmp_path / "scenes" / "a.json").write_text("{broken")
    fetch("a")
    assert made == ["a", "a"]

    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * (tmp_path / "scenes" / "a.json").stat().st_size)
    fetch("b")
    os.utime(tmp_path / "scenes" / "b.json", (0, 0))
    fetch("c")
    assert sorted(path.stem for path in (tmp_path / "scenes").iterdir()) == ["a", "c"]


@pytest.mark.parametrize("mode", ["RGBA", "P", "L"])
def test_a_large_picture_shrinks_upright_from_a_file_and_from_memory(mode):
    (exif := Image.Exif())[0x0112] = 6
    upright = Image.linear_gradient("L").resize((2000, 3000))
    content = saved(upright.convert(mode).transpose(Image.Transpose.ROTATE_90), exif=exif)
    for image, size in (photos.decode(content, "photo"), photos.thinned(Image.open(io.BytesIO(content)))):
        assert (image.size, size) == ((1000, 1500), (2000, 3000))
        assert np.asarray(image)[::500, 0, 0].tolist() == pytest.approx([0, 85, 170], abs=2)
