"""Brings a folder's index up to date with its files."""

import logging
import os
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from qa.collection.store import Entry, Store, index_file, opened
from qa.parallel import in_parallel
from worlds.errors import InputError
from worlds.readers.sources import Source, from_bytes, perceive
from worlds.readers.standins import stand_in
from worlds.records import Situation
from worlds.storage import StrPath, read_bytes

ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".gif", ".tif", ".tiff", ".json")
LISTS = (".csv", ".tsv")
PHOTO_SECONDS, SCENE_SECONDS = 0.5, 0.004
NO_PHOTO = "{} is a drawing or a page, and no photo."

Collection = StrPath | Sequence[Source]


@dataclass(frozen=True)
class IndexReport:
    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: dict[str, str] = field(default_factory=dict)  # why each unreadable file is left out

    def __str__(self) -> str:
        counts = vars(self) | {"skipped": len(self.skipped)}
        return ", ".join(f"{count} {name}" for name, count in counts.items())


def index(folder: StrPath, *, scheduler: str | None = None) -> IndexReport:
    """Perceive each new or changed photo or scene file under a folder, and forget those that are gone."""
    with opened(index_file(_checked(folder))) as store:
        return _refresh(store, Path(folder), scheduler, delay=0)


@contextmanager
def up_to_date(collection: Collection, scheduler: str | None) -> Iterator[tuple[Store, list[str]]]:
    """The store of a folder, or of a list of photos and scenes, and what each of its members is called."""
    if isinstance(collection, str | os.PathLike):
        folder = _checked(collection)
        with opened(index_file(folder)) as store:
            for problem in _refresh(store, folder, scheduler, delay=1).skipped.values():
                _skip(problem)
            if not (members := store.members()):
                raise InputError(f"{folder} has no photos or scene files that can be read.")
            yield store, [os.path.join(collection, member.path) for member in members]
        return
    if not isinstance(collection, list | tuple) or not collection:
        raise InputError("Expected a folder, or a list of at least one photo or scene.")
    with opened(None) as store:
        names = []
        for number, source in enumerate(collection):
            beside = isinstance(source, str | os.PathLike) and stand_in(Path(source))
            scene = perceive(beside or source, domain="rooms")
            name = str(source) if isinstance(source, str | os.PathLike) else scene.image
            if scene.unfamiliar:
                _skip(NO_PHOTO.format(name))
            else:
                store.put(f"{number:09}", "", str(number), Entry.of(scene))
                names.append(name)
        if not names:
            raise InputError(NO_PHOTO.format("Each of these pictures"))
        yield store, names


def situations(collection: Collection, domain: StrPath | None) -> Iterator[tuple[str, Situation]]:
    """Each member of a collection in any domain, with its name, and without an index."""
    if isinstance(collection, str | os.PathLike):
        collection = [os.path.join(collection, path) for path in sorted(_files(_checked(collection), ENDINGS + LISTS))]
    found = False
    for source in collection if isinstance(collection, list | tuple) else ():
        try:
            situation, found = perceive(source, domain=domain), True
        except InputError as error:
            _skip(error)
        else:
            yield str(source) if isinstance(source, str | os.PathLike) else situation.image, situation
    if not found:
        raise InputError("Expected a folder or a list with at least one member that can be read.")


def _skip(problem: object) -> None:
    logging.getLogger("qa").warning("Skipped: %s", problem)


def _checked(folder: StrPath) -> Path:
    if not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder.")
    return Path(folder)


def _files(folder: Path, endings: tuple[str, ...] = ENDINGS) -> dict[str, str]:
    """The signature of each photo and scene file. Hidden files and folders are passed over."""
    found = {}
    for place, names in _walk(folder):
        within = "" if place == str(folder) else os.path.relpath(place, folder)
        for name in names:
            if name.lower().endswith(endings) and not name.startswith("."):
                found[os.path.join(within, name)] = _signature(os.path.join(place, name))
    return found


def _walk(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each folder once, by its own path before any link to it. A link back up is not followed."""
    seen, tops = set(map(str, folder.resolve().parents)), [str(folder)]
    for top in tops:
        for place, folders, names in os.walk(top, onerror=_skip):
            if (real := os.path.realpath(place)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            tops.extend(path for name in folders if os.path.islink(path := os.path.join(place, name)))
            yield place, names


def _stand_ins(folder: Path, paths: Iterable[str]) -> dict[str, str]:
    """The scene file of each photo that has one beside it."""
    scenes, found = sorted(path for path in paths if path.endswith(".json")), {}
    for path in set(paths).difference(scenes) if scenes else ():
        stem = os.path.splitext(path)[0]
        alike = scenes[bisect(scenes, stem) : bisect(scenes, stem + "\U0010ffff")]
        beside = [folder / name for name in alike if os.path.dirname(name) == os.path.dirname(path)]
        if beside and (file := stand_in(folder / path, beside)):
            found[path] = os.path.join(os.path.dirname(path), file.name)
    return found


def _signature(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError as error:
        return f"{error.errno}"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _content(path: Path) -> bytes:
    """Nothing, if the file has gone since it was listed."""
    with suppress(InputError):
        return read_bytes(path)
    return b""


def _entry(job: tuple[str, bytes]) -> tuple[str, str, Entry | None, str | None]:
    path, content = job
    digest = sha256(content).hexdigest()
    try:
        scene = from_bytes(content, path, "rooms")
        if scene.unfamiliar:
            return path, digest, None, NO_PHOTO.format(path)
        return path, digest, Entry.of(scene), None
    except InputError as error:
        return path, digest, None, str(error)


def _refresh(store: Store, folder: Path, scheduler: str | None, delay: float) -> IndexReport:
    files, known = _files(folder), store.signatures()
    stand_ins = _stand_ins(folder, files)
    files |= {photo: f"{files.pop(scene)} stands in" for photo, scene in stand_ins.items()}
    stale = sorted(path for path, signature in files.items() if known.get(path) != signature)
    digests: dict[str, str] = {}
    for path in stale:  # a file that was only touched, moved or copied needs no perceiving
        try:
            digest = sha256(read_bytes(folder / stand_ins.get(path, path))).hexdigest()
        except InputError as error:
            store.put(path, files[path], "", problem=str(error))
            continue
        if store.has(digest):
            store.put(path, files[path], digest)
        else:
            digests[path] = digest
    seconds = sum(SCENE_SECONDS if path.lower().endswith(".json") else PHOTO_SECONDS for path in digests)
    jobs = ((path, _content(folder / stand_ins.get(path, path))) for path in digests)
    work = in_parallel(
        _entry,
        jobs,
        "Indexing",
        seconds_each=seconds / max(len(digests), 1),
        total=len(digests),
        scheduler=scheduler,
        delay=delay,
    )
    for path, digest, entry, problem in work:
        store.put(path, files[path], digest, entry, problem)
    gone = known.keys() - files.keys()
    if stale or gone:
        store.remove(gone)
    skipped = store.problems()
    added = sum(path not in known for path in stale if path not in skipped)
    changed = sum(path in known for path in digests if path not in skipped)
    return IndexReport(added, changed, len(gone), len(files) - added - changed - len(skipped), skipped)
