"""The public functions."""

from collections.abc import Sequence

from qa.answering.answer import Answer, answer_question, check_question, reader_for
from qa.answering.model import Model, open_model
from qa.logic import engine
from qa.logic.engine import TIME_LIMIT, Solution
from worlds.errors import InputError
from worlds.photos import Depth
from worlds.sampling import DEFAULT_WORLDS, recent_worlds
from worlds.sources import Intrinsics, Source, perceive
from worlds.storage import StrPath


def ask(
    image: Source,
    question: str,
    *,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    options: Sequence[str] | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    model: StrPath | Model | None = None,
) -> Answer:
    """Answer an English question about a photo (a path, PIL image or array), a scene or a scene file.

    With `options`, the distribution is over them. `worlds=1` uses the single best world. `model` is "default",
    "paper", or a file that `mwqa train` wrote.
    """
    check_question(question)
    if options is not None and (isinstance(options, str) or not len(options)):
        raise InputError("The options must be a list of at least one answer.")
    opened = open_model(model)
    scene = perceive(image, depth=depth, intrinsics=intrinsics)
    choices = None if options is None else list(map(str, options))
    return answer_question(question, *reader_for(scene, worlds, seed, opened.paper), opened, choices)


def query(
    scene: Source,
    goal: str,
    *,
    rules: StrPath | None = None,
    depth: Depth | None = None,
    intrinsics: Intrinsics | None = None,
    worlds: int = DEFAULT_WORLDS,
    seed: int = 0,
    time_limit: float = TIME_LIMIT,
) -> list[Solution]:
    """The solutions of a Prolog goal with their probabilities, likeliest first.

    Variables that begin with an underscore are summed out. `rules` is a Prolog file of further predicates.
    """
    sample = recent_worlds(perceive(scene, depth=depth, intrinsics=intrinsics), worlds, seed)
    return engine.solve(sample, goal, rules=rules, time_limit=time_limit)
