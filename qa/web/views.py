"""Scenes and food webs as the page draws them."""

from qa.answering.declining import unreadable
from qa.answering.inference import solutions_in
from qa.answering.setting import Setting
from qa.vocabulary import built_in
from qa.web.schemas import Arrow, Shape, View
from worlds.drawing.scenes import outlines, tint
from worlds.drawing.webs import FAINTEST, layout
from worlds.foodweb import FoodWeb
from worlds.scene import Scene


def view_of(name: str, setting: Setting) -> View:
    situation = setting.situation
    photo = situation.photo()
    common = {"id": name, "image": situation.image, "given": list(situation.given)}
    picture = f"/api/scenes/{name}/picture" if photo else None
    if isinstance(situation, FoodWeb):
        places = [Shape(id=organism, centre=tuple(place.tolist())) for organism, place in layout(situation).items()]
        arrows = [
            Arrow(eater=found.bindings["A"], eaten=found.bindings["B"], probability=found.probability)
            for found in solutions_in(setting, "eats(A, B)")
            if found.probability >= FAINTEST
        ]
        return View(**common, kind="foodweb", picture=picture, aspect=4 / 3, shapes=places, arrows=arrows)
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
    names = sorted({*situation.class_names, *(situation.recall or built_in().recall)})
    note = objection.reason if (objection := unreadable(situation)) else None
    return View(**common, kind="room", picture=picture, aspect=width / height, shapes=shapes, names=names, note=note)
