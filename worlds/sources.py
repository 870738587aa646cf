"""Turns whatever the user has, a photo or a scene, in a file or in memory, into a scene."""

import codecs
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from worlds import photos
from worlds.cache import cached_scene
from worlds.errors import InputError
from worlds.perception import fingerprint
from worlds.perception.geometry import Camera
from worlds.scene import Scene
from worlds.storage import StrPath, read_bytes

Source = StrPath | Image.Image | np.ndarray | Scene | dict[str, Any]
Intrinsics = Sequence[float] | Mapping[str, float] | np.ndarray


@dataclass(frozen=True)
class _Job:
    """Work that is the same whenever its digest and name are."""

    digest: str
    name: str
    run: list[Callable[[], Scene]] = field(compare=False)  # emptied once done, so that no pixels are kept


def perceive(source: Source, *, depth: photos.Depth | None = None, intrinsics: Intrinsics | None = None) -> Scene:
    """The scene of a photo, or of a scene file. A photo is perceived once, and known again by its content.

    `depth` is a map of any resolution. `intrinsics` is (fx, fy, cx, cy) in the photo's pixels, or the 3×3 matrix.
    """
    if isinstance(source, Image.Image | np.ndarray):
        image = photos.as_rgb(photos.from_memory(source))
        content = repr(image.size).encode() + image.tobytes()
        return _photo_scene(content, "image", lambda: (image, image.size), depth, intrinsics)
    if isinstance(source, str | os.PathLike):
        return file_scene(read_bytes(source), str(source), depth=depth, intrinsics=intrinsics)
    if not isinstance(source, Scene | dict):
        raise InputError(f"Expected a photo, a scene or the path of one, not {type(source).__name__}.")
    if depth is not None or intrinsics is not None:
        raise InputError("A scene has its boxes already: depth and intrinsics are for photos.")
    return source if isinstance(source, Scene) else Scene.from_dict(source)


def file_scene(
    content: bytes, path: str, *, depth: photos.Depth | None = None, intrinsics: Intrinsics | None = None
) -> Scene:
    if not _is_scene_file(path, content):
        return _photo_scene(
            content,
            os.fsencode(Path(path).name).decode(errors="replace"),
            lambda: photos.decode(content, path),
            depth,
            intrinsics,
        )
    scene = _done(_Job(sha256(content).hexdigest(), path, [lambda: Scene.from_json(content, path)]))
    return perceive(scene, depth=depth, intrinsics=intrinsics)


def _is_scene_file(path: str, content: bytes) -> bool:
    return path.lower().endswith(".json") or content[:200].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


@lru_cache(maxsize=16)
def _done(job: _Job) -> Scene:
    return job.run.pop()()


def _photo_scene(
    content: bytes,
    name: str,
    open_photo: Callable[[], tuple[Image.Image, tuple[int, int]]],
    depth: photos.Depth | None,
    intrinsics: Intrinsics | None,
) -> Scene:
    metres = None if depth is None else photos.read_depth(depth)
    pinhole = None if intrinsics is None else read_intrinsics(intrinsics)
    digest = sha256(content)
    digest.update(repr((fingerprint(), pinhole, metres is not None and metres.shape)).encode())
    digest.update(b"" if metres is None else metres.tobytes())

    def segmented() -> Scene:
        from worlds.perception.segmenter import segment  # slow to import, and a cached photo does without it

        image, size = open_photo()
        return segment(photos.as_rgb(image), metres, pinhole and Camera.from_pixels(*pinhole, size))

    key = digest.hexdigest()
    return _done(_Job(key, name, [lambda: cached_scene(key, segmented).replace(image=name)]))


def read_intrinsics(intrinsics: Intrinsics) -> tuple[float, float, float, float]:
    try:
        given = [intrinsics[key] for key in ("fx", "fy", "cx", "cy")] if isinstance(intrinsics, Mapping) else intrinsics
        numbers = np.asarray(given, float)
        fx, fy, cx, cy = (numbers.flat[[0, 4, 2, 5]] if numbers.shape == (3, 3) else numbers).tolist()
        if np.isfinite([fx, fy, cx, cy]).all() and min(fx, fy) > 0:
            return fx, fy, cx, cy
    except (KeyError, TypeError, ValueError):
        pass
    raise InputError("Intrinsics must be fx, fy, cx, cy in pixels, with positive focal lengths, or the 3×3 matrix.")
