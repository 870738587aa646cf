"""The paper's Table 2: eight templates of questions, answered by plain counting over the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from worlds.nouns import plural

IMAGES_IN_A_SET = 10
SHELL = ("wall", "floor", "ceiling")
SIZES = {  # training questions; there are twice as many to test
    "counting": 20,
    "counting and colours": 20,
    "room type": 20,
    "superlatives": 20,
    "counting and colours, set": 20,
    "negation 1": 10,
    "negation 2": 10,
    "negation 3": 20,
}


@dataclass(frozen=True)
class Labels:
    """One image: its room type, and the class, colour and area of each object."""

    image: str
    room: str
    objects: tuple[tuple[str, str, float], ...]

    def count(self, name: str, color: str | None = None) -> int:
        return sum(1 for its_name, its_color, _ in self.objects if its_name == name and color in (None, its_color))

    @property
    def things(self) -> list[tuple[str, str, float]]:
        return [found for found in self.objects if found[0] not in SHELL]


@dataclass(frozen=True)
class Synthetic:
    template: str
    images: tuple[str, ...]
    question: str
    answer: frozenset[str]  # for a question about which images, their names


def synthetic_questions(pool: Sequence[Labels], scale: int, seed: int) -> Iterator[Synthetic]:
    random = Random(seed)
    furnished = [labels for labels in pool if len({name for name, _, _ in labels.things}) > 1]
    for template, size in SIZES.items():
        for _ in range(size * scale):
            yield _filled(template, random.sample(furnished, IMAGES_IN_A_SET), random)


def _filled(template: str, images: list[Labels], random: Random) -> Synthetic:
    one = random.choice(images)
    name, color, _ = random.choice(one.things)
    other = random.choice([found for labels in images for found, _, _ in labels.things if found != name])
    noun, nouns = name.replace("_", " "), plural(name.replace("_", " "))
    individual = {
        "counting": (f"How many {nouns} are in {one.image}?", one.count(name)),
        "counting and colours": (f"How many {color} {nouns} are in {one.image}?", one.count(name, color)),
        "room type": (f"Which type of the room is depicted in {one.image}?", one.room),
        "superlatives": (f"What is the largest object in {one.image}?", max(one.things, key=lambda found: found[2])[0]),
    }
    if template in individual:
        return Synthetic(template, (one.image,), individual[template][0], frozenset([str(individual[template][1])]))
    question, answer = {
        "counting and colours, set": (
            f"How many {color} {nouns}?",
            [str(sum(each.count(name, color) for each in images))],
        ),
        "negation 1": (f"Which images do not have {noun}?", [each.image for each in images if not each.count(name)]),
        "negation 2": (
            f"Which images are not {one.room.replace('_', ' ')}?",
            [each.image for each in images if each.room != one.room],
        ),
        "negation 3": (
            f"Which images have {noun} but do not have a {other.replace('_', ' ')}?",
            [each.image for each in images if each.count(name) and not each.count(other)],
        ),
    }[template]
    return Synthetic(template, tuple(each.image for each in images), question, frozenset(answer or ["none"]))
