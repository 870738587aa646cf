"""`mwqa serve`. An upload never changes: a correction makes a new one, so no client alters what another sees."""

import os
import secrets
import socket
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from qa import api
from qa.answering.given import as_goals, is_prolog, with_evidence
from qa.answering.inference import answer_in, solutions_in
from qa.answering.model import open_model
from qa.answering.setting import Setting
from qa.collection.indexing import index
from qa.collection.store import index_file, opened
from qa.explaining.explanation import explanation
from qa.explaining.pictures import classes_in, links_in, object_labels, sampled_facts
from qa.logic import sessions, terms
from qa.logic.engine import Solution, UndecidedError
from qa.web import schemas
from qa.web.guard import Guard
from qa.web.views import view_of
from worlds import photos
from worlds.drawing.scenes import draw_scene
from worlds.errors import InputError, MultiworldError, SetupError
from worlds.foodweb import FoodWeb
from worlds.readers.sources import can_read_diagrams, from_bytes, perceive
from worlds.records import Situation
from worlds.scene import Scene

STATIC = Path(__file__).with_name("static")
MOST_UPLOADS = 256
MOST_PERCEIVING, MOST_SANDBOXES = 2, 4  # at once, which bounds memory
THUMBNAIL = 320


class Uploads:
    """The most recently used, under names that cannot be guessed."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, Situation] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, situation: Situation) -> str:
        with self._lock:
            self._kept[name := secrets.token_urlsafe(16)] = situation
            if len(self._kept) > MOST_UPLOADS:
                self._kept.popitem(last=False)
        return name

    def __getitem__(self, name: str) -> Situation:
        with self._lock:
            if name not in self._kept:
                raise HTTPException(404, "There is no upload with that id; upload it again.")
            self._kept.move_to_end(name)
            return self._kept[name]


def create_app(folder: str | None = None, hosts: Sequence[str] = (), model: str | None = None) -> FastAPI:
    app = FastAPI(title="multiworld-qa", version=version("multiworld-qa"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    app.mount("/static", StaticFiles(directory=STATIC))
    uploads, indexing = Uploads(), threading.Lock()
    perceiving, sandboxes = threading.Semaphore(MOST_PERCEIVING), threading.Semaphore(MOST_SANDBOXES)

    @app.exception_handler(MultiworldError)
    def user_error(_: Request, error: MultiworldError) -> JSONResponse:
        return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, 400)

    @app.exception_handler(RequestValidationError)
    def bad_request(_: Request, error: RequestValidationError) -> JSONResponse:
        problem = error.errors()[0]
        return JSONResponse(
            {"detail": f"{'.'.join(map(ascii, problem['loc'])).replace(chr(39), '')}: {problem['msg']}."}, 422
        )

    def plain_setting(situation: Situation, worlds: int = schemas.DEFAULT_WORLDS, seed: int = 0) -> Setting:
        return api.setting_of(
            situation, worlds=worlds, seed=seed, model=model if isinstance(situation, Scene) else None
        )

    @contextmanager
    def setting_for(about: schemas.About, *, goal: bool = False) -> Iterator[Setting]:
        """A client's evidence goes into the situation, where it is run in the sandbox like that from any file."""
        situation = uploads[about.scene] if isinstance(about.scene, str) else perceive(about.scene)
        setting = plain_setting(situation, about.worlds, about.seed)
        if goals := as_goals(about.given, setting):
            setting = replace(setting, situation=situation.replace(given=(*situation.given, *goals)))
        with sandboxes if goal or setting.evidence else nullcontext():
            yield setting

    def added(situation: Situation) -> schemas.View:
        with sandboxes if situation.given else nullcontext():
            return view_of(uploads.add(situation), plain_setting(situation))

    def indexed(image: str) -> Scene:
        """The stored scene of a member, on its photo if that is a member too."""
        if folder:
            with opened(index_file(Path(folder))) as store:
                if member := store.member(image):
                    scene = store.scene(member)
                    photo = (
                        os.path.join(os.path.dirname(image), scene.image) if image.lower().endswith(".json") else image
                    )
                    return scene.seen_in(Path(folder, photo) if store.member(photo) else None)
        raise HTTPException(404, "That is not an indexed photo.")

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(STATIC / "docs.html")

    @app.get("/api/abilities")
    def abilities() -> schemas.Abilities:
        """Whether this server has a folder to search, and can read diagrams."""
        return schemas.Abilities(search=bool(folder), diagrams=can_read_diagrams())

    @app.post("/api/scenes")
    def upload(file: UploadFile, domain: Literal["rooms", "foodwebs"] | None = None) -> schemas.View:
        """Perceive a photo, diagram, scene file or food web, sent as the form field `file`."""
        content, name = file.file.read(), file.filename or "upload"
        with perceiving:
            situation, picture = from_bytes(content, name, domain), None
            with suppress(InputError):  # it is no picture
                picture = photos.encoded(photos.preview(photos.decode(content, name)[0]), "JPEG")
        return added(situation.replace().seen_in(picture))

    @app.get("/api/scenes/{id}")
    def download(id: str) -> dict:
        """The scene or food web, as its file holds it."""
        return uploads[id].to_dict()

    @app.get("/api/scenes/{id}/picture", response_class=Response)
    def picture(id: str) -> Response:
        """Its photo, as JPEG."""
        if not (photo := uploads[id].photo()):
            raise HTTPException(404, "This has no photo.")
        return Response(photos.encoded(photo, "JPEG"), media_type="image/jpeg")

    @app.post("/api/ask")
    def ask(request: schemas.Ask) -> schemas.Answered:
        """Answer an English question."""
        with setting_for(request) as setting:
            answer = answer_in(setting, request.question, request.options)
            if not request.explain:
                return schemas.Answered(**answer.to_dict())
            marks = object_labels(answer)
            return schemas.Answered(**answer.to_dict(), explanation=explanation(answer), marks=marks)

    @app.post("/api/query")
    def query(request: schemas.Query, response: Response) -> list[Solution]:
        """Give the solutions of a Prolog goal, likeliest first. The header `Estimated` says if some may be missing."""
        with setting_for(request, goal=True) as setting:
            with suppress(UndecidedError):
                setting.over("true", id)  # kept for other requests, so it is not left to this one's process
            with sessions.confined():
                solutions = solutions_in(setting, request.goal)
        response.headers["Estimated"] = str(solutions.estimated).lower()
        return solutions

    @app.post("/api/world")
    def world(request: schemas.Sample) -> schemas.World:
        """Draw one world."""
        with setting_for(request) as setting:
            (facts,) = sampled_facts(setting, [request.number])
        return schemas.World(
            facts=list(map(terms.term, facts)),
            classes=classes_in(facts),
            links=links_in(setting.situation, facts) if isinstance(setting.situation, FoodWeb) else [],
        )

    @app.post("/api/correct")
    def correct(request: schemas.Correct) -> schemas.View:
        """Make a new upload that has the evidence in it, and perhaps a new class or attributes for one segment."""
        with setting_for(request) as setting:
            if request.segment is None and (request.name or request.color or request.attributes):
                raise InputError("Say which segment has that class, colour or attribute.")
            if request.segment is not None:
                if not isinstance(scene := setting.situation, Scene):
                    raise InputError("Only a scene has segments to correct.")
                scene = scene.corrected(
                    request.segment, name=request.name, color=request.color, attributes=request.attributes
                )
                setting = replace(setting, situation=scene)
            situation = with_evidence(setting)
        return added(situation)

    @app.post("/api/search")
    def search(request: schemas.Search) -> list[schemas.Found]:
        """Rank the photos of the server's folder."""
        if not folder:
            raise InputError("This server has no folder to search: start it with one.")
        with indexing:
            index(folder)
        with sandboxes, sessions.confined() if is_prolog(request.question) else nullcontext():
            hits = api.search(folder, request.question, model=model)[: request.top]
        names = (os.path.relpath(hit.image, folder).encode(errors="replace").decode() for hit in hits)
        return [
            schemas.Found(
                image=name,
                probability=hit.probability,
                query=hit.query,
                thumbnail=f"/api/thumbnail?image={quote(name)}",
            )
            for name, hit in zip(names, hits, strict=True)
        ]

    @app.get("/api/thumbnail", response_class=Response)
    def thumbnail(image: str) -> Response:
        """An indexed photo, small."""
        scene = indexed(image)
        small = photos.preview(scene.photo() or draw_scene(scene, {}), THUMBNAIL)
        return Response(photos.encoded(small, "JPEG"), media_type="image/jpeg")

    @app.post("/api/open")
    def open_indexed(request: schemas.Open) -> schemas.View:
        """Make an upload of an indexed photo."""
        return added(indexed(request.image))

    return app


def serve(folder: str | None, host: str, port: int, hosts: Sequence[str], model: str | None) -> None:
    open_model(model)
    api.ask(Scene(segments=()), "Is there a tabel?")  # loads all that the first question would wait for
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {str(getattr(error, 'strerror', error)).rstrip('.')}."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    if folder:
        print(index(folder))
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    print(f"Serving on http://{name}:{listener.getsockname()[1]}", flush=True)
    app = create_app(folder, [name.strip("[]"), *hosts], model)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)).run([listener])
