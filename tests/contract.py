"""The contract between an answer and the query that it shows."""

from collections import Counter

import pytest

from qa import query
from qa.answering.candidates import NOTHING

TOLERANCE = 0.03


def as_text(value):
    return (
        (", ".join(map(as_text, value)) or NOTHING)
        if isinstance(value, list)
        else str(value).replace("(", " in ").removesuffix(")").replace("'", "")
    )


def assert_faithful(source, answer, **settings):
    """Each reading adds its own probability times that of its goal's solutions, or less where it picks among them."""
    expected, picks = Counter(), False
    for reading, chance in answer.reasoning.readings:
        solutions = query(source, reading.goal.query, **settings)
        picks |= bool(reading.goal.referent) or sum(solution.probability for solution in solutions) > 1 + 1e-6
        for solution in solutions:
            expected[as_text(solution.bindings["Answer"])] += chance * solution.probability
    assert answer.query == next((reading.goal.query for reading, _ in answer.reasoning.readings), None)
    for value in {*expected, *answer.distribution}:
        if picks:
            assert answer.distribution.get(value, 0) <= expected[value] + 1e-4, value
        else:
            assert answer.distribution.get(value, 0) == pytest.approx(expected[value], abs=TOLERANCE), value
