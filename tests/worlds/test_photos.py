import io
import os
import struct

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageOps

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


def exif_of(*tags):
    entries = b"".join(struct.pack("<HHI4s", *tag) for tag in tags)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP", "AVIF"])
def test_every_orientation_is_undone_once(kind, orientation):
    (exif := Image.Exif())[0x0112] = orientation
    content = saved(Image.fromarray(PIXELS), kind, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    image, size = photos.decode(content, "photo")
    assert (photos.from_memory(image).tobytes(), size) == (expected.tobytes(), expected.size)


@given(st.sampled_from([0x010F, 0x011A, 0x0128, 0x0132, 0x8769, 0x8825]), st.integers(1, 13), st.binary(max_size=4))
@example(0x011A, 5, b"\x1f")  # Pillow cannot open this one
def test_a_tag_of_any_type_leaves_the_photo_upright(tag, kind, value):
    exif = exif_of((0x0112, 3, 1, b"\x08"), (tag, kind, 1, value))
    content = saved(Image.fromarray(PIXELS), "JPEG", exif=exif)
    assert photos.decode(content, "photo")[1] == (32, 48)


def test_a_photo_in_memory_may_have_an_odd_tag_too():
    content = saved(Image.fromarray(PIXELS), "JPEG", exif=exif_of((0x0112, 3, 1, b"\x06"), (0x011B, 2, 3, b"96")))
    assert photos.thinned(Image.open(io.BytesIO(content)))[1] == (32, 48)


@pytest.mark.parametrize("exif", [b"Exif\0\0rubbish", exif_of((0x0112, 2, 3, b"up")), exif_of((0x0112, 3, 1, b"\x63"))])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_with_unreadable_exif_is_as_it_is_stored(kind, exif):
    assert photos.decode(saved(Image.fromarray(PIXELS), kind, exif=exif), "photo")[1] == (48, 32)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}], ids=str)
def test_a_jpeg_may_lack_its_end_marker_but_no_pixel(options):
    content = saved(Image.fromarray(PIXELS), "JPEG", **options)
    for lost in (1, 2):
        assert (read(content[:-lost]) == read(content)).all()
    for lost in range(6, 200):
        with pytest.raises(InputError, match="damaged"):
            read(content[:-lost])
