"""`mwqa serve`: the page, and the requests about one scene or food web."""

import asyncio
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from qa import api
from qa.answering.given import as_goals
from qa.answering.inference import answer_in, solutions_in
from qa.answering.model import open_model
from qa.answering.setting import Setting
from qa.collection.indexing import index
from qa.explaining.explanation import explanation
from qa.explaining.pictures import object_labels
from qa.logic import sessions
from qa.logic.engine import Solution, Solutions, UndecidedError
from qa.web import schemas
from qa.web.corrections import corrected, described, spelt_like
from qa.web.guard import Guard
from qa.web.library import library
from qa.web.uploads import Upload, Uploads
from qa.web.views import class_names, view_of, world_of
from worlds import photos
from worlds.errors import InputError, MultiworldError, SetupError
from worlds.readers.hub import Download
from worlds.readers.sources import can_read_diagrams, from_bytes, perceive
from worlds.records import Situation
from worlds.scene import Scene

STATIC = Path(__file__).with_name("static")
MOST_PERCEIVING, MOST_SANDBOXES = 2, 4  # at once, which bounds memory


def create_app(folder: str | None = None, hosts: Sequence[str] = (), model: str | None = None) -> FastAPI:
    app = FastAPI(title="multiworld-qa", version=version("multiworld-qa"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    app.mount("/static", StaticFiles(directory=STATIC))
    uploads = Uploads()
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
        situation = uploads[about.scene].situation if isinstance(about.scene, str) else perceive(about.scene)
        setting = plain_setting(situation, about.worlds, about.seed)
        if goals := as_goals(about.given, setting):
            setting = replace(setting, situation=situation.replace(given=(*situation.given, *goals)))
        with sandboxes if goal or setting.evidence else nullcontext():
            yield setting

    def viewed(upload: Upload) -> schemas.View:
        with sandboxes if upload.situation.given else nullcontext():
            return view_of(upload, plain_setting(upload.situation))

    def added(upload: Upload) -> schemas.View:
        uploads.add(upload)
        return viewed(upload)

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

    @app.get("/api/progress")
    async def progress() -> schemas.Progress:
        """How far the download of models has come. The first photo waits for it."""
        bars = list(Download.running)
        return schemas.Progress(done=sum(bar.n for bar in bars), total=sum(bar.total or 0 for bar in bars))

    @app.post("/api/scenes")
    def upload(file: UploadFile, domain: Literal["rooms", "foodwebs"] | None = None) -> schemas.View:
        """Perceive a photo, diagram, scene file or food web, sent as the form field `file`."""
        content, name = file.file.read(), file.filename or "upload"
        with perceiving:
            situation, picture = from_bytes(content, name, domain), None
            with suppress(InputError):  # it is no picture
                picture = photos.encoded(photos.preview(photos.decode(content, name)[0]), "JPEG")
        return added(Upload(situation.replace().seen_in(picture)))

    @app.get("/api/scenes/{id}")
    def download(id: str, photo: bool = False) -> dict:
        """The scene or food web, as its file holds it; if asked, with a small copy of its photo inside."""
        situation = uploads[id].situation
        return (situation.with_photo() if photo else situation).to_dict()

    @app.get("/api/scenes/{id}/view")
    def view(id: str) -> schemas.View:
        """Its outlines and corrections."""
        return viewed(uploads[id])

    @app.get("/api/scenes/{id}/picture", response_class=Response)
    def picture(id: str) -> Response:
        """Its photo, as JPEG."""
        if not (photo := uploads[id].situation.photo()):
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
    async def query(request: schemas.Query, connection: Request, response: Response) -> list[Solution]:
        """Give the solutions of a Prolog goal, likeliest first. Closing the connection stops it.

        The header `Estimated` says if some may be missing.
        """
        unwanted = threading.Event()

        def solved() -> Solutions:
            with setting_for(request, goal=True) as setting:
                with suppress(UndecidedError):
                    setting.over("true", id)  # kept for other requests, so it is not left to this one's process
                with sessions.confined(unwanted):
                    return solutions_in(setting, request.goal)

        async def stop_when_left() -> None:
            await connection.receive()  # the body has been read, so all that can come is the end
            unwanted.set()

        watching = asyncio.create_task(stop_when_left())
        try:
            solutions = await run_in_threadpool(solved)
        finally:
            watching.cancel()
        response.headers["Estimated"] = str(solutions.estimated).lower()
        return solutions

    @app.post("/api/world")
    def world(request: schemas.Sample) -> schemas.World:
        """Draw one world."""
        with setting_for(request) as setting:
            return world_of(setting, request.number)

    @app.post("/api/correct")
    def correct(request: schemas.Correct) -> schemas.View:
        """Make a new upload with evidence in it, a segment corrected, an object added, or a link set."""
        with setting_for(request) as setting:
            situation = corrected(setting, request)
        previous = request.scene if isinstance(request.scene, str) else None
        earlier = uploads[previous].corrections if previous else ()
        return added(Upload(situation, (*earlier, described(request)), previous))

    @app.post("/api/spelling")
    def spelling(request: schemas.Spelling) -> str | None:
        """The known class that a name may be a slip for."""
        with setting_for(request) as setting:
            return spelt_like(request.name, class_names(setting.situation))

    app.include_router(library(folder, model, sandboxes, added))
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
