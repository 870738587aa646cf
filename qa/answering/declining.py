"""Why a question should not be answered."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from qa.answering.candidates import Denotation
from qa.language.readings import Mentions, Objection, Reading, quoted
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import atom, listed
from qa.vocabulary import recognisable
from worlds.foodweb import FoodWeb
from worlds.readers.sources import NO_OCR, can_read_diagrams
from worlds.records import Situation
from worlds.scene import COLOR, Scene

LIKELY = 0.5
LEAST_AGREEMENT = 0.4  # the weight of the readings that give the same answer
LEAST_FIT = 0.01  # the weight of the worlds in which some option must be right
_TOPICS = {COLOR: "colour", "room": "the type of room"}


def unreadable(situation: Situation) -> Objection | None:
    """Why nothing at all can be said of it."""
    if isinstance(situation, Scene) and situation.unfamiliar:
        ending = ", and I can read no labels joined by arrows in it." if can_read_diagrams() else f". {NO_OCR}"
        return Objection("not_seen", f"This picture is no photo{ending}")
    if isinstance(situation, FoodWeb) and not situation.arrows:
        return Objection(
            "not_seen", f"I can read no {'arrows between its ' * bool(situation.organisms)}labels in this."
        )
    return None


def silences(scene: Scene) -> list[str]:
    """The topics that a scene says nothing about, where "no" would be made up."""
    colorless = bool(scene.segments) and not any(segment.colors for segment in scene.segments)
    return [topic for topic, silent in (("depth", scene.flat), (COLOR, colorless), ("room", not scene.room)) if silent]


def beyond_perception(
    mentions: Mentions, can_tell: Callable[[tuple[str, ...]], bool], silent: Collection[str]
) -> Objection | None:
    if names := next((names for names in mentions.classes if not can_tell(names)), None):
        return Objection("not_understood", f"I cannot recognise “{names[0].replace('_', ' ')}” well enough to tell.")
    if topic := min(mentions.topics.intersection(silent), default=None):
        return Objection(
            "not_understood", f"I have no information about {_TOPICS.get(topic, topic)} here, so I cannot tell."
        )
    return None


def objection_to(found: Denotation, program: Program) -> Objection | None:
    """What a situation has against a reading. A class that is seldom found is spoken of only where it is seen."""
    worlds, mentions = found.run.worlds, found.reading.mentions

    def can_tell(names: tuple[str, ...]) -> bool:
        if recognisable(names, scene.recall):
            return True
        goal = f"member(_Kind, {listed(map(atom, names))}), is_a(_, _Kind)"
        return names not in mentions.counted and worlds.weights @ engine.holds(worlds, goal, program) > LIKELY

    if isinstance(situation := worlds.situation, Scene):
        scene: Scene = situation
        if objection := beyond_perception(mentions, can_tell, silences(scene)):
            return objection
    for sort, name in mentions.sorts:
        if worlds.weights @ engine.holds(worlds, f"is_a(_, {atom(name)})", program) > LIKELY:
            return Objection("not_understood", f"I see a {name}, but cannot tell whether “{sort}” is true of it.")
    if worlds.weights @ found.presupposed <= LIKELY or found.presupposed.all():
        weights = worlds.weights
        for presupposition in found.reading.goal.presuppositions:  # each given those before it
            met = weights * engine.holds(worlds, presupposition.goal, program)
            if met.sum() <= LIKELY * weights.sum():
                return Objection("not_seen", f"I see no {presupposition.english}.")
            weights = met
    if found.reading.offers is None and not found.holds.any():
        return Objection("not_seen", "Nothing that I see answers this.")
    return None


def ambiguous(readings: Sequence[tuple[Reading, float]], chances: Sequence[Mapping[str, float]]) -> Objection | None:
    """Whether readings, each with its probability and its answers' `chances`, disagree with no likely winner."""
    backers: dict[str, list[tuple[Reading, float]]] = defaultdict(list)
    for reading, answers in zip(readings, chances, strict=True):
        backers[max(answers, key=answers.__getitem__, default="")].append(reading)
    if max(sum(p for _, p in some) for some in backers.values()) >= LEAST_AGREEMENT:
        return None
    return Objection("not_understood", f"This could mean {quoted(some[0][0].english for some in backers.values())}")


def unfit(found: Denotation, chances: Mapping[str, float]) -> Objection | None:
    """Why the best option cannot be the answer. One that is not understood does not count as false."""
    offers = {offer.text: offer for offer in found.reading.offers or ()}
    fits = dict(zip(offers, found.holds @ found.weights, strict=True))
    best = offers[max(chances, key=chances.__getitem__)]
    unclear = [
        text for text, o in offers.items() if o.kind in ("opaque", "vague") and not (o.kind == "opaque" and fits[text])
    ]
    if best.text in unclear or (unclear and (best.kind == "none" or fits[best.text] < LEAST_FIT)):
        return Objection("not_understood", f"I do not understand {quoted(unclear)}, and no other option fits.")
    if fits[best.text] < LEAST_FIT:
        return Objection("not_seen", f"None of the options fits this {found.run.worlds.situation.noun}.")
    return None
