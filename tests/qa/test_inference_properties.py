"""Random goals on random scenes: all worlds at once, one by one, and a brute force in Python must agree."""

import math
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa.logic.engine import solve
from tests.helpers import scene, segment
from worlds.sampling import possible_worlds

CLASSES, COLORS = ("chair", "table", "lamp"), ("red", "blue")


def table_1(a, b):
    def before(a, b, axis):
        return getattr(a, axis)[2] < getattr(b, axis)[2]

    def close(a, b, axis):
        return before(a, b, axis) and getattr(b, axis)[0] < getattr(a, axis)[1] + 0.1

    holds = {"on": close(a, b, "y") and b.x[0] < a.x[2] < b.x[1] and b.z[0] < a.z[2] < b.z[1]}
    for axis, names in {"x": ("leftOf", "rightOf"), "y": ("above", "below"), "z": ("inFrontOf", "behind")}.items():
        for name, pair in zip(names, ((a, b), (b, a)), strict=True):
            holds[name], holds[f"close{name[0].upper()}{name[1:]}"] = before(*pair, axis), close(*pair, axis)
    return holds | {"close": any(close(*pair, axis) for axis in "xyz" for pair in ((a, b), (b, a)))}


RELATIONS = sorted(table_1(*[scene(segment("s", "a")).segments[0].box] * 2))


def posteriors(names):
    shares = st.lists(st.sampled_from([0.2, 0.3, 0.5]), min_size=1, max_size=2)
    return st.builds(lambda order, given: dict(zip(order, given, strict=False)), st.permutations(names), shares)


spans = st.builds(lambda low, length: (low / 4, (low + length) / 4), st.integers(0, 6), st.integers(1, 5))


def scenes(fewest, most):
    parts = st.tuples(posteriors(CLASSES), st.sampled_from(["red", {"red": 0.4, "blue": 0.6}]), spans, spans, spans)
    found = st.lists(parts, min_size=fewest, max_size=most)
    return found.map(lambda each: scene(*(segment(f"s{n}", *part) for n, part in enumerate(each))))


conditions = st.recursive(
    st.tuples(st.just("class"), st.sampled_from(CLASSES)) | st.tuples(st.just("color"), st.sampled_from(COLORS)),
    lambda inner: st.one_of(
        st.tuples(st.just("not"), inner),
        st.tuples(st.sampled_from(["and", "or"]), inner, inner),
        st.tuples(st.sampled_from(["some", "all", "two"]), st.sampled_from(RELATIONS), inner),
        st.tuples(st.sampled_from(["most", "least"]), inner),
    ),
    max_leaves=4,
)


def goal(condition, x="X", path="_V"):
    """Prolog for a condition on the bound variable `x`."""
    y = f"{path}y"
    match condition:
        case ("class" | "color" as fact, value):
            return f"{fact}({x}, {value})"
        case ("not", inner):
            return f"\\+ ({goal(inner, x, path + 'n')})"
        case ("and" | "or" as joint, left, right):
            return f"({goal(left, x, path + 'l')} {',' if joint == 'and' else ';'} {goal(right, x, path + 'r')})"
        case ("some", relation, inner):
            if inner[0] in ("class", "color"):  # an order that lifting improves on
                return f"{goal(inner, y, y)}, {relation}({x}, {y})"
            return f"{relation}({x}, {y}), {goal(inner, y, y)}"
        case ("all", relation, inner):
            return f"forall({relation}({x}, {y}), ({goal(inner, y, y)}))"
        case ("two", relation, inner):
            return f"count({y}, ({relation}({x}, {y}), {goal(inner, y, y)}), {path}c), {path}c >= 2"
        case (direction, inner):
            return f"{direction}({path}d, (segment({y}), {goal(inner, y, y)}, depth({y}, {path}d))), {y} == {x}"


def holds(condition, x, world):
    """`world` maps each id to its class, colour and box."""
    match condition:
        case ("class" | "color" as fact, value):
            return world[x][fact == "color"] == value
        case ("not", inner):
            return not holds(inner, x, world)
        case ("and" | "or" as joint, *parts):
            return (all if joint == "and" else any)(holds(part, x, world) for part in parts)
        case (quantifier, relation, inner):
            found = [holds(inner, y, world) for y in world if table_1(world[x][2], world[y][2])[relation]]
            return {"some": any(found), "all": all(found), "two": sum(found) >= 2}[quantifier]
        case (direction, inner):
            depths = {y: world[y][2].z[2] for y in world if holds(inner, y, world)}
            return x in depths and depths[x] == (max if direction == "most" else min)(depths.values())


def brute_force(room, condition):
    choices = [
        [
            ((name, color, s.box), p * q)
            for name, p in (s.classes | {None: 1 - sum(s.classes.values())}).items()
            for color, q in s.colors.items()
            if p > 1e-9
        ]
        for s in room.segments
    ]
    members, counts = Counter(), Counter()
    for picked in product(*choices):
        world = {s.id: state for s, (state, _) in zip(room.segments, picked, strict=True)}
        weight, found = math.prod(p for _, p in picked), [x for x in world if holds(condition, x, world)]
        members.update(dict.fromkeys(found, weight))
        counts[len(found)] += weight
    return dict(members), dict(counts)


def probabilities(worlds, text, variable, **options):
    return {solution.bindings[variable]: solution.probability for solution in solve(worlds, text, **options)}


@given(scenes(1, 3), conditions)
def test_both_methods_agree_with_brute_force(room, condition):
    worlds, (members, counts) = possible_worlds(room), brute_force(room, condition)
    for method in ("at_once", "one_by_one"):
        assert probabilities(worlds, f"segment(X), {goal(condition)}", "X", method=method) == pytest.approx(members)
        counting = f"count(_X, (segment(_X), {goal(condition, '_X')}), N)"
        assert probabilities(worlds, counting, "N", method=method) == pytest.approx(counts)


@given(
    scenes(5, 8),
    conditions,
    st.sampled_from(["class(X, V)", "whereabouts(X, V)", "distinct_values(_C, is_a(X, _C), V)"]),
)
def test_both_methods_agree_on_sampled_worlds(room, condition, ending):
    worlds, text = possible_worlds(room, 70), f"segment(X), {goal(condition)}, {ending}"
    assert solve(worlds, text) == solve(worlds, text, method="one_by_one")
