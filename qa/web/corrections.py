"""A client's corrections. Its word outranks perception's."""

from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from qa.answering.given import is_prolog, with_evidence
from qa.answering.setting import Setting
from qa.logic import engine
from qa.logic.evidence import ImpossibleError
from qa.logic.terms import string
from qa.web.schemas import Correct
from worlds.errors import InputError
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.scene import COLOR, Scene


def described(request: Correct) -> str:
    values = ", ".join(filter(None, [request.name, request.color, *request.attributes.values()]))
    link = ""
    if request.link:
        link = f"{request.link.eater} {'eats' if request.link.eats else 'does not eat'} {request.link.eaten}"
    said = values and (f"{request.segment} is {values}" if request.segment else f"added {values}")
    return "; ".join(filter(None, [*request.given, said, link]))


def corrected(setting: Setting, request: Correct) -> Situation:
    """The setting's situation ends with the request's evidence, as goals."""
    situation = _edited(setting.situation, request)
    try:
        return with_evidence(replace(setting, situation=situation))
    except ImpossibleError:
        if len(request.given) != 1 or is_prolog(request.given[0]):
            raise
        *earlier, statement = situation.given
        if not (overruled := _overruled(replace(setting, situation=situation.replace(given=())), statement)):
            raise
        return with_evidence(replace(setting, situation=overruled.replace(given=earlier)))


def _edited(situation: Situation, request: Correct) -> Situation:
    if link := request.link:
        if not isinstance(situation, FoodWeb):
            raise InputError("Only a food web has links to correct.")
        return situation.corrected(link.eater, link.eaten, eats=link.eats)
    if request.segment is None and request.box is None:
        if request.name or request.color or request.attributes:
            raise InputError("Say which segment has that class, colour or attribute.")
        return situation
    if not isinstance(situation, Scene):
        raise InputError("Only a scene has segments to correct.")
    if request.segment is None:
        return situation.added(request.name or "", box=request.box or (), color=request.color)
    return situation.corrected(request.segment, name=request.name, color=request.color, attributes=request.attributes)


def _overruled(setting: Setting, goal: str) -> Situation | None:
    """With the goal made true, if it is nothing but plain facts."""
    conjuncts = f"term_string(_Goal, {string(goal)}), ground(_Goal), comma_list(_Goal, _Facts), member(Fact, _Facts)"
    facts, situation = (
        engine.outcomes(setting.worlds, ["Fact"], conjuncts, setting.program).solutions,
        setting.situation,
    )
    for (fact,) in facts:
        match situation, fact:
            case Scene(), ("is_a" | "class", segment, name):
                situation = situation.corrected(segment, name=name)
            case Scene(), ("color", segment, value):
                situation = situation.corrected(segment, attributes={COLOR: value})
            case Scene(), ("attribute", segment, name, value):
                situation = situation.corrected(segment, attributes={name: value})
            case Scene(), ("relation", name, source, target):
                situation = situation.related(name, source, target)
            case FoodWeb(), ("eats", eater, eaten):
                situation = situation.corrected(eater, eaten)
            case FoodWeb(), ("\\+", ("eats", eater, eaten)):
                situation = situation.corrected(eater, eaten, eats=False)
            case _:
                return None
    return situation if facts else None


def spelt_like(name: str, known: list[str]) -> str | None:
    """The known class that a name may be a slip for."""
    if name in known:
        return None
    plain = "_".join(name.casefold().split())
    closest = process.extractOne(plain, known, scorer=OSA.distance, score_cutoff=1 + (len(plain) >= 7))
    return closest[0] if closest else None
