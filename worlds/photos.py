"""Reads photos and depth maps as people have them."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from worlds.errors import InputError
from worlds.storage import StrPath, read_bytes

MAX_PIXELS = 120_000_000
SMALLEST_SIDE = 16
WORKING_SIDE = 1280  # a JPEG is decoded at no more detail than twice this needs
ENOUGH_PIXELS = 1_300_000

Depth = StrPath | np.ndarray


def decode(content: bytes, name: str, *, shrink: bool = True) -> tuple[Image.Image, tuple[int, int]]:
    """The picture in a file's bytes, upright and perhaps smaller, and its full upright size."""
    from pillow_heif import register_heif_opener

    register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(content))
            _check_size(stored := image.size, name)
            if shrink:
                image.draft("RGB", (WORKING_SIDE, WORKING_SIDE))
                image = _reduced(image)
            turned = ImageOps.exif_transpose(image)
    except UnidentifiedImageError:
        raise InputError(f"{name} is not an image file.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name} has more than {MAX_PIXELS:,} pixels.") from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is a damaged image: {str(error).strip().rstrip('.')}.") from None
    return turned, stored if turned.size == image.size else stored[::-1]


def _thinning(size: tuple[int, int]) -> int:
    return max(1, min(int((size[0] * size[1] / ENOUGH_PIXELS) ** 0.5), min(size) // SMALLEST_SIDE))


def _reduced(image: Image.Image) -> Image.Image:
    """Strip by strip, so that a large picture is never copied whole."""
    if (step := _thinning(image.size)) == 1:
        return image
    small = Image.new("RGB", (image.width // step, image.height // step))
    for top in range(0, small.height, 64):
        small.paste(as_rgb(image.crop((0, top * step, image.width, (top + 64) * step))).reduce(step), (0, top))
    small.info["exif"] = image.getexif().tobytes()
    return small


def _check_size(size: tuple[int, int], name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(f"{name} has more than {MAX_PIXELS:,} pixels.")
    if min(size) < SMALLEST_SIDE:
        raise InputError(f"{name} is only {size[0]}×{size[1]} pixels; each side needs at least {SMALLEST_SIDE}.")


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
    return ImageOps.exif_transpose(_loaded(photo))


def thinned(photo: Image.Image | np.ndarray) -> tuple[Image.Image, tuple[int, int]]:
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


def read_depth(depth: Depth) -> np.ndarray:
    """Metres, from an image, array or .npy file: floats are metres and integers millimetres. 0 and NaN are holes."""
    name = "The depth map" if isinstance(depth, np.ndarray) else str(depth)
    if not isinstance(depth, np.ndarray):
        depth = read_array(depth)
    values = np.squeeze(np.asarray(depth))
    if values.ndim != 2 or values.dtype.kind not in "uif" or values.dtype.itemsize == 1:
        raise InputError(f"{name} must have one channel, of 16-bit millimetres or of floating-point metres.")
    metres = values.astype(np.float32) / (1 if values.dtype.kind == "f" else 1000)
    measured = metres[np.isfinite(metres) & (metres > 0)]
    if not measured.size:
        raise InputError(f"{name} has no positive depth in it.")
    if not 0.05 < np.median(measured) < 100:
        raise InputError(
            f"{name} has a median of {np.median(measured):g} m: floats are read as metres, integers as millimetres."
        )
    return metres
