"""The requests about a server's folder."""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Response

from qa import api
from qa.answering.given import is_prolog
from qa.collection.indexing import IndexReport, index
from qa.collection.searching import Hit
from qa.collection.store import index_file, opened
from qa.logic import sessions
from qa.web import schemas
from qa.web.uploads import Upload
from worlds import photos
from worlds.drawing.scenes import draw_scene
from worlds.errors import InputError
from worlds.scene import Scene

THUMBNAIL = 320


def _text(name: str) -> str:
    """A file's name may be any bytes."""
    return name.encode(errors="replace").decode()


def library(
    served: str | None, model: str | None, sandboxes: AbstractContextManager, added: Callable[[Upload], schemas.View]
) -> APIRouter:
    router, indexing = APIRouter(prefix="/api"), threading.Lock()

    def refreshed() -> tuple[str, IndexReport]:
        if not served:
            raise InputError("This server has no folder to search: start it with one.")
        with indexing:
            return served, index(served)

    def indexed(image: str) -> Scene:
        """The stored scene of a member, on its photo if that is a member too."""
        if served:
            with opened(index_file(Path(served))) as store:
                if member := store.member(image):
                    scene = store.scene(member)
                    photo = (
                        os.path.join(os.path.dirname(image), scene.image) if image.lower().endswith(".json") else image
                    )
                    return scene.seen_in(Path(served, photo) if store.member(photo) else None)
        raise HTTPException(404, "That is not an indexed photo.")

    @router.post("/search")
    def search(request: schemas.Search) -> list[schemas.Found]:
        """Rank the photos or the subfolders of the server's folder."""
        folder, _ = refreshed()
        with sandboxes, sessions.confined() if is_prolog(request.question) else nullcontext():
            hits = api.search(folder, request.question, by=request.by, model=model)[: request.top]

        def found(hit: Hit) -> schemas.Found:
            name = _text(os.path.relpath(hit.image, folder))
            address = f"/api/thumbnail?{urlencode({'image': name, 'changed': os.stat(hit.image).st_ctime_ns})}"
            thumbnail = address if request.by == "photo" else None
            return schemas.Found(image=name, probability=hit.probability, query=hit.query, thumbnail=thumbnail)

        return list(map(found, hits))

    @router.post("/ask-folder")
    def ask_folder(request: schemas.AskFolder) -> schemas.Answered:
        """Answer an English question about the server's folder as one place."""
        with sandboxes:
            return schemas.Answered(**api.ask(refreshed()[0], request.question, model=model).to_dict())

    @router.get("/skipped")
    def skipped() -> dict[str, str]:
        """The folder's files that cannot be read, each with the reason."""
        return {_text(path): problem for path, problem in refreshed()[1].skipped.items()}

    @router.get("/thumbnail", response_class=Response)
    def thumbnail(image: str) -> Response:
        """An indexed photo, small."""
        scene = indexed(image)
        small = photos.preview(scene.photo() or draw_scene(scene, {}), THUMBNAIL)
        return Response(photos.encoded(small, "JPEG"), media_type="image/jpeg", headers={"Cache-Control": "no-cache"})

    @router.post("/open")
    def open_indexed(request: schemas.Open) -> schemas.View:
        """Make an upload of an indexed photo."""
        return added(Upload(indexed(request.image)))

    return router
