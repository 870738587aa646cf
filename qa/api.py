"""The public functions."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from qa.answering.answer import Answer, answer_question, check_question, reader_for
from qa.answering.model import Model, open_model
from qa.answering.readings import Objection
from qa.collection.indexing import Collection, up_to_date
from qa.collection.questions import answer_collection, chances, understood
from qa.collection.scanning import Settings
from qa.language.forms import Whether
from qa.language.goals import Dialect, statement_goal
from qa.logic import engine
from qa.logic.engine import TIME_LIMIT, Solution
from worlds.errors import InputError
from worlds.photos import Depth
from worlds.sampling import DEFAULT_WORLDS, recent_worlds
from worlds.sources import Intrinsics, Source, perceive
from worlds.storage import StrPath

_PROLOG = re.compile(r"\b[a-z]\w*\((?!s\))|\\\+")


@dataclass(frozen=True)
class Hit:
    image: str
    probability: float
    query: str


def ask(
    image: Source | Collection,
    question: str,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    options: Sequence[str] | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    scheduler: str | None = None,
) -> Answer:
    """Answer an English question about a photo (a path, PIL image or array), a scene or a scene file.

    With `options`, the distribution is over them. `worlds=1` uses the single best world. `model` is "default",
    "paper", or a file that `mwqa train` wrote. Of a folder or a list, it gives totals; `scheduler` is then the
    address of a Dask cluster to work on.
    """
    check_question(question)
    if options is not None and (isinstance(options, str) or not len(options)):
        raise InputError("The options must be a list of at least one answer.")
    opened = open_model(model)
    if isinstance(image, list | tuple) or (isinstance(image, str | os.PathLike) and os.path.isdir(image)):
        if not (depth is None and intrinsics is None and options is None):
            raise InputError("Depth, intrinsics and options are for one photo, not for a collection.")
        with up_to_date(image, scheduler) as (store, names):
            return answer_collection(question, store, names, opened, Settings(worlds, seed, scheduler=scheduler))
    scene = perceive(cast(Source, image), depth=depth, intrinsics=intrinsics)
    choices = None if options is None else list(map(str, options))
    return answer_question(question, *reader_for(scene, worlds, seed, opened.paper), opened, choices)


def query(
    scene: Source,
    goal: str,
    *,
    rules: StrPath | None = None,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    time_limit: float = TIME_LIMIT,
) -> list[Solution]:
    """The solutions of a Prolog goal with their probabilities, likeliest first.

    Variables that begin with an underscore are summed out. `rules` is a Prolog file of further predicates.
    """
    sample = recent_worlds(perceive(scene, depth=depth, intrinsics=intrinsics), worlds, seed)
    return engine.solve(sample, goal, rules=rules, time_limit=time_limit)


def search(
    collection: Collection,
    question: str,
    *,
    rules: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    time_limit: float = TIME_LIMIT,
    scheduler: str | None = None,
) -> list[Hit]:
    """The photos and scene files, in a folder or a list, of which an English description or a Prolog goal may hold.

    Likeliest first. A folder's index is brought up to date before the search.
    """
    check_question(question)
    settings = Settings(worlds, seed, engine.read_rules(rules), time_limit, scheduler)
    with up_to_date(collection, scheduler) as (store, names):
        goal = question
        if not (_PROLOG.search(question) or (rules and question.rstrip(" .").isidentifier())):
            opened = open_model(model)
            request = understood(question, store, opened, searching=True)
            if isinstance(request, Objection):
                raise InputError(request.reason)
            assert isinstance(request.question, Whether)
            goal = statement_goal(request.question.statement, Dialect(paper=opened.paper))
        hits = [Hit(name, p, goal) for name, p in zip(names, chances(store, goal, settings), strict=True) if p > 0]
    return sorted(hits, key=lambda hit: -hit.probability)
