"""Scenes and food webs as the page draws them."""

from collections import defaultdict
from typing import Any

import numpy as np

from qa.answering.declining import unreadable
from qa.answering.inference import solutions_in
from qa.answering.setting import Setting
from qa.explaining.pictures import classes_in, links_in, sampled_facts
from qa.logic.terms import term
from qa.vocabulary import built_in
from qa.web.schemas import Arrow, Shape, View, World
from qa.web.uploads import Upload
from worlds.drawing.scenes import outlines, tint
from worlds.drawing.webs import FAINTEST, layout
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.scene import Scene


def class_names(situation: Situation) -> list[str]:
    return (
        sorted({*situation.class_names, *(situation.recall or built_in().recall)})
        if isinstance(situation, Scene)
        else []
    )


def world_of(setting: Setting, number: int) -> World:
    (facts,), attributes = sampled_facts(setting, [number]), defaultdict[str, dict[str, str]](dict)
    for _, segment, name, value in (fact for fact in facts if fact[0] == "attribute"):
        attributes[segment][name] = value
    return World(
        facts=list(map(term, facts)),
        classes=classes_in(facts),
        attributes=attributes,
        room=next((fact[1] for fact in facts if fact[0] == "room"), None),
        links=links_in(setting.situation, facts) if isinstance(setting.situation, FoodWeb) else [],
    )


def view_of(upload: Upload, setting: Setting) -> View:
    name, situation = upload.id, setting.situation
    photo = situation.photo()
    common: dict[str, Any] = {"id": name, "image": situation.image, "given": situation.given}
    common |= {"corrections": upload.corrections, "previous": upload.previous}
    picture = f"/api/scenes/{name}/picture" if photo else None
    if isinstance(situation, FoodWeb):
        boxes = {
            organism.id: np.reshape(organism.box, (2, 2)) for organism in situation.organisms if organism.box and photo
        }
        centres = layout(situation) | {organism: box.mean(0) for organism, box in boxes.items()}
        places = [Shape(id=organism, centre=tuple(place.tolist())) for organism, place in centres.items()]
        arrows = [
            Arrow(eater=found.bindings["A"], eaten=found.bindings["B"], probability=found.probability)
            for found in solutions_in(setting, "eats(A, B)")
            if found.probability >= FAINTEST
        ]
        picture, aspect = (picture, photo.width / photo.height) if photo and boxes else (None, 4 / 3)
        return View(**common, kind="foodweb", picture=picture, aspect=aspect, shapes=places, arrows=arrows)
    assert isinstance(situation, Scene)
    width, height = photo.size if photo else situation.grid[::-1] if situation.grid else (4, 3)
    segments = {segment.id: segment for segment in situation.segments}
    shapes = [
        Shape(
            id=key,
            centre=tuple(outline.centre.tolist()),
            rings=[ring.round(4).tolist() for ring in outline.rings],
            tint=tint(segments[key]),
            classes=segments[key].classes,
            colors=segments[key].colors,
            attributes=segments[key].attributes,
        )
        for key, outline in outlines(situation).items()
    ]
    common |= {"names": class_names(situation), "room": situation.room}
    note = objection.reason if (objection := unreadable(situation)) else None
    return View(**common, kind="room", picture=picture, aspect=width / height, shapes=shapes, note=note)
