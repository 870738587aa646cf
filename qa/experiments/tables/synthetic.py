"""The paper's Table 3, and its batch approximation. The parser is trained here, from nothing, on the 140 pairs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from time import process_time

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from tqdm import tqdm

from qa.answering.model import Model, open_model
from qa.api import ask
from qa.domains import ROOMS
from qa.evaluation.statistics import with_interval
from qa.evaluation.tables import table
from qa.experiments.tables.templates import IMAGES_IN_A_SET, SIZES, Labels, Synthetic, synthetic_questions
from qa.language.interpreter import of_each_photo
from qa.language.seeds import seeds_of
from qa.language.words import words
from qa.training.programs import Case, Plan, train
from worlds.readers.sources import perceive
from worlds.sampling import DEFAULT_WORLDS
from worlds.scene import Scene
from worlds.training import nyu
from worlds.training.scenes import coarsened, labelled_scene

TRAINING_IMAGES = 40
NEIGHBOURS = 3
UNTRAINED = Model(paper=True)


def _labels(scene: Scene) -> Labels:
    objects = ((*s.classes, *s.colors, view.area) for s, view in zip(scene.segments, scene.views, strict=True))
    return Labels(scene.image, next(iter(scene.room)), tuple(objects))  # type: ignore[arg-type]


def _lessons(pairs: Sequence[Synthetic], scenes: Mapping[str, Scene]) -> list[list[Case]]:
    """A set of images as the answer says yes or no of each. A total says nothing of any one, and is left out."""
    examples = defaultdict(list)
    for pair in pairs:
        wants, of_each = of_each_photo(" ".join(words(pair.question)), seeds_of(ROOMS.lexicons))
        for image in pair.images:
            if wants:
                examples[image].append(Case(scenes[image], of_each, "yes" if image in pair.answer else "no"))
            elif len(pair.images) == 1:
                examples[image].append(Case(scenes[image], pair.question, ", ".join(pair.answer)))
    return list(examples.values())


def _trained(lessons: Sequence[list[Case]]) -> Model:
    plan = Plan(rounds=1, parses=20, steps=30, new_words=False)
    return train(ROOMS, [case for cases in lessons for case in cases], start=UNTRAINED, plan=plan)


def _is_right(pair: Synthetic, scenes: Mapping[str, Scene], model: Model, worlds: int) -> bool:
    seen = [scenes[image] for image in pair.images]
    answer = ask(seen if len(seen) > 1 else seen[0], pair.question, model=model, worlds=worlds)
    return frozenset((answer.value or "").split(", ")) == pair.answer


def _accuracy(hits: Sequence[bool]) -> str:
    return with_interval(hits, [str(number) for number in range(len(hits))])


def _facts(scene: Scene) -> list[str]:
    """The facts of the best world, as the terms of a document."""
    best = [
        (max(s.classes, key=s.classes.__getitem__), max(s.colors, key=s.colors.__getitem__)) for s in scene.segments
    ]
    return [*list(scene.room)[:1], *(name for name, _ in best), *map(" ".join, best)]


def _batch_table(lessons: list[list[Case]], test: Sequence[Synthetic], scenes: Mapping[str, Scene]) -> str:
    """Each test question gets a parser trained on the images nearest to its own (the first, of a set)."""
    seen = [scenes[cases[0].situation.image] for cases in lessons]
    terms = TfidfVectorizer(analyzer=_facts, binary=True)
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(terms.fit_transform(seen))
    nearest = search.kneighbors(terms.transform([scenes[pair.images[0]] for pair in test]), return_distance=False)
    rows = []
    for title, batches in (
        (f"all {len(lessons)} training images", [tuple(range(len(lessons)))] * len(test)),
        (f"the {NEIGHBOURS} nearest", [tuple(sorted(row)) for row in nearest.tolist()]),
    ):
        start = process_time()
        models = {
            batch: _trained([lessons[n] for n in batch]) for batch in tqdm(dict.fromkeys(batches), "Batches", delay=1)
        }
        seconds = process_time() - start
        segments = np.mean([sum(len(seen[n].segments) for n in batch) for batch in models])
        hits = [_is_right(pair, scenes, models[batch], 1) for pair, batch in zip(test, batches, strict=True)]
        rows.append(
            [title, f"{segments:.0f}", f"{seconds / len(models):.2f}", len(models), f"{seconds:.0f}", _accuracy(hits)]
        )
    return table(["training world", "objects in it", "seconds a parser", "parsers", "seconds in all", "accuracy"], rows)


def synthetic_sections() -> Iterator[tuple[str, str]]:
    training_frames, test_frames = Random(0).sample(nyu.frames("train"), TRAINING_IMAGES), nyu.frames("test")
    human = {frame.name: labelled_scene(frame, coarse=True) for frame in (*training_frames, *test_frames)}
    automatic = {frame.name: coarsened(perceive(frame.photo)).replace(image=frame.name) for frame in test_frames}
    training = list(synthetic_questions([_labels(human[frame.name]) for frame in training_frames], scale=1, seed=0))
    test = list(synthetic_questions([_labels(human[frame.name]) for frame in test_frames], scale=2, seed=1))
    lessons = _lessons(training, human)
    model = _trained(lessons)
    settings = {
        "human, untrained parser": (human, UNTRAINED, 1, "-"),
        "human": (human, model, 1, "56.0 (59.5 without negation 3)"),
        "automatic, 1 world": (automatic, model, 1, "11.25"),
        "automatic, 25 worlds": (automatic, model, 25, "13.75"),
        f"automatic, {DEFAULT_WORLDS:,} worlds": (automatic, model, DEFAULT_WORLDS, "-"),
        "automatic, the shipped default": (automatic, open_model("default"), DEFAULT_WORLDS, "-"),
    }
    hits = {
        title: [_is_right(pair, *setting[:3]) for pair in tqdm(test, title, leave=False)]
        for title, setting in settings.items()
    }
    third = [pair.template == "negation 3" for pair in test]
    rows = [
        [
            title,
            _accuracy(found),
            _accuracy([hit for hit, left_out in zip(found, third, strict=True) if not left_out]),
            settings[title][3],
        ]
        for title, found in hits.items()
    ]
    sizes = (
        f"{len(training)} training and {len(test)} test questions; a set question ranges over {IMAGES_IN_A_SET} images."
    )
    yield (
        "The paper's Table 3",
        f"{sizes}\n\n{table(['segments, 37 classes', 'accuracy', 'without negation 3', 'published'], rows)}",
    )
    shown = list(settings)[1:4]
    rows = [
        [
            template,
            *(
                f"{100 * np.mean([h for h, p in zip(hits[title], test, strict=True) if p.template == template]):.0f}"
                for title in shown
            ),
        ]
        for template in SIZES
    ]
    yield "Table 3 by template", table(["accuracy", *shown], rows)
    yield "The batch approximation, on human segments", _batch_table(lessons, test, human)
