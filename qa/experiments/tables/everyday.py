"""Generated questions, in wordings that training never used."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from qa.api import ask
from qa.evaluation.statistics import with_interval
from qa.evaluation.tables import table
from qa.experiments.generation import rooms as generated
from qa.experiments.generation.families import MEASURING_ONLY, NOT_SEEN, TRAINING_ONLY
from qa.experiments.generation.questions import Generated, families, generate
from qa.experiments.recipes.rooms import askable
from qa.parallel import in_parallel
from qa.vocabulary import built_in, kinds_of
from worlds.readers.sources import perceive
from worlds.scene import Scene
from worlds.training import nyu
from worlds.training.scenes import labelled_scene

QUESTIONS_PER_SCENE = 12
ROOMS = 150
TOPICS = {  # by how the names of the families begin
    "absent thing, declined as not seen": ("unseen",),
    "is there; and, or, not": ("exists",),
    "counts and their comparisons": ("count", "outnumber", "as_many", "more_of_which"),
    "colours": ("color",),
    "which room": ("room", "is_room", "is_not_room", "which_room"),
    "what is on, in or next to; where": ("what", "list", "where"),
    "superlatives and comparisons": ("extreme", "is_extreme", "closest", "exceeds", "which_exceeds"),
    "relations, yes or no and either/or": ("",),
}


@dataclass(frozen=True)
class Mark:
    image: str
    topic: str
    right: bool


def _is_right(question: Generated, scene: Scene) -> bool:
    """A declined question is wrong. An object may go by a broader kind, or by a name that it passes for."""
    answer = ask(scene, question.question)
    if NOT_SEEN in question.answer or answer.value is None:
        return NOT_SEEN in question.answer and answer.status == "not_seen"
    items = set(answer.value.split(", "))
    names = [{truth, *kinds_of(truth), *built_in().other_names.get(truth, ())} for truth in question.answer]
    return items <= set().union(*names) and (question.any_of or all(items & each for each in names))


def marks(
    truth: Scene, seen: Scene, kinds: Sequence[str], rooms: Sequence[str], *, set_aside: bool = True
) -> list[Mark]:
    among = [
        name
        for name in families()
        if name not in (*TRAINING_ONLY, *MEASURING_ONLY) and not (truth.grid and name.startswith("color"))
    ]
    questions = [
        *generate(truth, QUESTIONS_PER_SCENE, kinds, rooms, set_aside=set_aside, among=among, seed=2),
        *generate(truth, 2, kinds, rooms, set_aside=set_aside, among=MEASURING_ONLY, seed=2),
    ]
    return [
        Mark(
            truth.image,
            next(topic for topic, starts in TOPICS.items() if q.family.startswith(starts)),
            _is_right(q, seen),
        )
        for q in questions
    ]


def _photo_marks(frame: nyu.Frame, names: tuple[list[str], list[str]]) -> list[Mark]:
    return marks(labelled_scene(frame), perceive(frame.photo), *names)


def _room_marks(seed: int) -> tuple[list[Mark], list[Mark]]:
    room, names = generated.generated_room(seed), (list(generated.SIZES), list(generated.FURNITURE))
    return marks(room, room, *names), marks(room, generated.blurred(room, seed), *names)


def everyday_table(frames: Sequence[nyu.Frame], scheduler: str | None) -> str:
    """On rooms that training never saw, and on photos if there are any. NYU has no colour labels to ask about."""
    rooms = list(
        in_parallel(_room_marks, range(10**6, 10**6 + ROOMS), "Generated rooms", seconds_each=0.1, scheduler=scheduler)
    )
    columns = {
        "generated rooms": [m for pair in rooms for m in pair[0]],
        "the same, uncertain": [m for pair in rooms for m in pair[1]],
    }
    if frames:
        columns["test photos"] = [
            mark
            for found in in_parallel(
                partial(_photo_marks, names=askable()),
                frames,
                "Generated questions",
                seconds_each=0.2,
                scheduler=scheduler,
            )
            for mark in found
        ]

    def row(title: str, topics: Sequence[str]) -> list[str]:
        chosen = ([mark for mark in found if mark.topic in topics] for found in columns.values())
        return [
            title,
            *(
                f"{with_interval([m.right for m in ms], [m.image for m in ms])} ({len(ms)})" if ms else "-"
                for ms in chosen
            ),
        ]

    absent, *present = TOPICS
    rows = [row("**all**", present), *(row(topic, [topic]) for topic in (*present, absent))]
    return table(["right, % (questions)", *columns], rows)
