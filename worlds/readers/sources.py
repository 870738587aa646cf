"""Turns whatever the user has, in a file or in memory, into a scene, a food web or a set of facts."""

import codecs
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numpy as np
from PIL import Image

from worlds import photos
from worlds.depth import Depth, read_depth
from worlds.errors import InputError, SetupError
from worlds.facts import Facts
from worlds.foodweb import FoodWeb
from worlds.readers.cache import cached, fingerprint
from worlds.readers.diagrams.annotations import Annotation
from worlds.readers.lists import web_from_rows, web_from_text
from worlds.readers.perception.geometry import Camera
from worlds.records import Situation
from worlds.scene import Scene
from worlds.storage import StrPath, as_text, read_bytes

type Source = StrPath | Image.Image | np.ndarray | Situation | dict[str, Any] | Sequence[Sequence[Any]]
type Intrinsics = Sequence[float] | Mapping[str, float] | np.ndarray
type Opener = Callable[[], tuple[Image.Image, tuple[int, int]]]

KINDS: dict[str, type[Situation]] = {"segments": Scene, "organisms": FoodWeb, "facts": Facts}  # by their key
DOMAINS: dict[str, type[Situation]] = {
    "rooms": Scene,
    "room": Scene,
    "pictures": Scene,
    "foodwebs": FoodWeb,
    "foodweb": FoodWeb,
}
NO_OCR = "Reading a diagram needs the `diagrams` extra: pip install 'multiworld-qa[diagrams]'."


@dataclass(frozen=True)
class _Job:
    """Work that is the same whenever its digest and name are."""

    digest: str
    name: str
    run: list[Callable[[], Situation]] = field(compare=False)  # emptied once done, so that no pixels are kept


@lru_cache(maxsize=16)
def _done(job: _Job) -> Situation:
    return job.run.pop()()


def perceive(
    source: Source,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    domain: StrPath | None = None,
) -> Any:
    """The scene of a photo, the food web of a diagram or list, or what a file of either holds.

    A picture is perceived once, and known again by its content. `depth` is a map of any resolution. `intrinsics` is
    (fx, fy, cx, cy) in the photo's pixels, or the 3×3 matrix. `domain` says what the source is, where it is known.
    """
    wanted = None if domain is None else DOMAINS.get(str(domain))
    measured = depth is not None or intrinsics is not None
    pictured = partial(_pictured, depth=depth, intrinsics=intrinsics, wanted=Scene if measured else wanted)
    if isinstance(source, Image.Image | np.ndarray):
        image, size = photos.thinned(source)
        digest = sha256(repr((size, image.size)).encode() + image.tobytes()).hexdigest()
        found = pictured(digest, "image", lambda: (image, size), lambda: photos.encoded(photos.preview(image), "JPEG"))
    elif isinstance(source, str | os.PathLike):
        found = _in_file(read_bytes(source), str(source), wanted, pictured, measured, Path(source).absolute())
    else:
        found = _plain(source, measured)
    if wanted and not isinstance(found, wanted):
        raise InputError(f"This is a {found.noun}, but the domain {domain} takes a {wanted.noun}.")
    return found


def from_bytes(content: bytes, name: str, domain: str | None = None) -> Any:
    """As `perceive`, from a file that is not on this disk."""
    wanted = None if domain is None else DOMAINS[domain]
    found = _in_file(content, name, wanted, partial(_pictured, depth=None, intrinsics=None, wanted=wanted), False, None)
    if wanted and not isinstance(found, wanted):
        raise InputError(f"{name} is a {found.noun}, not a {wanted.noun}.")
    return found


def _plain(source: Any, measured: bool, name: str = "The dict") -> Situation:
    if not (isinstance(source, Situation | dict) or is_list_of_links(source)):
        raise InputError(f"Expected a photo, a scene, a food web or the path of one, not {type(source).__name__}.")
    if measured:
        raise InputError("A scene has its boxes already: depth and intrinsics are for photos.")
    if isinstance(source, Situation):
        return source
    if not isinstance(source, dict):
        return web_from_rows((f"Link {number}", row) for number, row in enumerate(source, start=1))
    if "relationships" in source:
        return Annotation.of(source, name).food_web(Path(name).stem)
    return next((kind for key, kind in KINDS.items() if key in source), Scene).from_dict(source)


def is_list_of_links(source: object) -> bool:
    return isinstance(source, list | tuple) and bool(source) and all(isinstance(row, list | tuple) for row in source)


def _in_file(
    content: bytes,
    path: str,
    wanted: type[Situation] | None,
    pictured: Callable[..., Situation],
    measured: bool,
    file: Path | None,
) -> Situation:
    name, digest = os.fsencode(Path(path).name).decode(errors="replace"), sha256(content).hexdigest()

    def from_json() -> Situation:
        found = _from_json(content, path)
        beside = file and file.parent / Path(found.image).name
        return found.seen_in(beside if beside and os.path.isfile(beside) else None)

    def open_photo() -> tuple[Image.Image, tuple[int, int]]:
        return photos.decode(content, path)

    if path.lower().endswith(".json") or content[:200].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        return _plain(_done(_Job(digest, str(file or path), [from_json])), measured)
    if path.lower().endswith((".csv", ".tsv", ".txt")) or (wanted is FoodWeb and b"\0" not in content[:4096]):
        return _plain(_done(_Job(digest, path, [lambda: web_from_text(as_text(content, path), path, name)])), measured)
    return pictured(digest, name, open_photo, lambda: file, place=str(file))


def _from_json(content: bytes, path: str) -> Situation:
    key = re.search(rb'"(segments|organisms|facts|relationships)"\s*:', content)
    if not key or key[1] != b"relationships":
        return KINDS[key[1].decode() if key else "segments"].from_json(content, path)
    try:
        return _plain(json.loads(as_text(content, path)), False, path)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None


def _pictured(
    digest: str,
    name: str,
    open_photo: Opener,
    origin: Callable[[], Path | bytes | None],
    *,
    place: str = "",
    depth: Depth | None,
    intrinsics: Intrinsics | None,
    wanted: type[Situation] | None,
) -> Situation:
    """A picture that is no room is a food web if one can be read in it."""
    distances = None if depth is None else read_depth(depth)
    pinhole = None if intrinsics is None else read_intrinsics(intrinsics)
    camera = repr((pinhole, distances is not None and distances.digest))

    def segmented() -> Scene:
        from worlds.readers.perception.segmenter import segment  # slow to import, and a cached photo does without it

        image, size = open_photo()
        if distances:
            distances.check_upright(size)
        return segment(photos.as_rgb(image), distances, pinhole and Camera.from_pixels(*pinhole, size))

    def read() -> FoodWeb:
        if not can_read_diagrams():
            raise SetupError(NO_OCR)
        from worlds.readers.diagrams.reading import read_diagram

        return read_diagram(photos.as_rgb(open_photo()[0]))

    def remembered(kind: type[Situation], code: str, work: Callable[[], Situation]) -> Situation:
        key = sha256(f"{digest} {camera} {fingerprint(code)}".encode()).hexdigest()
        return _done(
            _Job(key, f"{place} {name}", [lambda: cached(kind, key, work).replace(image=name).seen_in(origin())])
        )

    if wanted is FoodWeb:
        return remembered(FoodWeb, "diagrams", read)
    scene = cast(Scene, remembered(Scene, "perception", segmented))
    if wanted or scene.room or not can_read_diagrams():
        return scene
    web = cast(FoodWeb, remembered(FoodWeb, "diagrams", read))
    return web if any(chance > 0.5 for chance in web.links.values()) else scene


def can_read_diagrams() -> bool:
    return find_spec("rapidocr") is not None


def read_intrinsics(intrinsics: Intrinsics) -> tuple[float, float, float, float]:
    try:
        given = [intrinsics[key] for key in ("fx", "fy", "cx", "cy")] if isinstance(intrinsics, Mapping) else intrinsics
        numbers = np.asarray(given, float)
        fx, fy, cx, cy = (numbers.flat[[0, 4, 2, 5]] if numbers.shape == (3, 3) else numbers).tolist()
        if np.isfinite([fx, fy, cx, cy]).all() and min(fx, fy) > 0:
            return fx, fy, cx, cy
    except KeyError, TypeError, ValueError:
        pass
    raise InputError("Intrinsics must be fx, fy, cx, cy in pixels, with positive focal lengths, or the 3×3 matrix.")
