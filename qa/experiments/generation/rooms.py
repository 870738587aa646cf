"""Generated rooms: plausible furniture as boxes, for work that has no photos."""

from dataclasses import dataclass
from random import Random

from worlds.colors import COLORS
from worlds.scene import Scene, Segment

FLOOR, BACK = 1.3, 5.0  # metres below and before the viewer
SIZES = {  # width, height, depth
    "bed": (1.6, 0.6, 2.0),
    "sofa": (1.9, 0.8, 0.9),
    "table": (1.2, 0.75, 0.8),
    "desk": (1.3, 0.75, 0.7),
    "chair": (0.45, 0.9, 0.45),
    "night_stand": (0.45, 0.55, 0.4),
    "cabinet": (0.9, 1.1, 0.5),
    "counter": (1.8, 0.9, 0.6),
    "refrigerator": (0.75, 1.8, 0.7),
    "bookshelf": (0.9, 1.9, 0.3),
    "garbage_bin": (0.3, 0.4, 0.3),
    "toilet": (0.4, 0.75, 0.65),
    "bathtub": (1.6, 0.55, 0.75),
    "lamp": (0.25, 0.45, 0.25),
    "book": (0.2, 0.04, 0.15),
    "cup": (0.08, 0.1, 0.08),
    "bottle": (0.08, 0.28, 0.08),
    "vase": (0.14, 0.3, 0.14),
    "laptop": (0.33, 0.22, 0.24),
    "bowl": (0.2, 0.08, 0.2),
    "pillow": (0.45, 0.15, 0.3),
    "towel": (0.35, 0.06, 0.25),
    "box": (0.3, 0.25, 0.3),
    "bag": (0.3, 0.35, 0.2),
    "plant": (0.25, 0.4, 0.25),
    "picture": (0.6, 0.5, 0.03),
    "mirror": (0.5, 0.7, 0.03),
    "window": (0.9, 0.9, 0.03),
    "clock": (0.3, 0.3, 0.03),
}
FURNITURE = {
    "bedroom": ["bed", "night_stand", "night_stand", "cabinet", "chair", "desk"],
    "living_room": ["sofa", "table", "chair", "chair", "bookshelf", "cabinet"],
    "office": ["desk", "table", "chair", "chair", "chair", "bookshelf", "garbage_bin"],
    "kitchen": ["counter", "refrigerator", "table", "chair", "chair", "garbage_bin"],
    "bathroom": ["toilet", "bathtub", "cabinet", "garbage_bin"],
}
_SMALL = ["lamp", "book", "cup", "bottle", "vase", "laptop", "bowl", "plant"]
CARRIES = {
    "bed": ["pillow", "towel", "book"],
    "sofa": ["pillow", "bag"],
    "night_stand": ["lamp", "book", "cup"],
    "table": _SMALL,
    "desk": _SMALL,
    "counter": _SMALL,
    "cabinet": _SMALL,
}
HANGING = ["picture", "picture", "mirror", "window", "clock"]


@dataclass(frozen=True)
class _Placed:
    name: str
    low: tuple[float, ...]
    high: tuple[float, ...]

    def meets(self, other: _Placed) -> bool:
        return all(
            a < d + 0.02 and c < b + 0.02 for a, b, c, d in zip(self.low, self.high, other.low, other.high, strict=True)
        )


def _put(name: str, bottom: float, area: _Placed, others: list[_Placed], random: Random) -> list[_Placed]:
    """The thing somewhere over `area` where it meets none of the others, if there is such a place."""
    width, height, depth = (side * random.uniform(0.85, 1.15) for side in SIZES[name])
    for _ in range(10):
        x = random.uniform(area.low[0], area.high[0] - width)
        z = random.uniform(area.low[2], area.high[2] - depth)
        placed = _Placed(name, (x, bottom - height, z), (x + width, bottom, z + depth))
        if not any(placed.meets(other) for other in others):
            return [placed]
    return []


def generated_room(seed: int) -> Scene:
    """A room with nothing uncertain about it."""
    random = Random(seed)
    room = random.choice(list(FURNITURE))
    floor = _Placed("floor", (-2.6, FLOOR, 1.5), (2.6, FLOOR + 0.02, BACK))
    wall = _Placed("wall", (-2.6, FLOOR - 2.6, BACK), (2.6, FLOOR, BACK + 0.05))
    standing: list[_Placed] = []
    hanging: list[_Placed] = []
    for name in FURNITURE[room]:
        standing += _put(name, FLOOR, floor, standing, random) if random.random() < 0.8 else []
    for name in random.sample(HANGING, random.randint(0, 3)):
        hanging += _put(
            name, random.uniform(-0.3, 0.1), _Placed("", (-2.6, 0, BACK - 0.04), (2.6, 0, BACK)), hanging, random
        )
    things = standing + hanging
    for support in standing:
        carried: list[_Placed] = []
        for _ in range(random.randint(0, 3) if support.name in CARRIES else 0):
            carried += _put(random.choice(CARRIES[support.name]), support.low[1], support, carried, random)
        under = support.name in ("table", "desk") and random.random() < 0.4
        things += carried + (_put(random.choice(["box", "bag"]), FLOOR, support, [], random) if under else [])
    things += [floor, wall] if random.random() < 0.7 or len(things) < 2 else []
    segments = [
        {
            "id": f"s{number}",
            "class": {thing.name: 1.0},
            "color": {random.choice(COLORS): 1.0},
            "box": {
                axis: [round(v, 3) for v in (a, b, (a + b) / 2)]
                for axis, a, b in zip("xyz", thing.low, thing.high, strict=True)
            },
        }
        for number, thing in enumerate(things, start=1)
    ]
    return Scene.from_dict({"image": f"room{seed}", "room": {room: 1.0}, "segments": segments})


def blurred(scene: Scene, seed: int) -> Scene:
    """A certain scene as a fallible but calibrated segmenter might report it."""
    random = Random(seed)

    def doubted(certain: dict[str, float], rivals: list[str]) -> dict[str, float]:
        (truth,) = certain
        shares = [random.gammavariate(0.3, 1) + 1e-6 for _ in range(3)]
        names = random.sample([name for name in rivals if name != truth], 2)
        names.insert(random.choices(range(3), shares)[0], truth)
        return {name: int(1000 * share / sum(shares)) / 1000 for name, share in zip(names, shares, strict=True)}

    def unsure(segment: Segment) -> Segment:
        changes = {"classes": doubted(segment.classes, list(SIZES)), "colors": doubted(segment.colors, list(COLORS))}
        return segment.model_copy(update=changes)

    return scene.replace(segments=tuple(map(unsure, scene.segments)), room=doubted(scene.room, list(FURNITURE)))
