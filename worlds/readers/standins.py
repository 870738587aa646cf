"""A scene file that is saved beside its photo stands in for it."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path

HEAD = 4096  # bytes, within which a scene names its photo
_IMAGE = re.compile(rb'"image"\s*:\s*("(?:[^"\\]|\\.)*")')


def stand_in(photo: Path, files: Iterable[Path] | None = None) -> Path | None:
    """The newest JSON file beside a photo whose name begins as its does, and whose `image` it is."""
    if photo.suffix.lower() in (".json", ".csv", ".tsv", ".txt") or not os.path.isfile(photo):
        return None
    files = photo.parent.glob(f"{escape(photo.stem)}*.json") if files is None else files
    return max((file for file in files if _image_of(file) == photo.name), key=os.path.getmtime, default=None)


def _image_of(file: Path) -> str | None:
    with suppress(OSError, ValueError), file.open("rb") as opened:
        if (named := _IMAGE.search(head := opened.read(HEAD))) and re.search(rb'"(format|segments|organisms)"', head):
            return Path(json.loads(named[1])).name
    return None
