"""What each `mwqa` command does and prints."""

import io
import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from qa import api
from qa.answering.answer import check_question
from qa.answering.model import open_model
from qa.collection import checklist
from qa.collection.indexing import index
from qa.collection.scanning import Settings
from qa.display import answer_text, solution_text, vocabulary_text
from worlds.errors import InputError, MultiworldError
from worlds.scene import Scene
from worlds.sources import perceive
from worlds.storage import replacing

EXTRAS = {
    "distributed": "cluster",
    "torch": "train",
    "nltk": "eval",
    "matplotlib": "eval",
    "h5py": "eval",
    "requests": "eval",
}


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # file names and terminals come in any encoding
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
    if bool(options.questions) == bool(options.question) or (options.output and not options.questions):
        raise InputError("Give either questions, or --questions FILE with an optional --output.")
    if options.questions:
        _checklist(options)
        return
    questions = options.question
    if len(questions) > 1 and not any(" " in question or question.endswith("?") for question in questions[:-1]):
        questions = [" ".join(questions)]  # one question, typed without quotes
    for question in questions:
        check_question(question)
    passed = _named(options, "depth", "intrinsics", "options", "worlds", "seed", "model", "scheduler")
    for question in questions:
        answer = api.ask(options.source, question, **passed)
        print(
            json.dumps({"question": question} | answer.to_dict())
            if options.json
            else f"{question}\n{answer_text(answer)}"
        )


def _named(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def _checklist(options: Namespace) -> None:
    if options.depth or options.intrinsics or options.options:
        raise InputError("--questions does not go with --depth, --intrinsics or --options.")
    collection = options.source if Path(options.source).is_dir() else [options.source]
    settings = Settings(options.worlds, options.seed, scheduler=options.scheduler)
    rows = checklist.checklist(
        collection, checklist.read_questions(options.questions), open_model(options.model), settings
    )
    as_json = options.json or (options.output or "").lower().endswith((".jsonl", ".ndjson", ".json"))
    write = checklist.write_json_lines if as_json else checklist.write_csv
    if not options.output:
        write(rows, sys.stdout)
        return
    _refuse_to_overwrite(options.output, options.questions, options.source)
    with (
        replacing(options.output) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        write(rows, file)


def _index(options: Namespace) -> None:
    report = index(options.source, scheduler=options.scheduler)
    for problem in report.skipped.values():
        print(f"Skipped: {problem}", file=sys.stderr)
    print(report)


def _search(options: Namespace) -> None:
    passed = _named(options, "rules", "worlds", "seed", "model", "time_limit", "scheduler")
    hits = api.search(options.source, options.question, **passed)
    for hit in hits[: options.top]:
        print(json.dumps(vars(hit)) if options.json else f"{hit.probability:.3f}  {hit.image}")
    print(f"Query: {hits[0].query}" if hits else "No photo matches.", file=sys.stderr)


def _import(options: Namespace) -> None:
    from worlds.importing import scene_from_file

    size, setting = options.size and tuple(options.size), _named(options, "image", "depth", "intrinsics")
    scene = scene_from_file(options.source, options.classes, options.image_id, size, **setting)
    _write_scene(scene, options.output, options.source, options.depth, options.classes, options.image)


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
    _write_scene(_scene(options), options.output, options.source, options.depth)


def _write_scene(scene: Scene, output: str | None, *inputs: str | None) -> None:
    if output is None:
        print(json.dumps(scene.to_dict()))
        return
    _refuse_to_overwrite(output, *inputs)
    scene.save(output)
    print(f"Wrote {len(scene.segments)} segments to {output}.", file=sys.stderr)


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

    evaluate(Path(options.output), options.scheduler)


def _data(_: Namespace) -> None:
    from qa.datasets.build import fill_data_folder

    fill_data_folder()


COMMANDS = {
    "ask": _ask,
    "query": _query,
    "perceive": _perceive,
    "repl": _repl,
    "index": _index,
    "search": _search,
    "import": _import,
    "vocabulary": _vocabulary,
    "train": _train,
    "eval": _eval,
    "data": _data,
}
