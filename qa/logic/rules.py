"""The user's Prolog files, known by their content and by that of the files that they load."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from worlds.storage import StrPath, read_text

_companions: dict[str, frozenset[str]] = {}  # all that Prolog has ever loaded or included for each file


class File(NamedTuple):
    name: str
    text: str
    companions: tuple[bytes | None, ...] = ()  # digests, so that no cached result outlives an edit to them


def read_rules(path: StrPath) -> File:
    name = str(Path(path).absolute())
    return File(name, read_text(path), tuple(map(_digest, sorted(_companions.get(name, ())))))


def _digest(name: str) -> bytes | None:
    with suppress(OSError):
        return blake2b(Path(name).read_bytes()).digest()
    return None


def note_companions(file: File, names: Iterable[str]) -> None:
    _companions[file.name] = _companions.get(file.name, frozenset()).union(names)
