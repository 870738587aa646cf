"""Finds the size of the picture that positions are measured in, and checks that they lie in it."""

import numpy as np

from worlds.errors import InputError
from worlds.photos import MAX_PIXELS, Size, is_turned, shown
from worlds.readers.detections.annotations import Sheet
from worlds.readers.detections.shapes import Mask

OVERHANG = 0.05  # of a side: detectors' boxes often reach a little past the picture
NOMINAL_SIZE = (320, 320)


def frame_of(sheet: Sheet, given: Size | None, photo: Size | None) -> tuple[Size, Size]:
    """The picture's size in pixels, and in the unit of its positions."""
    points = np.concatenate([np.zeros((1, 2)), *(each for a in sheet.annotations for each in a.polygons)])
    if not np.isfinite(points).all():
        raise InputError("Some positions of these detections are not numbers.")
    fractions = sheet.fractions or (points.max() < 2 and (points % 1).any())
    stated = _stated(sheet, given, photo)
    extent = NOMINAL_SIZE if fractions else tuple(max(1, int(np.ceil(each))) for each in points.max(0))
    width, height = size = stated or (extent[0], extent[1])
    if min(size) < 1 or width * height > MAX_PIXELS:
        raise InputError(f"The image cannot be {shown(size)} pixels; the limit is {MAX_PIXELS:,} in all.")
    if fractions and not sheet.fractions and points.max() > 1 + OVERHANG:
        raise InputError("These boxes look like fractions of the picture, but not as left, top, width and height.")
    frame = (1, 1) if fractions else size
    _check_inside(sheet, frame)
    return size, frame


def _stated(sheet: Sheet, given: Size | None, photo: Size | None) -> Size | None:
    """The file's own size comes first, unless the user says that it is the wrong way round."""
    masks = [s.size for a in sheet.annotations for s in a.outline if isinstance(s, Mask) and not s.corner]
    written = sheet.size[::-1] if sheet.size and sheet.size[::-1] == given else sheet.size
    sizes = [("The file's picture", written), *(("A mask", size) for size in masks)]
    sizes += [("The size given", given), ("The photo", photo)]
    if not (known := [(name, size) for name, size in sizes if size]):
        return None
    (first, size), *others = known
    for name, other in others:
        if is_turned(size, other):
            raise InputError(
                f"{first} is {shown(size)}, but {name.lower()} is {shown(other)}. If the file has its width and height "
                "swapped, give the true size; if it was made of the picture on its side, label the upright one."
            )
    return size


def _check_inside(sheet: Sheet, frame: Size) -> None:
    shapes = [np.concatenate(each.polygons or [np.zeros((0, 2))]) for each in sheet.annotations]
    spans = {number: (each.min(0), each.max(0)) for number, each in enumerate(shapes, 1) if len(each)}
    if not spans:
        return
    low, high = np.moveaxis(np.array(list(spans.values())), 1, 0)
    room = np.multiply(frame, 1 + OVERHANG)
    outside = ((low > frame) | (high < 0)).any(1)
    fits_turned = (high <= room[::-1]).all()
    if (strays := outside | (fits_turned & ((low + high) / 2 > frame).any(1))).any():
        cause = "are its width and height swapped?" if fits_turned else "give the size that the detector saw."
        number = list(spans)[strays.argmax()]
        raise InputError(f"Detection {number} lies outside a picture of {shown(frame)}: {cause}")
    if sheet.coco_boxes and (high > room).any() and (high - low > low).all() and (high - low <= room).all():
        raise InputError(
            f"These boxes reach far past a picture of {shown(frame)}, and look like corners. A bbox is left, top, "
            "width and height; give corners as a box with x1, y1, x2 and y2."
        )
