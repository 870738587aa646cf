"""The one world, and the objects in it, that stand behind an answer."""

import numpy as np

from qa.answering.answer import Witness
from qa.answering.candidates import Denotation, items_of, likeliest_sets
from qa.language.readings import ANSWER, WITNESS
from qa.logic import engine
from qa.logic.engine import Program
from qa.logic.terms import listed, term


def witnessed(found: Denotation, number: int, program: Program) -> tuple[Witness, list[str]]:
    """Among the worlds that give a candidate, the likeliest set of objects, and the likeliest world that has it."""
    goal, candidate, holds = found.reading.goal, found.candidates[number], found.holds[number]
    claims = [
        f"{goal.members if candidate.offer and goal.members else goal.query}, {ANSWER} = ({term(v)})"
        for v in candidate.values
    ]
    items = [item for value in candidate.values for item in items_of(value)]
    if candidate.referent:
        objects = [candidate.referent]
        claims = [f"{claim}, {goal.referent} = ({term(candidate.referent)})" for claim in claims]
    else:
        behind = f"({goal.witnesses}), memberchk({ANSWER}, {listed(map(term, items))})"
        solutions = (
            engine.outcomes(found.run.worlds, [WITNESS], behind, program).solutions if goal.witnesses != "fail" else {}
        )
        sets = likeliest_sets({name: worlds for (name,), worlds in solutions.items()}, found.weights * holds, 1)
        ((names, worlds),) = sets.items()
        objects, holds = [name for name in names if isinstance(name, str)], holds & worlds
    world = np.where(holds, found.run.worlds.log_likelihoods, -np.inf).argmax()
    return Witness(int(world), tuple(claims) or (goal.query,)), objects
