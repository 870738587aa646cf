"""Families of questions. Each fills the slots of its wordings from a scene and gives the answer, or declines to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from qa.experiments.generation.oracle import Oracle, Verdict, some
from worlds.colors import COLORS

RELATIONS = ("left", "right", "on", "on", "under", "above", "near", "front", "behind")
GROUPS = ("furniture", "seat", "appliance", "electronics", "sleeping_place", "storage", "light", "bedding")
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "more": int.__gt__,
    "fewer": int.__lt__,
    "at_least": int.__ge__,
    "at_most": int.__le__,
    "exactly": int.__eq__,
}
EXTREMES = {
    "largest": ("size", 1),
    "smallest": ("size", -1),
    "tallest": ("height", 1),
    "shortest": ("height", -1),
    "nearest": ("depth", -1),
    "farthest": ("depth", 1),
    "leftmost": ("rightness", -1),
    "rightmost": ("rightness", 1),
    "highest": ("elevation", 1),
    "lowest": ("elevation", -1),
}
# Their labels run together or fall apart, so that the number of labelled areas is not the number of things.
UNCOUNTABLE = (
    "cabinet",
    "counter",
    "shelves",
    "blinds",
    "curtain",
    "clothes",
    "paper",
    "book",
    "banister",
    "pipe",
    "wire",
)
TRAINING_ONLY, MEASURING_ONLY = ("list_roughly", "list_all"), ("unseen",)
NOT_SEEN = "<not seen>"


class UnclearError(Exception):
    """The scene does not settle the question that was drawn."""


@dataclass(frozen=True)
class Filled:
    slots: dict[str, Any]
    answer: frozenset[str]
    any_of: bool = False  # each item alone is a right answer


class Asker:
    """Each public method is a family, named as in wordings.toml."""

    def __init__(self, oracle: Oracle, kinds: Sequence[str], rooms: Sequence[str], random: Random) -> None:
        """`kinds` and `rooms` are those that may be asked about, each as often as it should be drawn."""
        self._oracle, self._kinds, self._rooms, self._random = oracle, kinds, rooms, random
        self._seen = sorted({oracle.names[n] for n in oracle.things if oracle.is_prominent(n)} & set(kinds))

    def _pick(self, candidates: Iterable[Any]) -> Any:
        if not (candidates := list(candidates)):
            raise UnclearError
        return self._random.choice(candidates)

    def _present(self, *others: str) -> str:
        taken = {number for kind in others for number in self._oracle.of_kind(kind)}
        return self._pick(kind for kind in self._seen if not taken & set(self._oracle.of_kind(kind)))

    def _absent(self) -> str:
        return self._pick(kind for kind in self._random.sample(self._kinds, 8) if not self._oracle.of_kind(kind))

    def _either(self, *others: str) -> str:
        return self._present(*others) if self._random.random() < 0.55 else self._absent()

    def _only(self, *others: str) -> tuple[str, int]:
        """A kind of which there is just one, and that one."""
        kind = self._present(*others)
        (number, *more) = self._oracle.of_kind(kind)
        _require(not more)
        return kind, number

    def _all(self, kind: str) -> list[int]:
        """Every object of a kind, if they can be counted at a glance."""
        numbers = self._oracle.of_kind(kind)
        _require(not (numbers and kind in UNCOUNTABLE and self._oracle.photographed))
        _require(all(map(self._oracle.is_prominent, numbers)) and len(numbers) <= 6)
        return numbers

    def _color_of(self, numbers: list[int]) -> str:
        return self._oracle.colors[self._pick(numbers)] if self._random.random() < 0.55 else self._pick(COLORS)

    def _shuffled(self, first: Any, second: Any) -> list[Any]:
        _require(first != second)
        return self._random.sample([first, second], 2)

    def _anchor(self, relation: str) -> str:
        return self._pick(["floor", "wall"]) if relation == "on" and self._random.random() < 0.1 else self._present()

    def _bearing(self, relation: str, anchor: str, among: Iterable[int]) -> dict[int, Verdict]:
        _require(self._oracle.exists(anchor))
        return {number: self._oracle.stands(relation, number, anchor) for number in among}

    def _linked(self, relations: Sequence[str] = RELATIONS) -> tuple[dict[str, str], dict[int, Verdict]]:
        """Two kinds and a relation, which holds about half of the time."""
        relation = self._pick(relations)
        anchor = self._anchor(relation)
        bearing = self._bearing(relation, anchor, self._oracle.things)
        holding = {self._oracle.names[n] for n, verdict in bearing.items() if verdict} & set(self._seen) - {anchor}
        kind = self._pick(sorted(holding)) if self._random.random() < 0.7 else self._present(anchor)
        return {"a": kind, "b": anchor, "rel": relation}, {n: bearing[n] for n in self._oracle.of_kind(kind)}

    def _winner(self, extreme: str, among: list[int]) -> int:
        measure, sign = EXTREMES[extreme]
        ranked = sorted((-sign * self._oracle.measure(measure, number), number) for number in among)
        _require(len(ranked) > 1 and ranked[1][0] - ranked[0][0] >= 1 and self._oracle.is_prominent(ranked[0][1]))
        return ranked[0][1]

    def _named(self, slots: dict[str, Any], bearing: Mapping[int, Verdict], *, whole: bool) -> Filled:
        names = self._oracle.names
        plain = frozenset(names[number] for number, verdict in bearing.items() if verdict)
        fair = frozenset(names[number] for number, verdict in bearing.items() if verdict is not False)
        _require(plain and (not whole or (plain == fair and len(plain) <= 8)))
        return Filled(slots, fair, any_of=not whole)

    # Is there, and, or, not

    def exists(self) -> Filled:
        kind = self._pick(GROUPS) if self._random.random() < 0.15 else self._either()
        return _yes_no({"a": kind}, self._oracle.exists(kind))

    def exists_not(self) -> Filled:
        kind = self._either()
        return _yes_no({"a": kind}, _negated(self._oracle.exists(kind)))

    def _two(self, claim: Callable[[bool, bool], bool]) -> Filled:
        first = self._either()
        second = self._either(first)
        one, other = self._oracle.exists(first), self._oracle.exists(second)
        _require(first != second and one is not None and other is not None)
        return _yes_no({"a": first, "b": second}, claim(bool(one), bool(other)))

    def exists_and(self) -> Filled:
        return self._two(lambda one, other: one and other)

    def exists_or(self) -> Filled:
        return self._two(lambda one, other: one or other)

    def exists_but_not(self) -> Filled:
        return self._two(lambda one, other: one and not other)

    def exists_neither(self) -> Filled:
        return self._two(lambda one, other: not (one or other))

    def exists_three(self) -> Filled:
        kinds = [self._present(), self._present(), self._either()]
        self._random.shuffle(kinds)
        _require(len(set(kinds)) == 3)
        return _yes_no(
            dict(zip("abc", kinds, strict=True)), _negated(some(_negated(self._oracle.exists(k)) for k in kinds))
        )

    def unseen(self) -> Filled:
        return _one({"a": self._absent()}, NOT_SEEN)

    # Counts

    def count(self) -> Filled:
        kind = self._present() if self._random.random() < 0.75 else self._absent()
        return _one({"a": kind}, len(self._all(kind)))

    def count_both(self) -> Filled:
        first = self._present()
        second = self._either(first)
        return _one({"a": first, "b": second}, len(self._all(first)) + len(self._all(second)))

    def count_related(self) -> Filled:
        slots, bearing = self._linked()
        _require(None not in bearing.values() and self._all(slots["a"]))
        return _one(slots, sum(map(bool, bearing.values())))

    def count_unrelated(self) -> Filled:
        slots, bearing = self._linked()
        _require(None not in bearing.values() and self._all(slots["a"]))
        return _one(slots, sum(not verdict for verdict in bearing.values()))

    def count_things_on(self) -> Filled:
        anchor = self._present()
        bearing = self._bearing("on", anchor, self._oracle.things)
        _require(None not in bearing.values())
        return _one({"b": anchor, "rel": "on"}, sum(map(bool, bearing.values())))

    def count_compared(self) -> Filled:
        kind, comparison = self._present(), self._pick(COMPARISONS)
        count = len(self._all(kind))
        number = max(1, count + self._random.randint(-1, 1))
        return _yes_no({"a": kind, "cmp": comparison, "n": number}, COMPARISONS[comparison](count, number))

    def outnumber(self) -> Filled:
        first, second = self._shuffled(kind := self._present(), self._either(kind))
        comparison = self._pick(["more", "fewer"])
        verdict = COMPARISONS[comparison](len(self._all(first)), len(self._all(second)))
        return _yes_no({"a": first, "b": second, "many": comparison}, verdict)

    def as_many(self) -> Filled:
        first, second = self._shuffled(kind := self._present(), self._either(kind))
        return _yes_no({"a": first, "b": second}, len(self._all(first)) == len(self._all(second)))

    def more_of_which(self) -> Filled:
        first, second = self._shuffled(kind := self._present(), self._either(kind))
        one, other = len(self._all(first)), len(self._all(second))
        return _one({"a": first, "b": second}, "equal" if one == other else first if one > other else second)

    # Relations

    def related(self) -> Filled:
        slots, bearing = self._linked()
        return _yes_no(slots, some(bearing.values()))

    def unrelated(self) -> Filled:
        slots, bearing = self._linked()
        _require(len(bearing) == 1)
        return _yes_no(slots, _negated(some(bearing.values())))

    def none_related(self) -> Filled:
        slots, bearing = self._linked()
        return _yes_no(slots, _negated(some(bearing.values())))

    def all_related(self) -> Filled:
        slots, bearing = self._linked()
        _require(len(bearing) > 1)
        return _yes_no(slots, _negated(some(map(_negated, bearing.values()))))

    def carries(self) -> Filled:
        slots, bearing = self._linked(["on"])
        return _yes_no(slots, some(bearing.values()))

    def carries_no(self) -> Filled:
        slots, bearing = self._linked(["on"])
        _require(len(self._oracle.of_kind(slots["b"])) == 1)
        return _yes_no(slots, _negated(some(bearing.values())))

    def anything_related(self) -> Filled:
        relation, anchor = self._pick(["on", "on", "under", "near", "above"]), self._only()[0]
        return _yes_no(
            {"b": anchor, "rel": relation}, some(self._bearing(relation, anchor, self._oracle.things).values())
        )

    def nothing_on(self) -> Filled:
        anchor = self._only()[0]
        return _yes_no({"b": anchor}, _negated(some(self._bearing("on", anchor, self._oracle.things).values())))

    def related_twice(self) -> Filled:
        slots, bearing = self._linked()
        relation, anchor = self._pick(RELATIONS), self._present(slots["a"], slots["b"])
        also = self._bearing(relation, anchor, bearing)
        verdict = some(_negated(some([_negated(bearing[number]), _negated(also[number])])) for number in bearing)
        return _yes_no(slots | {"rel2": relation, "c": anchor}, verdict)

    def _two_links(self) -> tuple[dict[str, str], Verdict, Verdict]:
        (first, one), (second, other) = self._linked(), self._linked()
        slots = first | {"c": second["a"], "d": second["b"], "rel2": second["rel"]}
        return slots, some(one.values()), some(other.values())

    def related_and(self) -> Filled:
        slots, one, other = self._two_links()
        return _yes_no(slots, _negated(some([_negated(one), _negated(other)])))

    def related_or(self) -> Filled:
        slots, one, other = self._two_links()
        return _yes_no(slots, some([one, other]))

    def which_relation(self) -> Filled:
        kind, number = self._only()
        anchor, other = self._only(kind)
        sides = self._shuffled(
            *self._pick([("left", "right"), ("left", "right"), ("front", "behind"), ("on", "under")])
        )
        verdicts = [self._oracle.related(side, number, other) for side in sides]
        _require(set(verdicts) == {True, False})
        true = sides[verdicts.index(True)]
        slots = {"a": kind, "b": anchor, "side": sides[0], "rel2": sides[1], "rel": sides[0]}
        return Filled(
            slots, frozenset({"front": ["in front"], "under": ["under", "below"]}.get(true, [true])), any_of=True
        )

    def which_support(self) -> Filled:
        slots, bearing = self._linked(["on"])
        rival = self._present(slots["a"], slots["b"])
        _require(some(bearing.values()) and some(self._bearing("on", rival, bearing).values()) is False)
        first, second = self._shuffled(slots["b"], rival)
        return _one({"a": slots["a"], "b": first, "c": second}, slots["b"])

    def which_thing(self) -> Filled:
        slots, bearing = self._linked(["on", "under", "above"])
        _require(some(bearing.values()))
        first, second = self._shuffled(slots["a"], self._absent())
        return _one(slots | {"a": first, "c": second}, slots["a"])

    def _side(self, number: int) -> str:
        place = self._oracle.views[number].x[2]
        _require(abs(place - 0.5) > 0.12)
        return "left" if place < 0.5 else "right"

    def on_side(self) -> Filled:
        (kind, number), side = self._only(), self._pick(["left", "right"])
        return _yes_no({"a": kind, "half": side}, self._side(number) == side)

    def which_side(self) -> Filled:
        kind, number = self._only()
        return _one({"a": kind}, self._side(number))

    # What and where

    def what_related(self) -> Filled:
        relation, (anchor, other) = self._pick([*RELATIONS, "in"]), self._only()
        around = [number for number in self._oracle.things if self._oracle.apart[number, other] < 1.5]
        if relation in ("left", "right", "front", "behind"):  # which nobody says of what is on it
            around = [number for number in around if not self._oracle.related("on", number, other)]
        whole = relation in ("on", "under") and not self._oracle.photographed
        return self._named({"b": anchor, "rel": relation}, self._bearing(relation, anchor, around), whole=whole)

    def list_related(self) -> Filled:
        relation = self._pick(["on", "on", "on", "under", "left", "right", "above"])
        anchor = self._anchor(relation)
        return self._named(
            {"b": anchor, "rel": relation}, self._bearing(relation, anchor, self._oracle.things), whole=True
        )

    def list_roughly(self) -> Filled:
        """Of a photo, the larger things only, so it serves to teach what a list is and not to measure."""
        anchor = self._anchor("on")
        bearing = self._bearing("on", anchor, self._larger_than(0.002))
        return self._named({"b": anchor, "rel": "on"}, {n: v is not False for n, v in bearing.items()}, whole=True)

    def list_all(self) -> Filled:
        return self._named({}, dict.fromkeys(self._larger_than(0.02), True), whole=True)

    def _larger_than(self, area: float) -> list[int]:
        return [n for n in self._oracle.things if not self._oracle.photographed or self._oracle.views[n].area > area]

    def what_else(self) -> Filled:
        slots, _ = self._linked(["on"])
        others = set(self._oracle.things) - set(self._oracle.of_kind(slots["a"]))
        return self._named(slots, self._bearing("on", slots["b"], sorted(others)), whole=not self._oracle.photographed)

    def what_nested(self) -> Filled:
        slots, bearing = self._linked(["left", "right", "near", "under", "behind"])
        meant = [number for number, verdict in bearing.items() if verdict is not False]
        _require(len(meant) == 1 and bearing[meant[0]])
        carried = {n: self._oracle.related("on", n, meant[0]) for n in self._oracle.things}
        _require(any(verdict and self._oracle.is_prominent(n) for n, verdict in carried.items()))
        return self._named(slots, carried, whole=not self._oracle.photographed)

    def what_group(self) -> Filled:
        group = self._pick(GROUPS)
        members = {number: self._oracle.is_prominent(number) or None for number in self._oracle.of_kind(group)}
        return self._named({"a": group}, members, whole=not self._oracle.photographed)

    def what_between(self) -> Filled:
        first, one = self._only()
        second, other = self._only(first)
        between = {
            n: self._oracle.related("left", one, n) and self._oracle.related("left", n, other)
            for n in self._oracle.things
        }
        _require(self._oracle.apart[one, other] < 2)
        close = {
            n: v
            for n, v in between.items()
            if max(self._oracle.apart[n, [one, other]]) < self._oracle.apart[one, other]
        }
        _require(any(verdict and self._oracle.is_prominent(n) for n, verdict in close.items()))
        return self._named(dict(zip("ab", self._shuffled(first, second), strict=True)), close, whole=False)

    def what_supports(self) -> Filled:
        kind, number = self._only()
        supports = {other: self._oracle.related("on", number, other) for other in range(len(self._oracle.names))}
        return self._named({"a": kind}, supports, whole=False)

    def where(self) -> Filled:
        kind, number = self._only()
        place = self._oracle.views[number].x[2]
        places = {"on the left" if place < 0.4 else "on the right" if place > 0.6 else "in the middle"}
        for other, name in enumerate(self._oracle.names):
            spaced = name.replace("_", " ")
            places |= {f"on the {spaced}"} if self._oracle.related("on", number, other) is not False else set()
            places |= (
                {f"next to the {spaced}"} if other != number and self._oracle.apart[number, other] < 0.6 else set()
            )
        return Filled({"a": kind}, frozenset(places), any_of=True)

    # Superlatives and comparisons

    def extreme(self) -> Filled:
        extreme = self._pick([*EXTREMES, "largest", "largest", "nearest", "leftmost"])
        return _one({"est": extreme}, self._oracle.names[self._winner(extreme, self._oracle.things)])

    def extreme_on(self) -> Filled:
        extreme, anchor = self._pick(EXTREMES), self._present()
        bearing = self._bearing("on", anchor, self._oracle.things)
        winner = self._winner(extreme, [number for number, verdict in bearing.items() if verdict is not False])
        _require(bearing[winner])
        return _one({"est": extreme, "b": anchor}, self._oracle.names[winner])

    def is_extreme(self) -> Filled:
        extreme = self._pick(EXTREMES)
        winner = self._oracle.names[self._winner(extreme, self._oracle.things)]
        kind = winner if self._random.random() < 0.5 and winner in self._seen else self._present(winner)
        return _yes_no({"est": extreme, "a": kind}, kind == winner)

    def closest_to(self) -> Filled:
        anchor, other = self._only()
        apart = {number: self._oracle.apart[number, other] for number in self._oracle.things if number != other}
        least = min(apart.values(), default=0)
        close = {
            n: (gap == least and self._oracle.is_prominent(n)) or None for n, gap in apart.items() if gap < least + 0.15
        }
        return self._named({"b": anchor}, close, whole=False)

    def _contest(self) -> tuple[dict[str, str], str]:
        first, one = self._only()
        second, other = self._only(first)
        extreme = self._pick(EXTREMES)
        return {"a": first, "b": second, "er": extreme}, first if self._winner(extreme, [one, other]) == one else second

    def exceeds(self) -> Filled:
        slots, winner = self._contest()
        return _yes_no(slots, winner == slots["a"])

    def which_exceeds(self) -> Filled:
        return _one(*self._contest())

    # Rooms

    def room(self) -> Filled:
        return _one({}, self._oracle.room)

    def is_room(self) -> Filled:
        room = self._oracle.room if self._random.random() < 0.5 else self._pick(self._rooms)
        return _yes_no({"room": room}, room == self._oracle.room)

    def is_not_room(self) -> Filled:
        room = self._oracle.room if self._random.random() < 0.5 else self._pick(self._rooms)
        return _yes_no({"room": room}, room != self._oracle.room)

    def room_with(self) -> Filled:
        room, kind = self._oracle.room if self._random.random() < 0.7 else self._pick(self._rooms), self._either()
        return _yes_no({"room": room, "a": kind}, room == self._oracle.room and self._oracle.exists(kind))

    def room_without(self) -> Filled:
        room, kind = self._oracle.room if self._random.random() < 0.7 else self._pick(self._rooms), self._either()
        return _yes_no({"room": room, "a": kind}, room == self._oracle.room and _negated(self._oracle.exists(kind)))

    def which_room(self) -> Filled:
        first, second = self._shuffled(self._oracle.room, self._pick(self._rooms))
        return _one({"room": first, "room2": second}, self._oracle.room)

    # Colours

    def color(self) -> Filled:
        kind, number = self._only()
        return _one({"a": kind}, self._oracle.colors[number])

    def color_related(self) -> Filled:
        slots, bearing = self._linked()
        colors = {self._oracle.colors[number] for number, verdict in bearing.items() if verdict is not False}
        _require(some(bearing.values()) and len(colors) == 1)
        return _one(slots, colors.pop())

    def color_extreme(self) -> Filled:
        kind, extreme = self._present(), self._pick(EXTREMES)
        return _one({"a": kind, "est": extreme}, self._oracle.colors[self._winner(extreme, self._all(kind))])

    def color_choice(self) -> Filled:
        kind, number = self._only()
        first, second = self._shuffled(self._oracle.colors[number], self._pick(COLORS))
        return _one({"a": kind, "color": first, "color2": second}, self._oracle.colors[number])

    def _tinted(self) -> tuple[dict[str, str], list[bool]]:
        kind = self._present()
        color = self._color_of(numbers := self._all(kind))
        return {"a": kind, "color": color}, [self._oracle.colors[number] == color for number in numbers]

    def color_is(self) -> Filled:
        slots, matches = self._tinted()
        return _yes_no(slots, any(matches))

    def color_is_not(self) -> Filled:
        slots, matches = self._tinted()
        return _yes_no(slots, not all(matches))

    def color_neither(self) -> Filled:
        slots, _ = self._tinted()
        numbers = self._all(slots["a"])
        colors = self._shuffled(slots["color"], self._color_of(numbers))
        return _yes_no(
            slots | {"color": colors[0], "color2": colors[1]},
            any(self._oracle.colors[n] not in colors for n in numbers),
        )

    def color_none(self) -> Filled:
        slots, matches = self._tinted()
        return _yes_no(slots, not any(matches))

    def color_all(self) -> Filled:
        slots, matches = self._tinted()
        _require(len(matches) > 1)
        return _yes_no(slots, all(matches))

    def color_count(self) -> Filled:
        slots, matches = self._tinted()
        return _one(slots, sum(matches))

    def color_count_not(self) -> Filled:
        slots, matches = self._tinted()
        return _one(slots, len(matches) - sum(matches))

    def color_is_related(self) -> Filled:
        slots, bearing = self._linked()
        color = self._color_of(list(bearing))
        return _yes_no(slots | {"color": color}, some(v for n, v in bearing.items() if self._oracle.colors[n] == color))

    def color_what(self) -> Filled:
        color = self._oracle.colors[self._pick(self._oracle.things)]
        matching = {
            n: self._oracle.is_prominent(n) or None for n in self._oracle.things if self._oracle.colors[n] == color
        }
        return self._named({"color": color}, matching, whole=False)


def _require(condition: object) -> None:
    if not condition:
        raise UnclearError


def _negated(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def _one(slots: dict[str, Any], answer: object) -> Filled:
    return Filled(slots, frozenset([str(answer)]))


def _yes_no(slots: dict[str, Any], verdict: Verdict) -> Filled:
    _require(verdict is not None)
    return _one(slots, "yes" if verdict else "no")
