"""Queries over all worlds at once, against ProbLog's exact inference and against one world at a time."""

from collections import defaultdict
from random import Random
from typing import Any

from problog import get_evaluatable
from problog.engine import DefaultEngine
from problog.logic import Term
from problog.program import PrologString

from bench.timing import cpu_timed, median, random_scene
from qa import query
from qa.answering.setting import Setting
from qa.evaluation.tables import table
from qa.logic import engine
from qa.logic.terms import listed, term
from qa.vocabulary import built_in
from worlds.sampling import DEFAULT_WORLDS, possible_worlds
from worlds.scene import Scene

SCENES = 9
SLOW_SCENES = 3  # of those, for the rows that go world by world
BACK_ENDS = ("sdd", "fsdd", "ddnnf")
# Each goal joins these, the classes first for us and the geometry first for ProbLog, which is its fastest order.
# Over a relation that holds of many pairs, such as closeLeftOf, ProbLog does not finish.
SHAPES = (
    ("class(_A, {}), class(X, {})", "on(X, _A)", "true"),
    ("class(X, {}), class(_A, {})", "on(_A, X)", "true"),
    ("class(_A, {}), class(X, {})", "on(X, _A)", "\\+ color(X, red)"),
)
ROWS = {
    "loaded": ("a new goal on a loaded scene, against ProbLog", "100×"),
    "new": ("on a new scene, with sampling and loading, against ProbLog", "10×"),
    "python": ("against asserting each world from Python", "500×"),
    "prolog": ("against asserting each world inside Prolog", ""),
}


def _parsed(scene: Scene) -> PrologString:
    """The posteriors, and the geometry already worked out."""
    lines = ["on({A}, {B}).".format(**pair.bindings) for pair in query(scene, "on(A, B)")]
    for s in scene.segments:
        for fact, posterior in (("class", s.classes), ("color", s.colors)):
            lines.append(
                "; ".join(f"{p * (1 - 1e-9):.12f}::{fact}({s.id}, {name})" for name, p in posterior.items()) + "."
            )
    program = PrologString("\n".join(lines))
    list(program)
    return program


def _exact(database: Any, rule: Any, back_end: str) -> dict[str, float]:
    extended = database.extend()
    extended += rule
    results = get_evaluatable(back_end).create_from(extended, queries=[Term("answer", None)]).evaluate()
    return {str(answer.args[0]): p for answer, p in results.items() if p > 0}


def _through_pyswip(scene: Scene, goal: str) -> None:
    """The plain way: Python asserts a world, asks, and asserts the next."""
    from pyswip import Prolog

    rows = [(list(map(term, rivals)), row) for rivals, row in possible_worlds(scene).facts()]
    for world in range(DEFAULT_WORLDS):
        facts = listed(rivals[row[world]] for rivals, row in rows if row[world] < len(rivals))
        list(Prolog.query(f"worlds:assert_facts({facts}), pictures:({goal})"))


def report() -> str:
    classes = built_in().classes[:37]
    for seed in (SCENES, SCENES + 1):  # a process that has started, and has seen other scenes
        query(random_scene(40, classes, seed), "class(X, _), on(X, _), \\+ color(X, _)")
    ratios, errors = defaultdict[str, list[float]](list), [0.0]
    for seed in range(SCENES):
        scene, names = random_scene(40, classes, seed), iter(Random(seed).sample(classes, len(classes)))
        shapes = [SHAPES[(seed + turn) % len(SHAPES)] for turn in range(1 + len(SHAPES))]
        parts = [(facts.format(next(names), next(names)), *rest) for facts, *rest in shapes]  # no class comes twice
        goals = [", ".join(each).removesuffix(", true") for each in parts]
        ours = [cpu_timed(query, scene, goals[0])]
        query(scene, "segment(_A), (on(_A, _) ; on(_, _A))")  # a loaded scene has its geometry, as ProbLog does
        ours += [cpu_timed(query, scene, goal) for goal in goals[1:]]
        preparing, database = cpu_timed(DefaultEngine().prepare, _parsed(scene))
        for turn, ((facts, geometry, rest), (seconds, solutions)) in enumerate(zip(parts, ours, strict=True)):
            (rule,) = PrologString(f"answer(X) :- {geometry}, {facts}, {rest}.")
            solving, truth = min((cpu_timed(_exact, database, rule, each) for each in BACK_ENDS), key=lambda r: r[0])
            ratios["loaded" if turn else "new"].append((solving if turn else preparing + solving) / seconds)
            found = {solution.bindings["X"]: solution.probability for solution in solutions}
            errors += [abs(found.get(name, 0) - truth.get(name, 0)) for name in {*found, *truth}]
        if seed < SLOW_SCENES:
            inside = cpu_timed(
                engine.solve, Setting(scene).worlds, goals[-1], engine.Program(time_limit=600), "one_by_one"
            )
            ratios["prolog"].append(inside[0] / ours[-1][0])
            ratios["python"].append(cpu_timed(_through_pyswip, scene, goals[-1])[0] / ours[-1][0])
    rows = [[title, f"{median(ratios[k]):,.0f}×", f"{min(ratios[k]):,.0f}×", goal] for k, (title, goal) in ROWS.items()]
    rows.append(["largest difference from ProbLog's probability", "", f"{max(errors):.3f}", "0.03"])
    return table([f"40 segments, 37 classes, {DEFAULT_WORLDS:,} worlds", "median", "worst", "goal"], rows)
