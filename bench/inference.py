"""Queries over all worlds at once, against ProbLog's exact inference and against one world at a time."""

from problog import get_evaluatable
from problog.program import PrologString

from bench.timing import median, random_scene, timed
from qa import query
from qa.answering import setting
from qa.evaluation.tables import table
from qa.logic import engine
from qa.logic.terms import listed, term
from qa.vocabulary import built_in
from worlds.sampling import DEFAULT_WORLDS, possible_worlds
from worlds.scene import Scene

SCENES = 3
REPEATS = 5
# Over a relation that holds of many pairs, such as closeLeftOf, ProbLog does not finish.
GOALS = (
    "class(_T, table), class(X, lamp), on(X, _T)",
    "class(X, bed), on(_P, X), class(_P, pillow)",
    "class(_S, sofa), class(X, pillow), on(X, _S), \\+ color(X, red)",
)
RULES = """
on(A, B) :- box(A, _, _, XA, _, MaxYA, YA, _, _, ZA), box(B, MinX, MaxX, _, MinYB, _, YB, MinZ, MaxZ, _),
    YA < YB, MinYB < MaxYA + 0.1, MinX < XA, XA < MaxX, MinZ < ZA, ZA < MaxZ.
"""


def _program(scene: Scene, goal: str) -> PrologString:
    lines = [RULES, f"answer(X) :- {goal}.", "query(answer(_))."]
    for s in scene.segments:
        for fact, posterior in (("class", s.classes), ("color", s.colors)):
            lines.append(
                "; ".join(f"{p * (1 - 1e-9):.12f}::{fact}({s.id}, {name})" for name, p in posterior.items()) + "."
            )
        lines.append(f"box({s.id}, {', '.join(f'{v:.12f}' for v in (*s.box.x, *s.box.y, *s.box.z))}).")
    program = PrologString("\n".join(lines))
    list(program)  # parsed before the clock starts
    return program


def _exact(program: PrologString, back_end: str) -> dict[str, float]:
    results = get_evaluatable(back_end).create_from(program).evaluate()
    return {str(term.args[0]): p for term, p in results.items() if p > 0}


def _through_pyswip(scene: Scene, goal: str, count: int) -> None:
    """The plain way: Python asserts a world, asks, and asserts the next."""
    from pyswip import Prolog

    worlds = possible_worlds(scene, count)
    rows = [(list(map(term, rivals)), row) for rivals, row in worlds.facts()]
    for world in range(count):
        facts = listed(rivals[row[world]] for rivals, row in rows if row[world] < len(rivals))
        list(Prolog.query(f"worlds:assert_facts({facts}), pictures:({goal})"))


def report() -> str:
    query(random_scene(2, ["a"], 0), "true")
    ratios, errors = [], [0.0]
    for seed in range(SCENES):
        scene = random_scene(40, built_in().classes[:37], seed)
        for goal in GOALS:
            exact = [timed(_exact, _program(scene, goal), back_end) for back_end in ("sdd", "ddnnf")]
            problog, truth = min(exact, key=lambda run: run[0])
            cold = []
            for _ in range(REPEATS):
                setting._unsearched.cache_clear()
                cold.append(timed(query, scene, goal)[0])
            warm = median(timed(query, scene, goal)[0] for _ in range(REPEATS))
            ours = {solution.bindings["X"]: solution.probability for solution in query(scene, goal)}
            errors += [abs(ours.get(name, 0) - truth.get(name, 0)) for name in {*ours, *truth}]
            inside = timed(engine.solve, setting.Setting(scene).worlds, goal, method="one_by_one")[0]
            across = timed(_through_pyswip, scene, goal, DEFAULT_WORLDS)[0]
            ratios.append((problog / warm, problog / median(cold), across / warm, inside / warm))
    titles = (
        ("a query on a loaded scene, against ProbLog", "100×"),
        ("with loading and sampling, against ProbLog", "10×"),
        ("against asserting each world from Python", "500×"),
        ("against asserting each world inside Prolog", ""),
    )
    rows = [
        [title, f"{median(r):,.0f}×", f"{min(r):,.0f}×", goal]
        for (title, goal), r in zip(titles, zip(*ratios, strict=True), strict=True)
    ]
    rows.append(["largest difference from ProbLog's probability", "", f"{max(errors):.3f}", "0.03"])
    return table([f"40 segments, 37 classes, {DEFAULT_WORLDS:,} worlds", "median", "worst", "goal"], rows)
