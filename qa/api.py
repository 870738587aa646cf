"""The public functions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from qa.answering.answer import MAX_CHARACTERS, Answer, Objection, check_characters, check_question
from qa.answering.entities import answer_entities
from qa.answering.given import Given, as_goals, is_prolog, with_evidence
from qa.answering.model import Model, open_model
from qa.answering.rooms import answer_room, no_room
from qa.answering.setting import Setting, domain_of
from qa.collection.indexing import Collection, up_to_date
from qa.collection.questions import answer_collection, chances, understood
from qa.collection.scanning import Settings
from qa.domains import ROOMS, open_domain
from qa.language.forms import Whether
from qa.language.goals import Dialect, statement_goal
from qa.logic import engine
from qa.logic.engine import TIME_LIMIT, GoalError, Program, Solution
from worlds.errors import InputError
from worlds.facts import Facts
from worlds.photos import Depth
from worlds.readers.sources import Intrinsics, Source, is_list_of_links, perceive
from worlds.sampling import DEFAULT_WORLDS, check_settings
from worlds.storage import StrPath

MAX_OPTIONS = 100


@dataclass(frozen=True)
class Hit:
    image: str
    probability: float
    query: str


def setting_of(
    source: Source,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    domain: StrPath | None = None,
    given: Given = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    rules: StrPath | None = None,
    time_limit: float = TIME_LIMIT,
) -> Setting:
    check_settings(worlds, seed)
    chosen = None if domain is None else open_domain(domain)
    situation = perceive(source, depth=depth, intrinsics=intrinsics, domain=domain)
    if not chosen and isinstance(situation, Facts):
        raise InputError("Plain facts need a domain: give the folder of one.")
    chosen, program = chosen or domain_of(situation), engine.read_rules(rules)
    setting = Setting(situation, chosen, worlds, seed, model, rules=program, time_limit=time_limit)
    return replace(setting, given=as_goals(given, setting))


def answer_in(setting: Setting, question: str, options: Sequence[Any] | None = None) -> Answer:
    check_question(question)
    answer = answer_room if setting.domain == ROOMS else answer_entities
    return answer(setting, question, _checked(options))


def solutions_in(setting: Setting, goal: str) -> list[Solution]:
    engine.check_goal(goal)
    try:
        return setting.over(goal, lambda worlds: engine.solve(worlds, goal, setting.program))
    except GoalError as error:
        if getattr(setting.situation, "unfamiliar", False):
            raise InputError(f"{no_room()} {error}") from None
        raise


def _checked(options: Sequence[Any] | None) -> tuple[str, ...] | None:
    if options is None:
        return None
    if isinstance(options, str) or not 0 < len(options) <= MAX_OPTIONS:
        raise InputError(f"The options must be a list of at least one answer, and at most {MAX_OPTIONS}.")
    if any(len(str(option)) > MAX_CHARACTERS for option in options):
        raise InputError(f"An option may have at most {MAX_CHARACTERS:,} characters.")
    for option in options:
        check_characters(str(option), "An option")
    return tuple(dict.fromkeys(map(str, options)))


def _is_collection(source: object) -> bool:
    if isinstance(source, list | tuple):
        return not is_list_of_links(source)
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)


def ask(
    image: Source | Collection,
    question: str,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    options: Sequence[str] | None = None,
    given: Given = None,
    domain: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    scheduler: str | None = None,
) -> Answer:
    """Answer an English question about a photo or diagram (a path, PIL image or array), a scene or a food web.

    With `options`, the distribution is over them. `given` is evidence: Prolog goals or English statements. `domain` is
    "rooms", "foodwebs" or the folder of your own. `worlds=1` uses the single best world. `model` is "default", "paper",
    or a file that `mwqa train` wrote. Of a folder or a list, it gives totals; `scheduler` is then the address of a Dask
    cluster to work on.
    """
    check_question(question)
    _checked(options)
    if _is_collection(image):
        if any(each is not None for each in (depth, intrinsics, options, given)) or domain not in (None, ROOMS.name):
            raise InputError(
                "Depth, intrinsics, options, evidence and domains are for one photo, not for a collection."
            )
        opened = open_model(model)
        with up_to_date(cast(Collection, image), scheduler) as (store, names):
            return answer_collection(question, store, names, opened, Settings(worlds, seed, scheduler=scheduler))
    setting = setting_of(
        cast(Source, image),
        depth=depth,
        intrinsics=intrinsics,
        domain=domain,
        given=given,
        worlds=worlds,
        seed=seed,
        model=model,
    )
    return answer_in(setting, question, options)


def query(
    scene: Source,
    goal: str,
    *,
    rules: StrPath | None = None,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    given: Given = None,
    domain: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    time_limit: float = TIME_LIMIT,
) -> list[Solution]:
    """The solutions of a Prolog goal with their probabilities, likeliest first.

    Variables that begin with an underscore are summed out. `rules` is a Prolog file of further predicates. `model`
    scores the choices that the goal makes.
    """
    setting = setting_of(
        scene,
        depth=depth,
        intrinsics=intrinsics,
        domain=domain,
        given=given,
        worlds=worlds,
        seed=seed,
        model=model,
        rules=rules,
        time_limit=time_limit,
    )
    return solutions_in(setting, goal)


def correct(scene: Source, given: Given, *, domain: StrPath | None = None) -> Any:
    """The scene or food web with the evidence made part of it, ready to `save()`."""
    return with_evidence(setting_of(scene, given=given, domain=domain))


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
    settings = Settings(worlds, seed, Program(rules=engine.read_rules(rules), time_limit=time_limit), scheduler)
    with up_to_date(collection, scheduler) as (store, names):
        goal = question
        if not (is_prolog(question) or (rules and question.rstrip(" .").isidentifier())):
            opened = open_model(model)
            request = understood(question, store, opened, searching=True)
            if isinstance(request, Objection):
                raise InputError(request.reason)
            assert isinstance(request.question, Whether)
            goal = statement_goal(request.question.statement, Dialect(paper=opened.paper))
        hits = [Hit(name, p, goal) for name, p in zip(names, chances(store, goal, settings), strict=True) if p > 0]
    return sorted(hits, key=lambda hit: -hit.probability)
