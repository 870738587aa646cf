"""What clients have uploaded. An upload never changes: a correction makes a new one, so no client alters another's."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from fastapi import HTTPException

from worlds.records import Situation

MOST_UPLOADS = 256


@dataclass(frozen=True)
class Upload:
    situation: Situation
    corrections: tuple[str, ...] = ()
    previous: str | None = None  # the upload that the last of them was made to
    id: str = field(default_factory=lambda: secrets.token_urlsafe(16))


class Uploads:
    """The most recently used, under ids that cannot be guessed."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, Upload] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, upload: Upload) -> None:
        with self._lock:
            self._kept[upload.id] = upload
            if len(self._kept) > MOST_UPLOADS:
                self._kept.popitem(last=False)

    def __getitem__(self, name: str) -> Upload:
        with self._lock:
            if name not in self._kept:
                raise HTTPException(404, "There is no upload with that id; upload it again.")
            self._kept.move_to_end(name)
            return self._kept[name]
