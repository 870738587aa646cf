"""The index of a folder: every file's scene in SQLite, and its facts filed by predicate and value."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from qa.answering.declining import silences
from qa.answering.given import marginal
from qa.logic.terms import Part, scene_parts
from worlds.colors import COLORS
from worlds.errors import InputError
from worlds.sampling import variables
from worlds.scene import COLOR, Scene
from worlds.storage import cache_folder

FORMAT = 2
PATIENCE = 60  # seconds, for another process that has the index locked
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, signature TEXT, digest TEXT, problem TEXT);
CREATE TABLE IF NOT EXISTS scenes (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, variables INTEGER, segmenter TEXT);
CREATE TABLE IF NOT EXISTS contents (scene INTEGER PRIMARY KEY REFERENCES scenes ON DELETE CASCADE, json_zlib BLOB);
CREATE TABLE IF NOT EXISTS segmenters (digest TEXT PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS parts (
    scene INTEGER REFERENCES scenes ON DELETE CASCADE, attribute TEXT, value TEXT, prolog TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS parts_by_scene ON parts (scene, attribute, value);
CREATE TABLE IF NOT EXISTS names (attribute TEXT, value TEXT, PRIMARY KEY (attribute, value));
CREATE INDEX IF NOT EXISTS parts_by_value ON parts (attribute, value, scene);
PRAGMA user_version = {FORMAT};
"""


@dataclass(frozen=True)
class Entry:
    """A scene, ready to store. Workers make these."""

    content: bytes
    variables: int
    segmenter: str  # JSON: what it can find, and what it is silent on
    parts: dict[tuple[str, str], str]

    @classmethod
    def of(cls, scene: Scene) -> Entry:
        content = zlib.compress(json.dumps(scene.to_dict()).encode())
        unusual = scene.attribute_values - {(COLOR, color) for color in COLORS}
        words = [
            *(("attribute word", json.dumps(pair)) for pair in unusual),
            *(("relation word", r.name) for r in scene.relations),
        ]
        words += [("evidence", "")] * bool(scene.given)
        parts = scene_parts(scene := marginal(scene)) | dict.fromkeys(words, "")
        return cls(content, len(variables(scene)), json.dumps([scene.recall, silences(scene)]), parts)


@dataclass(frozen=True)
class Member:
    path: str  # within the folder
    scene: int
    variables: int
    segmenter: str


class Store:
    """Each change is one transaction, so being killed loses nothing that was stored."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def signatures(self) -> dict[str, str]:
        return {
            os.fsdecode(path): signature for path, signature in self._db.execute("SELECT path, signature FROM files")
        }

    def problems(self) -> dict[str, str]:
        rows = self._db.execute("SELECT path, problem FROM files WHERE problem NOT NULL ORDER BY path")
        return {os.fsdecode(path): problem for path, problem in rows}

    def has(self, digest: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM scenes WHERE digest = ?", (digest,)).fetchone())

    def member(self, path: str) -> Member | None:
        query = "SELECT id, variables, segmenter FROM files JOIN scenes USING (digest) WHERE path = ?"
        found = self._db.execute(query, (path.encode(errors="replace"),)).fetchone()
        return found and Member(path, *found)

    def put(
        self, path: str, signature: str, digest: str, entry: Entry | None = None, problem: str | None = None
    ) -> None:
        problem = problem and problem.encode(errors="replace").decode()  # a file's name may be any bytes
        with self._db:
            self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (os.fsencode(path), signature, digest, problem))
            if entry and not self.has(digest):
                segmenter = sha256(entry.segmenter.encode()).hexdigest()[:16]
                self._db.execute("INSERT OR IGNORE INTO segmenters VALUES (?, ?)", (segmenter, entry.segmenter))
                added = self._db.execute(
                    "INSERT INTO scenes VALUES (NULL, ?, ?, ?)", (digest, entry.variables, segmenter)
                )
                self._db.execute("INSERT INTO contents VALUES (?, ?)", (added.lastrowid, entry.content))
                self._file_parts(added.lastrowid, entry)

    def _file_parts(self, scene: int | None, entry: Entry) -> None:
        rows = [(scene, *part, text) for part, text in entry.parts.items()]
        self._db.executemany("INSERT INTO parts VALUES (?, ?, ?, ?)", rows)
        self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", entry.parts)

    def upgrade(self) -> None:
        """Format 1 filed colours apart. It lost the attributes and relations of scene files, which are read again."""
        self.remove([path for path in self.signatures() if path.lower().endswith(".json")])
        self.remove(
            [path for path, problem in self.problems().items() if "image" in problem or "room" in problem]
        )  # some open now
        with self._db:
            self._db.execute("DELETE FROM parts")
            self._db.execute("DELETE FROM names")
            for member in {member.scene: member for member in self.members()}.values():
                self._file_parts(member.scene, Entry.of(self.scene(member)))
            self._db.execute(f"PRAGMA user_version = {FORMAT}")

    def remove(self, paths: Iterable[str]) -> None:
        """Forget these files, and every scene that no file has any more."""
        with self._db:
            self._db.executemany("DELETE FROM files WHERE path = ?", [(os.fsencode(path),) for path in paths])
            self._db.execute("DELETE FROM scenes WHERE digest NOT IN (SELECT digest FROM files)")
            self._db.execute(
                "DELETE FROM names WHERE NOT EXISTS "
                "(SELECT 1 FROM parts WHERE attribute = names.attribute AND value = names.value)"
            )

    def members(self) -> list[Member]:
        rows = self._db.execute(
            "SELECT path, id, variables, segmenter FROM files JOIN scenes USING (digest) ORDER BY path"
        )
        return [Member(os.fsdecode(path), *rest) for path, *rest in rows]

    def scene(self, member: Member) -> Scene:
        (content,) = self._db.execute("SELECT json_zlib FROM contents WHERE scene = ?", (member.scene,)).fetchone()
        return Scene.from_json(zlib.decompress(content), member.path)

    def names(self, attribute: str) -> set[str]:
        return {name for (name,) in self._db.execute("SELECT value FROM names WHERE attribute = ?", (attribute,))}

    def attributes(self) -> list[tuple[str, str]]:
        """Each name with each value, but for the usual colours."""
        return [tuple(json.loads(pair)) for pair in self.names("attribute word")]

    def relations(self) -> set[str]:
        return self.names("relation word")

    def with_evidence(self) -> set[int]:
        """The scenes whose parts leave out how their evidence ties them together."""
        return {scene for (scene,) in self._db.execute("SELECT scene FROM parts WHERE attribute = 'evidence'")}

    def segmenters(self) -> dict[str, tuple[dict[str, float], list[str]]]:
        """What each segmenter behind these scenes can find, and what it is silent on."""
        rows = self._db.execute("SELECT digest, json FROM segmenters WHERE digest IN (SELECT segmenter FROM scenes)")
        return {digest: json.loads(text) for digest, text in rows}

    def prolog(self, members: Sequence[Member], parts: Sequence[Part]) -> list[str]:
        """Those parts of each scene."""
        texts: dict[int, list[str]] = {member.scene: [] for member in members}
        for part in parts:
            if len(part) == 1 or part[:1] not in parts:
                wanted = (
                    "attribute = ? AND value = ?" if len(part) == 2 else "+attribute = ?"
                )  # + picks the index by scene
                query = f"SELECT scene, prolog FROM parts WHERE {wanted} AND scene IN ({','.join(map(str, texts))})"
                for scene, text in self._db.execute(query, part):
                    texts[scene].append(text)
        return [",".join(texts[member.scene]) for member in members]


def index_file(folder: Path) -> Path:
    """Inside the folder, so that it travels with it; for a read-only folder, in the cache."""
    if os.access(folder, os.W_OK) and folder.stat().st_mode & 0o222:
        return folder / ".mwqa" / "index.sqlite"
    return cache_folder("indexes") / f"{sha256(os.fsencode(folder.resolve())).hexdigest()[:16]}.sqlite"


def _write_ahead(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this change takes."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


@contextmanager
def opened(path: Path | None) -> Iterator[Store]:
    """The store in a file, or one in memory."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=PATIENCE, check_same_thread=False)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(f"{path} is an index in format {version}; this release reads format {FORMAT}.")
            _write_ahead(connection)
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
            if not version:
                connection.executescript(f"BEGIN IMMEDIATE; {SCHEMA} COMMIT;")
            if version == 1:
                Store(connection).upgrade()
            yield Store(connection)
    except sqlite3.OperationalError as error:
        shared = error.sqlite_errorname.startswith(("SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_PROTOCOL"))
        advice = " On a network share, SQLite may be unable to lock it: use a copy of the folder on a local disk."
        raise InputError(f"Cannot use the index {path}: {error}.{advice * shared}") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"The index {path} is damaged ({error}): delete it, and it will be built again.") from None
