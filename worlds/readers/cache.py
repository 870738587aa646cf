"""Scenes and food webs kept on disk under the digest of what they were perceived from."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

from worlds.errors import InputError
from worlds.records import Situation
from worlds.storage import cache_folder

MAX_BYTES = 200_000_000  # about 3,000 photos


@cache
def fingerprint(package: str) -> str:
    """Changes whenever a package's code or weights do, so that nothing in the cache outlives them."""
    folder, checksum = Path(__file__).with_name(package), 0
    for path in sorted([*folder.glob("weights/*"), *folder.glob("*.py")]):
        checksum = crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


def cached(kind: type[Situation], digest: str, perceive: Callable[[], Situation]) -> Situation:
    """A damaged entry is perceived again, and a cache that cannot be written is done without."""
    path = cache_folder("scenes") / f"{digest}.json"
    try:
        scene = kind.load(path)
    except InputError:
        scene = perceive()
        with suppress(InputError, OSError):
            scene.save(path)
            _evict()
    else:
        with suppress(OSError):
            os.utime(path)
    return scene


def _evict() -> None:
    """Remove the scenes that were used longest ago, down to the bound."""
    entries = [(entry.stat(), entry.path) for entry in os.scandir(cache_folder("scenes"))]
    room = MAX_BYTES
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        room -= status.st_size
        if room < 0:
            os.remove(path)
