"""The public functions."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from qa.answering import answer
from qa.answering.given import Given, as_goals, with_evidence
from qa.answering.inference import answer_in, solutions_in
from qa.answering.limits import check_question, checked_options
from qa.answering.model import Model
from qa.answering.setting import Setting
from qa.collection.indexing import Collection, up_to_date
from qa.collection.searching import Hit, hits
from qa.collection.totals import answer_collection
from qa.domains import domain_for, open_domain
from qa.explaining.explanation import explanation
from qa.logic.engine import TIME_LIMIT, Solutions
from qa.logic.rules import read_rules
from worlds.depth import Depth
from worlds.errors import InputError
from worlds.readers.sources import Intrinsics, Source, is_list_of_links, perceive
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
    situation = perceive(source, depth=depth, intrinsics=intrinsics, domain=domain)
    own_rules = None if rules is None else read_rules(rules)
    setting = Setting(situation, domain_for(situation, chosen), worlds, seed, model, (), own_rules, time_limit)
    return setting if given is None else replace(setting, given=as_goals(given, setting))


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
    if any(each is not None for each in (depth, intrinsics, options, given)):
        raise InputError("Depth, intrinsics, options and evidence are for one photo, not for a collection.")
    setting = setting_of(ANY_SCENE, **shared)
    with up_to_date(cast(Collection, image), scheduler) as (store, names):
        return Answer(**vars(answer_collection(question, store, names, setting, scheduler)))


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
) -> Solutions:
    """The solutions of a Prolog goal with their probabilities, likeliest first.

    Variables that begin with an underscore are summed out. `rules` is a Prolog file of further predicates. `model`
    scores the choices that the goal makes; if they are too many to follow, the result is marked `estimated`.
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
    domain: StrPath | None = None,
    rules: StrPath | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
    time_limit: float = TIME_LIMIT,
    scheduler: str | None = None,
) -> list[Hit]:
    """The members of a folder or a list of which an English description or a Prolog goal may hold, likeliest first.

    They are photos and scene files, unless `domain` takes something else. A folder's index is brought up to date first.
    """
    check_question(question)
    setting = setting_of(ANY_SCENE, rules=rules, worlds=worlds, seed=seed, model=model, time_limit=time_limit)
    return sorted(hits(collection, question, setting, domain, scheduler), key=lambda hit: -hit.probability)
