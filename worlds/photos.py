"""Reads photos as people have them."""

import io
import math
import warnings
from contextlib import suppress
from zlib import crc32

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from worlds.errors import InputError
from worlds.storage import StrPath, read_bytes

MAX_PIXELS = 120_000_000
SMALLEST_SIDE = 16
WORKING_SIDE = 1280  # a JPEG is decoded at no more detail than twice this needs
ENOUGH_PIXELS = 1_300_000
TURNED = 0.05  # how closely the proportions of a picture on its side agree
END_OF_JPEG = b"\xff\xd9"
RESOLUTION = b"\xff\xe0\0\x10JFIF\0\1\1\1\0H\0H\0\0"  # 72 dpi. Without it Pillow looks in the EXIF, and may fail
_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

type Size = tuple[int, int]  # width and height


def decode(content: bytes, name: str, *, shrink: bool = True) -> tuple[Image.Image, Size]:
    """The picture in a file's bytes, upright and perhaps smaller, and its full upright size."""
    from pillow_heif import register_heif_opener

    register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return _decoded(content, name, shrink)
            except OSError:
                if not (mended := _mended(content)):
                    raise
                return _decoded(mended, name, shrink)
    except UnidentifiedImageError:
        raise InputError(f"{name} is not an image file.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name} has more than {MAX_PIXELS:,} pixels.") from None
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise errors of every type
        raise InputError(f"{name} is a damaged image: {str(error).strip().rstrip('.')}.") from None


def _decoded(content: bytes, name: str, shrink: bool) -> tuple[Image.Image, Size]:
    image: Image.Image = Image.open(io.BytesIO(content))
    _check_size(stored := image.size, name)
    if shrink:
        image.draft("RGB", (WORKING_SIDE, WORKING_SIDE))
    image.load()
    small = _reduced(image) if shrink else image
    turned = _upright(small, _orientation(image))
    return turned, stored if turned.size == small.size else stored[::-1]


def _mended(content: bytes) -> bytes | None:
    """A JPEG that lacks only its end marker or a sound resolution. No pixel is lost if none depends on what follows."""
    content = content[:2] + RESOLUTION + content[2:]
    with suppress(OSError):
        image = Image.open(io.BytesIO(content), formats=["JPEG"])
        end = END_OF_JPEG if image.info.get("progressive") else b""  # it would let other JPEGs stop anywhere
        padded = (content.removesuffix(b"\xff") + padding * 32 + end for padding in (b"\x00", b"\xa5"))
        first, second = (crc32(Image.open(io.BytesIO(each)).tobytes()) for each in padded)
        return content + END_OF_JPEG if first == second else None
    return None


def _orientation(image: Image.Image) -> int:
    """Only this tag is read: `exif_transpose` writes all the others out again, and fails on any of the wrong type."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tag = image.getexif().get(ExifTags.Base.Orientation, 1)
        return tag[0] if isinstance(tag, bytes) else int(tag)
    except Exception:  # as a viewer does, show a picture with unreadable EXIF as it is stored
        return 1


def _upright(image: Image.Image, orientation: int) -> Image.Image:
    if orientation not in _UPRIGHT:
        return image
    turned = image.transpose(_UPRIGHT[orientation])
    turned.info = {key: value for key, value in image.info.items() if key == "transparency"}
    return turned


def is_turned(size: Size, other: Size) -> bool:
    """Whether one has the proportions of the other on its side."""
    first, second = (math.log(max(width, 1) / max(height, 1)) for width, height in (size, other))
    return abs(first + second) < TURNED < abs(first)


def check_upright(name: str, size: Size, photo: Size) -> None:
    if is_turned(size, photo):
        raise InputError(f"{name} is {shown(size)}, but the upright photo is {shown(photo)}: turn it to match.")


def shown(size: Size) -> str:
    return f"{size[0]}×{size[1]}"


def _thinning(size: Size) -> int:
    return max(1, min(int((size[0] * size[1] / ENOUGH_PIXELS) ** 0.5), min(size) // SMALLEST_SIDE))


def _reduced(image: Image.Image) -> Image.Image:
    """Strip by strip, so that a large picture is never copied whole."""
    if (step := _thinning(image.size)) == 1:
        return image
    small = Image.new("RGB", (image.width // step, image.height // step))
    for top in range(0, small.height, 64):
        small.paste(as_rgb(image.crop((0, top * step, image.width, (top + 64) * step))).reduce(step), (0, top))
    return small


def _check_size(size: tuple[int, int], name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(f"{name} has more than {MAX_PIXELS:,} pixels.")
    if min(size) < SMALLEST_SIDE:
        raise InputError(f"{name} is only {shown(size)} pixels; each side needs at least {SMALLEST_SIDE}.")


def from_memory(photo: Image.Image | np.ndarray) -> Image.Image:
    """A PIL image, or an array of bytes or of floats from 0 to 1, as an upright picture."""
    if isinstance(photo, np.ndarray):
        if not (photo.ndim == 2 or (photo.ndim == 3 and photo.shape[2] in (1, 3, 4))) or not photo.size:
            raise InputError(f"A photo must be an array of height × width × 3, not of shape {photo.shape}.")
        if photo.dtype.kind not in "uif" or not np.isfinite(photo).all() or photo.min() < 0:
            raise InputError("A photo array must hold numbers from 0 to 255, or floats from 0 to 1.")
        white = 1 if photo.dtype.kind == "f" and photo.max() <= 1 else 255 if photo.max() <= 255 else 65535
        pixels = photo if photo.dtype == np.uint8 else (photo * np.float32(255 / white)).round().astype(np.uint8)
        photo = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    _check_size(photo.size, "The photo")
    return _upright(_loaded(photo), _orientation(photo))


def thinned(photo: Image.Image | np.ndarray) -> tuple[Image.Image, Size]:
    """A picture in memory as RGB, with no more pixels than perception can use; and its full upright size."""
    if isinstance(photo, np.ndarray) and photo.ndim in (2, 3):
        stored = photo.shape[1], photo.shape[0]
    elif isinstance(photo, Image.Image):
        stored = photo.size
    else:
        return as_rgb(image := from_memory(photo)), image.size
    if (step := _thinning(stored)) > 1:
        _check_size(stored, "The photo")
        fewer = (stored[0] // step, stored[1] // step)
        photo = (
            photo[::step, ::step]
            if isinstance(photo, np.ndarray)
            else _loaded(photo).resize(fewer, Image.Resampling.NEAREST)
        )
    image = from_memory(photo)
    return as_rgb(image), stored if (image.width > image.height) == (stored[0] > stored[1]) else stored[::-1]


def _loaded(photo: Image.Image) -> Image.Image:
    try:
        photo.load()
    except OSError as error:
        raise InputError(f"The photo is a damaged image: {error}.") from None
    return photo


def preview(image: Image.Image, side: int = WORKING_SIDE) -> Image.Image:
    scale = min(1, side / max(image.size))
    return as_rgb(image).resize(
        (max(1, round(image.width * scale)), max(1, round(image.height * scale))), reducing_gap=2
    )


def encoded(image: Image.Image, format: str = "PNG") -> bytes:
    image.save(content := io.BytesIO(), format, quality=90)
    return content.getvalue()


def as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def read_array(path: StrPath) -> np.ndarray:
    """The numbers in a .npy file, or in an image file as they are stored."""
    content = read_bytes(path)
    if not str(path).lower().endswith(".npy"):
        return np.asarray(decode(content, str(path), shrink=False)[0])
    try:
        return np.lib.format.read_array(io.BytesIO(content))
    except ValueError, EOFError:
        raise InputError(f"{path} is not a NumPy array file.") from None
