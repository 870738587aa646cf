"""`mwqa train`: goes on from a model with the user's own photos or scenes, and questions with their answers."""

import math
import sys
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from qa.answering.model import Model, open_model
from qa.domains import ROOMS, open_domain
from qa.experiments.datasets.daquar import Pair
from qa.experiments.recipes.rooms import by_image, room_lessons
from qa.language.rooms import lexicon_for
from qa.training import programs
from qa.training.grounding import Example, Lesson, Search
from qa.training.induction import with_new_phrases
from qa.training.pairs import find_image, read_pairs
from qa.training.trainer import Schedule, fitted, grounded
from qa.vocabulary import built_in
from worlds.errors import InputError
from worlds.readers.sources import perceive
from worlds.scene import Scene
from worlds.storage import StrPath, replacing

EPOCHS_PER_ROUND = 2
REHEARSED_ROOMS = 24  # generated, so that what the model could do before is not forgotten


def train(
    pairs: StrPath,
    output: StrPath,
    *,
    images: StrPath | None = None,
    start: StrPath | None = None,
    epochs: int = 10,
    domain: StrPath = ROOMS.name,
) -> Model:
    """Write a model to `output`. Run again after an interruption, it goes on from the last finished round."""
    if epochs < 1:
        raise InputError(f"Training needs at least one epoch, not {epochs}.")
    model, output = open_model(start, chosen := open_domain(domain)), Path(output)
    asked = by_image(read_pairs(Path(pairs)))
    paths = {name: find_image(name, Path(images or Path(pairs).parent)) for name in asked}
    with replacing(probe := output.with_name(f"{output.name}.probe")) as scratch:  # fail now, not after training
        scratch.touch()
    probe.unlink()
    seen = [(perceive(paths[name], domain=domain), found) for name, found in tqdm(asked.items(), "Perceiving")]
    if chosen != ROOMS:
        cases = [programs.Case(each, pair.question, pair.written_answer) for each, found in seen for pair in found]
        plan = programs.Plan(rounds=math.ceil(epochs / EPOCHS_PER_ROUND))
        (model := programs.train(chosen, cases, start=model, plan=plan)).save(output)
        return model
    lessons = [_lesson(scene, found) for scene, found in seen]

    rounds = [min(EPOCHS_PER_ROUND, epochs - done) for done in range(0, epochs, EPOCHS_PER_ROUND)]
    digest = sha256(repr((rounds, model.parser, model.taught)).encode())
    for lesson in lessons:
        digest.update(
            repr((lesson.scene.to_dict(), [(e.question, sorted(e.answer)) for e in lesson.examples])).encode()
        )
    checkpoints = [output.with_name(f"{output.name}.{digest.hexdigest()[:8]}.round{n}") for n in range(len(rounds) + 1)]
    finished = max((number for number, path in enumerate(checkpoints) if path.exists()), default=None)
    if finished is None:
        finished = 0
        with_new_phrases(model, lessons).save(checkpoints[0])
    else:
        print(f"Resuming after round {finished} of {len(rounds)}.", file=sys.stderr)

    rehearsal = room_lessons(REHEARSED_ROOMS)
    for number in range(finished, len(rounds)):
        print(f"Round {number + 1} of {len(rounds)}", file=sys.stderr)
        model = Model.load(checkpoints[number])
        search = Search(beam=8, parses=8, paper=model.paper)
        if not (own := grounded(lessons, model, search)):
            checkpoints[number].unlink()
            raise InputError(f"No question in {pairs} has a reading that could give its answer.")
        schedule = Schedule(rounds[number], len(model.scorers), rate=2e-3, decay=0, table_decay=0)
        fitted(own + grounded(rehearsal, model, search), model, schedule).save(checkpoints[number + 1])
        checkpoints[number].unlink()
    model = Model.load(checkpoints[-1])
    model.save(output)
    checkpoints[-1].unlink()
    for phrase, meaning in model.taught.items():
        print(f"Learned that “{phrase}” means {f'“{meaning}”' if meaning else 'nothing'}.", file=sys.stderr)
    return model


def _lesson(scene: Scene, pairs: list[Pair]) -> Lesson:
    lexicon = lexicon_for(scene)
    own = {name.casefold().replace(" ", "_"): name for s in scene.segments for name in (*s.classes, *s.colors)}

    def name(item: str) -> str:
        """Our name for an item of an answer: "Couch" is sofa, and "two" is 2."""
        item = item.casefold().rstrip(".")
        if item in own or (scene.naming and any(item in names for names in built_in().other_names.values())):
            return own.get(item, item)
        return lexicon.name_of(item) or item

    return Lesson(scene, tuple(Example(pair.question, frozenset(map(name, pair.answer))) for pair in pairs))
