"""What each `mwqa` command does and prints."""

import io
import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from qa import api
from qa.answering.limits import check_question
from qa.answering.setting import Setting
from qa.collection import checklist
from qa.collection.indexing import index
from qa.display import answer_text, solutions_text, vocabulary_text
from qa.logic import terms
from qa.logic.engine import ESTIMATED
from worlds.depth import DepthMap
from worlds.errors import InputError, MultiworldError
from worlds.facts import Facts
from worlds.foodweb import FoodWeb
from worlds.readers.sources import KINDS, perceive
from worlds.records import Situation
from worlds.scene import Scene
from worlds.storage import replacing

SHARED = ("domain", "rules", "worlds", "seed", "model", "time_limit")  # by `ask`, `query` and `search`
EXTRAS = {
    "distributed": "cluster",
    "torch": "train",
    "fastapi": "serve",
    "uvicorn": "serve",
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
        problem = f"This needs {error.name}: pip install 'multiworld-qa[{EXTRAS[error.name]}]'."
    print(f"mwqa: {problem}", file=sys.stderr)
    return 1


def _setting(options: Namespace) -> Setting:
    names = ("depth", "intrinsics", "given", *SHARED)
    return api.setting_of(options.source, **_named(options, *(name for name in names if name in options)))


def _ask(options: Namespace) -> None:
    if bool(options.questions) == bool(options.question) or (
        (options.output or options.by == "folder") and not options.questions
    ):
        raise InputError("Give either questions, or --questions FILE with an optional --output and --by.")
    if options.questions:
        _checklist(options)
        return
    questions = options.question
    if len(questions) > 1 and not any(" " in question or question.endswith("?") for question in questions[:-1]):
        questions = [" ".join(questions)]  # one question, typed without quotes
    for question in questions:
        check_question(question)
    passed = _named(options, "depth", "intrinsics", "options", "given", "scheduler", *SHARED)
    for number, question in enumerate(questions, start=1):
        answer = api.ask(options.source, question, **passed)
        if options.json:
            explained = {"explanation": answer.explain()} if options.explain else {}
            print(json.dumps({"question": question} | answer.to_dict() | explained))
        else:
            print(f"{question}\n{answer.explain() if options.explain else answer_text(answer)}")
        if options.picture:
            path = Path(options.picture)
            path = path.with_name(f"{path.stem}-{number}{path.suffix}") if len(questions) > 1 else path
            _refuse_to_draw_over(path, options, answer.reasoning.setting.situation if answer.reasoning else None)
            answer.save_picture(path)


def _refuse_to_draw_over(picture: Path, options: Namespace, situation: Situation | None) -> None:
    _refuse_to_overwrite(str(picture), options.source, options.depth, situation.picture_file if situation else None)


def _worlds(options: Namespace) -> None:
    from qa.explaining.pictures import MOST_WORLDS, links_in, sampled_facts, worlds_picture
    from worlds.drawing.canvas import save_picture

    if not 1 <= options.count <= MOST_WORLDS:
        raise InputError(f"--count must be from 1 to {MOST_WORLDS}, not {options.count}.")
    setting = _setting(options)
    if options.picture:
        _refuse_to_draw_over(Path(options.picture), options, setting.situation)
        save_picture(worlds_picture(setting, options.count), options.picture)
        return
    if isinstance(setting.situation, Facts) and not setting.settles:
        raise InputError("This domain makes its choices goal by goal. Give it a world/0 that makes them all.")
    for number, facts in enumerate(sampled_facts(setting, range(options.count)), start=1):
        if isinstance(setting.situation, FoodWeb):
            facts = [("eats", *link) for link in links_in(setting.situation, facts)]
        print(f"% World {number}", *(f"{terms.term(each)}." for each in facts), sep="\n")


def _serve(options: Namespace) -> None:
    from qa.web.server import serve

    serve(options.folder, options.host, options.port, options.allow_host, options.model)


def _named(options: Namespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in names}
    if "depth" in values and options.depth_unit is not None:
        if not options.depth:
            raise InputError("--depth-unit goes with --depth.")
        values["depth"] = DepthMap(options.depth, options.depth_unit)
    return values


def _checklist(options: Namespace) -> None:
    if options.depth or options.intrinsics or options.options or options.given or options.explain or options.picture:
        raise InputError(
            "--questions does not go with --depth, --intrinsics, --options, --given, --explain or --picture."
        )
    collection = options.source if Path(options.source).is_dir() else [options.source]
    setting = api.setting_of(api.ANY_SCENE, **_named(options, *SHARED))
    questions = checklist.read_questions(options.questions)
    if options.by == "folder":
        rows = checklist.place_checklist(options.source, questions, setting, options.scheduler)
    else:
        rows = checklist.checklist(collection, questions, setting, options.scheduler)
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
    hits = api.search(options.source, options.question, **_named(options, "by", "scheduler", *SHARED))
    for hit in hits[: options.top]:
        print(json.dumps(vars(hit)) if options.json else f"{hit.probability:.3f}  {hit.image}")
    print(f"Query: {hits[0].query}" if hits else "Nothing matches.", file=sys.stderr)


def _import(options: Namespace) -> None:
    from worlds.readers.importing import scene_from_file

    size, setting = options.size and tuple(options.size), _named(options, "image", "depth", "intrinsics")
    scene = scene_from_file(options.source, options.classes, options.image_id, size, **setting)
    _write_scene(scene, options.output, options.source, options.depth, options.classes, options.image)


def _query(options: Namespace) -> None:
    solutions = api.query(options.source, options.goal, **_named(options, "depth", "intrinsics", "given", *SHARED))
    sys.set_int_max_str_digits(0)  # json refuses long integers
    if options.json and solutions.estimated and not solutions:
        print(ESTIMATED, file=sys.stderr)
    for line in [json.dumps(vars(solution)) for solution in solutions] if options.json else [solutions_text(solutions)]:
        print(line)


def _perceive(options: Namespace) -> None:
    given, options.given = options.given, None
    situation = _setting(options).situation
    for name, *box in options.add:
        if not isinstance(situation, Scene):
            raise InputError(f"Objects are added to a scene, and this is a {situation.noun}.")
        situation = situation.added(name, box=box)
    _write_scene(api.correct(situation, given, domain=options.domain), options.output, options.source, options.depth)


def _write_scene(scene: Situation, output: str | None, *inputs: str | None) -> None:
    if output is None:
        print(json.dumps(scene.to_dict()))
        return
    _refuse_to_overwrite(output, *inputs)
    scene.save(output)
    parts = next(f"{len(getattr(scene, name))} {name}" for name in KINDS if hasattr(scene, name))
    print(f"Wrote {parts} to {output}.", file=sys.stderr)


def _refuse_to_overwrite(output: str, *inputs: str | Path | None) -> None:
    if any(given and Path(given).resolve() == Path(output).resolve() for given in inputs):
        raise InputError(f"The output {output} would overwrite an input.")


def _repl(options: Namespace) -> int:
    from qa.repl import run_repl

    return run_repl(_setting(options))


def _vocabulary(options: Namespace) -> None:
    print(vocabulary_text(perceive(options.source, domain="rooms") if options.source else None))


def _train(options: Namespace) -> None:
    from qa.training.custom import train

    _refuse_to_overwrite(options.output, options.pairs)
    train(
        options.pairs,
        options.output,
        images=options.images,
        start=options.start,
        epochs=options.epochs,
        domain=options.domain,
    )
    print(f"Wrote {options.output}. Use it with `mwqa ask --model {options.output}`.")


def _eval(options: Namespace) -> None:
    if options.pairs:
        from qa.evaluation.predictions import predictions_for, summary

        passed = _named(options, "images", "scheduler", *SHARED)
        print(summary(predictions_for(Path(options.pairs), **passed)))
    elif options.images or options.domain or options.model or options.rules:
        raise InputError("--images, --domain, --model and --rules go with a file of pairs.")
    else:
        from qa.experiments.tables.report import evaluate

        evaluate(Path(options.output), options.scheduler, options.only)


def _data(_: Namespace) -> None:
    from qa.experiments.datasets.build import fill_data_folder

    fill_data_folder()


COMMANDS = {
    "ask": _ask,
    "query": _query,
    "perceive": _perceive,
    "worlds": _worlds,
    "serve": _serve,
    "repl": _repl,
    "index": _index,
    "search": _search,
    "import": _import,
    "vocabulary": _vocabulary,
    "train": _train,
    "eval": _eval,
    "data": _data,
}
