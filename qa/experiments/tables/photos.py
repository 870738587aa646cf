"""Everyday photos: people's questions about COCO's, and counts of their objects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from qa.api import setting_of
from qa.evaluation.predictions import MEASURES, Prediction, predicted, scores
from qa.evaluation.tables import table
from qa.pairs import Pair, by_image, read_pairs
from qa.parallel import in_parallel
from worlds.nouns import plural
from worlds.storage import data_folder
from worlds.training import coco

MOST_COUNTED = 6


def _counts(split: str) -> Iterator[Pair]:
    for photo in coco.photos(split):
        for name, count in Counter(photo.classes).items():
            if count <= MOST_COUNTED and name not in photo.crowded:
                question = f"How many {plural(name.replace('_', ' '))} are there?"
                yield Pair(f"images/{photo.path.name}", question, str(count), f"counts of 1 to {MOST_COUNTED}")


def _in_all_worlds_and_the_best(pairs: list[Pair]) -> list[tuple[Prediction, Prediction]]:
    setting = setting_of(data_folder() / "coco" / pairs[0].image, domain="pictures")
    return [(predicted(pair, setting), predicted(pair, replace(setting, count=1))) for pair in pairs]


def photo_sections(scheduler: str | None, split: str = "test") -> Iterator[tuple[str, str]]:
    jobs = list(by_image([*read_pairs(data_folder() / "coco" / f"{split}.jsonl"), *_counts(split)]).values())
    work = in_parallel(_in_all_worlds_and_the_best, jobs, "Everyday photos", seconds_each=2, scheduler=scheduler)
    found, rows = [both for some in work for both in some], []
    for name in sorted({many.pair.set for many, _ in found}):
        many, best = zip(*(both for both in found if both[0].pair.set == name), strict=True)
        rows.append([name, *scores(many), scores(best)[1]])
    yield "Everyday photos (COCO)", table(["set", *MEASURES, "right in the best world, %"], rows)
