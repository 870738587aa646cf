"""What each `mwqa` command does and prints."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from qa import api
from qa.answering.answer import check_question
from qa.display import answer_text, solution_text, vocabulary_text
from worlds.errors import InputError, MultiworldError
from worlds.scene import Scene
from worlds.sources import perceive

EXTRAS = {"torch": "train", "nltk": "eval", "matplotlib": "eval", "h5py": "eval", "requests": "eval"}


def run(options: Namespace) -> int:
    try:
        return COMMANDS[options.command](options) or 0
    except MultiworldError as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        problem = f"This needs {error.name}: run `pip install '.[{EXTRAS[error.name]}]'` in the project's folder."
    print(f"mwqa: {problem}", file=sys.stderr)
    return 1


def _scene(options: Namespace) -> Scene:
    return perceive(options.source, depth=options.depth, intrinsics=options.intrinsics)


def _ask(options: Namespace) -> None:
    questions = options.question
    if len(questions) > 1 and not any(" " in question or question.endswith("?") for question in questions[:-1]):
        questions = [" ".join(questions)]  # one question, typed without quotes
    for question in questions:
        check_question(question)
    scene = _scene(options)
    for question in questions:
        answer = api.ask(
            scene, question, options=options.options, worlds=options.worlds, seed=options.seed, model=options.model
        )
        print(
            json.dumps({"question": question} | answer.to_dict())
            if options.json
            else f"{question}\n{answer_text(answer)}"
        )


def _query(options: Namespace) -> None:
    solutions = api.query(
        _scene(options), options.goal, rules=options.rules, worlds=options.worlds, seed=options.seed,
        time_limit=options.time_limit,
    )  # fmt: skip
    for solution in solutions:
        print(json.dumps(vars(solution)) if options.json else solution_text(solution))
    if not solutions and not options.json:
        print("0.000  false")


def _perceive(options: Namespace) -> None:
    scene = _scene(options)
    if options.output is None:
        print(json.dumps(scene.to_dict()))
        return
    _refuse_to_overwrite(options.output, options.source, options.depth)
    scene.save(options.output)
    print(f"Wrote {len(scene.segments)} segments to {options.output}.", file=sys.stderr)


def _refuse_to_overwrite(output: str, *inputs: str | None) -> None:
    if any(given and Path(given).resolve() == Path(output).resolve() for given in inputs):
        raise InputError(f"The output {output} would overwrite an input.")


def _repl(options: Namespace) -> int:
    from qa.repl import run_repl

    return run_repl(_scene(options), options.rules, options.time_limit, options.worlds, options.seed, options.model)


def _vocabulary(options: Namespace) -> None:
    print(vocabulary_text(perceive(options.source) if options.source else None))


def _train(options: Namespace) -> None:
    from qa.training.custom import train

    _refuse_to_overwrite(options.output, options.pairs)
    train(options.pairs, options.output, images=options.images, start=options.start, epochs=options.epochs)
    print(f"Wrote {options.output}. Use it with `mwqa ask --model {options.output}`.")


def _eval(options: Namespace) -> None:
    from qa.evaluation.report import evaluate

    evaluate(Path(options.output))


def _data(_: Namespace) -> None:
    from qa.datasets.build import fill_data_folder

    fill_data_folder()


COMMANDS = {
    "ask": _ask, "query": _query, "perceive": _perceive, "repl": _repl, "vocabulary": _vocabulary, "train": _train,
    "eval": _eval, "data": _data,
}  # fmt: skip
