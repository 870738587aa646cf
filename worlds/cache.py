"""Scenes kept on disk under the digest of what they were perceived from."""

import os
from collections.abc import Callable
from contextlib import suppress

from worlds.errors import InputError
from worlds.scene import Scene
from worlds.storage import cache_folder

MAX_BYTES = 200_000_000  # about 3,000 photos


def cached_scene(digest: str, perceive: Callable[[], Scene]) -> Scene:
    """A damaged entry is perceived again, and a cache that cannot be written is done without."""
    path = cache_folder("scenes") / f"{digest}.json"
    try:
        scene = Scene.load(path)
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
