"""Ranks the members of a collection by the probability of a goal."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from qa.answering.given import is_goal
from qa.answering.setting import Setting
from qa.answering.vocabulary import interpreter_in
from qa.collection.indexing import Collection, situations, up_to_date
from qa.collection.places import of_a_place, solutions_by_place, subfolders
from qa.collection.reading import understood
from qa.collection.scanning import chances
from qa.collection.store import Store
from qa.domains import domain_for, open_domain
from qa.language.readings import Objection
from qa.logic import engine
from qa.logic.engine import UndecidedError
from worlds.errors import InputError
from worlds.scene import Scene
from worlds.storage import StrPath


@dataclass(frozen=True)
class Hit:
    image: str
    probability: float
    query: str


def hits(
    collection: Collection, text: str, setting: Setting, domain: StrPath | None, scheduler: str | None
) -> list[Hit]:
    """Scenes are searched through their index, unless the goal makes choices."""
    chosen, members = None if domain is None else open_domain(domain), situations(collection, domain)
    first = next(members) if chosen else None
    if not first or isinstance(first[1], Scene):
        with suppress(UndecidedError):
            return _indexed(collection, text, replace(setting, domain=domain_for(setting.situation, chosen)), scheduler)
    members = chain([first] if first else [], members)
    return _one_by_one(
        ((name, replace(setting, situation=s, domain=domain_for(s, chosen))) for name, s in members), text
    )


def _indexed(collection: Collection, text: str, setting: Setting, scheduler: str | None) -> list[Hit]:
    with up_to_date(collection, scheduler) as (store, names):
        goal, left_out = _statement(text, store, setting)
        each = chances(store, goal, setting, scheduler)
    return [Hit(names[number], chance, goal) for number, chance in enumerate(each) if chance and number not in left_out]


def place_hits(folder: StrPath, text: str, setting: Setting, scheduler: str | None) -> list[Hit]:
    """Each subfolder is one place."""
    with up_to_date(folder, scheduler) as (store, _):
        goal, places = of_a_place(_statement(text, store, setting)[0], setting), subfolders(store)
        found = solutions_by_place(goal, store, setting, scheduler, places.values())
    return [
        Hit(
            os.path.join(folder, name) if name else str(folder),
            min(1, sum(s.probability for s in solutions)),
            goal.goal,
        )
        for name, solutions in zip(places, found, strict=True)
        if solutions
    ]


def _statement(text: str, store: Store, setting: Setting) -> tuple[str, set[int]]:
    """A goal, and the members that cannot tell whether it holds."""
    if is_goal(text, setting):
        return text, set()
    if isinstance(found := understood(text, store, setting, searching=True), Objection):
        raise InputError(found.reason)
    return str(found.reading.goal.statement), found.left_out


def _one_by_one(settings: Iterator[tuple[str, Setting]], text: str) -> list[Hit]:
    """Each member reads the text with its own names. One that lacks a name in it is no hit."""
    found, objections = [], []
    for name, setting in settings:
        if isinstance(goal := _goal(text, setting), Objection):
            objections.append(goal)
        else:
            found.append(Hit(name, _chance(goal, setting), goal))
    if not found and not any(objection.status == "not_seen" for objection in objections):
        raise InputError(objections[0].reason)
    return [hit for hit in found if hit.probability > 0]


def _goal(text: str, setting: Setting) -> str | Objection:
    if is_goal(text, setting):
        return text
    _, found = interpreter_in(setting).of_each(text, setting.trained.weights, setting.trained.taught, describing=True)
    if found.objection or not found.readings:
        return found.objection or Objection("not_understood", "A search takes a statement or a description.")
    return str(found.readings[0].goal.statement)


def _chance(goal: str, setting: Setting) -> float:
    return setting.over(goal, lambda run: engine.values(run.worlds, (), goal, setting.program)).get((), 0.0)
