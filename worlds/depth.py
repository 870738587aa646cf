"""Reads depth maps as sensors and people save them."""

from dataclasses import dataclass
from hashlib import sha256
from numbers import Real

import numpy as np
from PIL import Image

from worlds.errors import InputError
from worlds.photos import Size, check_upright, read_array
from worlds.storage import StrPath

NO_READING = (65535, 65.535)  # where a 16-bit sensor saw nothing, and the same divided by 1,000
DISAGREEMENT = 3  # a map and a photo that differ by this factor are not in one unit
GIVE_UNIT = "If it is in another unit, give that in metres: --depth-unit 0.0001, or DepthMap(…, unit=0.0001)."


@dataclass(frozen=True)
class DepthMap:
    """An image, array or .npy file, with the metres in one step of its values: 0.01 for centimetres."""

    values: StrPath | np.ndarray | Image.Image
    unit: float


type Depth = StrPath | np.ndarray | Image.Image | DepthMap


@dataclass(frozen=True)
class Distances:
    name: str
    metres: np.ndarray  # 0 in holes
    assumed_unit: str | None  # None if the user gave it

    @property
    def digest(self) -> str:
        return f"{self.metres.shape} {self.assumed_unit} {sha256(self.metres.tobytes()).hexdigest()}"

    def check_upright(self, photo: Size) -> None:
        check_upright(self.name, self.metres.shape[::-1], photo)

    def on_grid(self, estimate: np.ndarray, *, trusted: bool) -> np.ndarray:
        """The estimate, brought to the map's scale, fills its holes. One that is `trusted` also checks its unit."""
        given = np.asarray(Image.fromarray(self.metres).resize(estimate.shape[::-1], Image.Resampling.NEAREST))
        valid = given > 0
        scale = np.median(given[valid] / estimate[valid]) if valid.any() else 1
        if trusted and self.assumed_unit and not 1 / DISAGREEMENT < scale < DISAGREEMENT:
            raise InputError(
                f"{self.name}, read in units of {self.assumed_unit}, puts the room {np.median(given[valid]):.3g} m "
                f"away, but the photo looks about {np.median(estimate[valid]):.2g} m away. {GIVE_UNIT}"
            )
        return np.where(valid, given, estimate * scale)


def read_depth(depth: Depth) -> Distances:
    """Unless a unit is given, floats are metres and integers millimetres. 0, NaN and 65535 are holes."""
    source, unit = (depth.values, depth.unit) if isinstance(depth, DepthMap) else (depth, None)
    if unit is not None and not (isinstance(unit, Real) and 1e-9 <= unit <= 1e6):
        raise InputError(f"The unit of depth must be a positive number of metres, such as 0.001, not {unit!r}.")
    in_memory = isinstance(source, np.ndarray | Image.Image)
    name = "The depth map" if in_memory else str(source)
    values = np.squeeze(np.asarray(source if isinstance(source, np.ndarray | Image.Image) else read_array(source)))
    if values.ndim != 2 or values.dtype.kind not in "uif" or (values.dtype.itemsize == 1 and unit is None):
        raise InputError(f"{name} must have one channel, of 16-bit millimetres or of floating-point metres.")
    floating = values.dtype.kind == "f"
    holes = np.isin(values.astype(np.float32), np.array(NO_READING, np.float32)) | ~np.isfinite(values) | (values <= 0)
    if not floating and values.dtype.itemsize > 1:
        holes |= values == np.iinfo(values.dtype).max
    if holes.all():
        raise InputError(f"{name} has no positive depth in it.")
    metres = np.where(holes, 0, values).astype(np.float32) / np.float32(1 / unit if unit else 1 if floating else 1000)
    assumed = None if unit else "metres" if floating else "millimetres"
    if assumed and not 0.05 < (median := np.median(metres[~holes])) < 100:
        raise InputError(f"{name}, read in units of {assumed}, has a median of {median:g} m. {GIVE_UNIT}")
    return Distances(name, metres, assumed)
