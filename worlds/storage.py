"""Where files live, and how they are written without ever being half there."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from worlds.errors import InputError

StrPath = str | os.PathLike[str]


def cache_folder(name: str) -> Path:
    """A folder for results that can be computed again, under `MWQA_CACHE`."""
    return Path(os.environ.get("MWQA_CACHE") or user_cache_path("multiworld-qa")) / name


def data_folder() -> Path:
    """The folder of the public data sets, `MWQA_DATA`."""
    return Path(os.environ.get("MWQA_DATA") or "data")


def read_bytes(path: StrPath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: StrPath) -> str:
    return as_text(read_bytes(path), path)


def as_text(content: bytes, path: StrPath) -> str:
    try:
        return content.decode("utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"Cannot read {path}: it is not UTF-8 text. Save it as UTF-8.") from None


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once it is written whole."""
    target = Path(path)
    scratch = target.parent / f".{uuid4().hex}{target.suffix}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
