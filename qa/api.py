"""The public functions."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast

from qa.answering import answer
from qa.answering.given import Given, as_goals, with_evidence
from qa.answering.inference import answer_in, solutions_in
from qa.answering.limits import check_question, checked_options
from qa.answering.model import Model
from qa.answering.setting import Setting
from qa.collection.indexing import Collection, up_to_date
from qa.collection.places import of_a_place, solutions_by_place
from qa.collection.searching import Hit, hits, place_hits
from qa.collection.totals import answers_by_place
from qa.domains import domain_for, open_domain
from qa.explaining.explanation import explanation
from qa.logic.engine import TIME_LIMIT, Solutions
from qa.logic.rules import read_rules
from worlds.depth import Depth
from worlds.errors import InputError
from worlds.readers.sources import Intrinsics, Source, is_list_of_links, perceive
from worlds.readers.standins import stand_in
from worlds.sampling import DEFAULT_WORLDS, check_settings
from worlds.scene import Scene
from worlds.storage import StrPath

ANY_SCENE = Scene(segments=())  # stands for each member of a collection


class Answer(answer.Answer):
    """An answer that can account for itself."""

    def explain(self) -> str:
        """How the question was read, a proof, and the doubt that matters most."""
        return str(explanation(self))

    def save_picture(self, path: StrPath) -> None:
        """The objects behind the answer, beside its distribution."""
        from qa.explaining.pictures import answer_picture  # slow to import
        from worlds.drawing.canvas import save_picture

        save_picture(answer_picture(self), path)

    def _repr_html_(self) -> str:
        from qa.explaining.pictures import answer_html

        return answer_html(self)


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
    if isinstance(source, str | os.PathLike) and depth is None and intrinsics is None:
        source = stand_in(Path(source)) or source
    situation = perceive(source, depth=depth, intrinsics=intrinsics, domain=domain)
    own_rules = None if rules is None else read_rules(rules)
    setting = Setting(situation, domain_for(situation, chosen), worlds, seed, model, (), own_rules, time_limit)
    return setting if given is None else replace(setting, given=as_goals(given, setting))


def _is_collection(source: object) -> bool:
    if isinstance(source, list | tuple):
        return not is_list_of_links(source)
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)


def _of_each(*of_one_photo: object, **shared: Any) -> Setting:
    if any(each is not None for each in of_one_photo):
        raise InputError("Depth, intrinsics, options and evidence are for one photo, not for a collection.")
    return setting_of(ANY_SCENE, **shared)


def ask(
    image: Source | Collection,
    question: str,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    options: Sequence[str] | None = None,
    given: Given = None,
    domain: StrPath | None = None,
    rules: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    time_limit: float = TIME_LIMIT,
    scheduler: str | None = None,
) -> Answer:
    """Answer an English question about a photo or diagram (a path, PIL image or array), a scene or a food web.

    With `options`, the distribution is over them. `given` is evidence: Prolog goals or English statements. `domain` is
    "rooms", "foodwebs" or the folder of your own. `rules` is a Prolog file, whose predicates become words. `worlds=1`
    uses the single best world. `model` is "default", "paper", or a file that `mwqa train` wrote. Of a folder or a list,
    it gives totals; `scheduler` is then the address of a Dask cluster to work on.
    """
    check_question(question)
    checked_options(options)
    shared: dict[str, Any] = {
        "domain": domain,
        "rules": rules,
        "worlds": worlds,
        "seed": seed,
        "model": model,
        "time_limit": time_limit,
    }
    if not _is_collection(image):
        setting = setting_of(cast(Source, image), depth=depth, intrinsics=intrinsics, given=given, **shared)
        return Answer(**vars(answer_in(setting, question, options)))
    setting = _of_each(depth, intrinsics, options, given, **shared)
    with up_to_date(cast(Collection, image), scheduler) as (store, names):
        (found,) = answers_by_place(question, store, names, setting, scheduler, [range(len(names))])
    return Answer(**vars(found))


def query(
    scene: Source | Collection,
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
) -> Solutions:
    """The solutions of a Prolog goal with their probabilities, likeliest first.

    Variables that begin with an underscore are summed out. `rules` is a Prolog file of further predicates. `model`
    scores the choices that the goal makes; if they are too many to follow, the result is marked `estimated`. A folder
    or a list of photos is one place.
    """
    shared: dict[str, Any] = {
        "domain": domain,
        "rules": rules,
        "worlds": worlds,
        "seed": seed,
        "model": model,
        "time_limit": time_limit,
    }
    if not _is_collection(scene):
        return solutions_in(
            setting_of(cast(Source, scene), depth=depth, intrinsics=intrinsics, given=given, **shared), goal
        )
    setting = _of_each(depth, intrinsics, given, **shared)
    with up_to_date(cast(Collection, scene), None) as (store, names):
        return Solutions(*solutions_by_place(of_a_place(goal, setting), store, setting, None, [range(len(names))]))


def correct(scene: Source, given: Given, *, domain: StrPath | None = None) -> Any:
    """The scene or food web with the evidence made part of it, ready to `save()`."""
    return with_evidence(setting_of(scene, given=given, domain=domain))


def search(
    collection: Collection,
    question: str,
    *,
    by: Literal["photo", "folder"] = "photo",
    domain: StrPath | None = None,
    rules: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    time_limit: float = TIME_LIMIT,
    scheduler: str | None = None,
) -> list[Hit]:
    """The members of a folder or a list of which an English description or a Prolog goal may hold, likeliest first.

    They are photos and scene files, unless `domain` takes something else; or subfolders, each as one place, if `by` is
    "folder". A folder's index is brought up to date first.
    """
    check_question(question)
    if by != "photo" and not (by == "folder" and isinstance(collection, str | os.PathLike)):
        raise InputError('`by` is "photo", or "folder" for the subfolders of a folder.')
    setting = _of_each(rules=rules, worlds=worlds, seed=seed, model=model, time_limit=time_limit)
    if by == "folder":
        found = place_hits(
            cast(StrPath, collection), question, replace(setting, domain=domain_for(ANY_SCENE, domain)), scheduler
        )
    else:
        found = hits(collection, question, setting, domain, scheduler)
    return sorted(found, key=lambda hit: -hit.probability)
