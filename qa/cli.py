"""The `mwqa` command line. Nothing heavy is imported until the arguments are known."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence


def _photo_options(command: ArgumentParser, name: str = "PHOTO_SCENE_OR_WEB") -> None:
    command.add_argument("source", metavar=name)
    command.add_argument("--depth", metavar="FILE", help="a 16-bit PNG in millimetres, or a .npy array in metres")
    command.add_argument("--depth-unit", type=float, metavar="METRES", help="one step of --depth, such as 0.0001")
    command.add_argument(
        "--intrinsics", nargs=4, type=float, metavar=("FX", "FY", "CX", "CY"), help="in the photo's pixels"
    )


def _world_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--worlds", type=int, default=4096, metavar="N", help="1 is the best world (default: %(default)s)"
    )
    command.add_argument("--seed", type=int, default=0, metavar="N")


def _domain_option(command: ArgumentParser) -> None:
    command.add_argument("--domain", help="rooms, foodwebs, or the folder of your own (default: as the input is)")


def _given_option(command: ArgumentParser) -> None:
    command.add_argument(
        "--given", action="append", metavar="EVIDENCE", help="a Prolog goal or English statement; may be repeated"
    )


def _model_option(command: ArgumentParser) -> None:
    command.add_argument("--model", help="default, paper, or a file from `mwqa train`")


def _rules_options(command: ArgumentParser) -> None:
    command.add_argument("--rules", metavar="FILE", help="a Prolog file of your own predicates")
    command.add_argument("--time-limit", type=float, default=10.0, metavar="SECONDS", help="(default: %(default)s)")


def _json_option(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object a line")


def _scheduler_option(command: ArgumentParser) -> None:
    command.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster, not on local processes")


def _by_option(command: ArgumentParser) -> None:
    command.add_argument(
        "--by", choices=("photo", "folder"), default="photo", help="folder: each subfolder is one place"
    )


def _pairs_options(command: ArgumentParser, count: str | None = None) -> None:
    formats = "CSV or JSON Lines with image, question and answer, or DAQUAR text"
    command.add_argument("pairs", nargs=count, metavar="PAIRS", help=formats)
    command.add_argument("--images", metavar="FOLDER", help="where the photos or scenes are (default: beside PAIRS)")


_ANSWERING = (_domain_option, _rules_options, _world_options, _model_option)


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="mwqa", description="Ask questions about photos and food webs, in English or in Prolog.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    ask = command("ask", "answer English questions about a photo, a food web, or a folder of photos")
    _photo_options(ask, "PHOTO_SCENE_WEB_OR_FOLDER")
    ask.add_argument("--questions", metavar="FILE", help="put each line to each photo, and write CSV or JSON Lines")
    ask.add_argument("-o", "--output", metavar="FILE", help="where --questions writes: .csv or .jsonl")
    ask.add_argument("question", nargs="*", metavar="QUESTION", help="each in quotes")
    ask.add_argument("--options", nargs="+", metavar="ANSWER", help="multiple choice")
    ask.add_argument("--explain", action="store_true", help="give the reading, a proof, and the main doubt")
    ask.add_argument("--picture", metavar="FILE", help="draw the objects behind the answer; several are numbered")
    for add in (_given_option, _by_option, *_ANSWERING, _json_option, _scheduler_option):
        add(ask)

    query = command("query", "give the probability of each solution of a Prolog goal")
    _photo_options(query, "PHOTO_SCENE_WEB_OR_FOLDER")
    query.add_argument("goal", metavar="GOAL")
    for add in (_given_option, *_ANSWERING, _json_option):
        add(query)

    perceive = command("perceive", "turn a photo into a scene file or a diagram into a food web, or correct one")
    _photo_options(perceive)
    _given_option(perceive)
    box = ("CLASS", "LEFT", "TOP", "RIGHT", "BOTTOM")
    perceive.add_argument(
        "--add", action="append", default=[], nargs=5, metavar=box, help="a missed object, in fractions"
    )
    _domain_option(perceive)
    perceive.add_argument("-o", "--output", metavar="FILE", help="where to write it (default: standard output)")

    worlds = command("worlds", "show several sampled worlds side by side")
    _photo_options(worlds)
    worlds.add_argument("--count", type=int, default=4, metavar="N", help="(default: %(default)s)")
    worlds.add_argument("--picture", metavar="FILE", help="draw them (default: print their facts)")
    for add in (_given_option, _domain_option, _world_options):
        add(worlds)

    serve = command("serve", "serve the web page and its JSON API")
    serve.add_argument("folder", nargs="?", metavar="FOLDER", help="photos to index and search")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: %(default)s)")
    serve.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="another name of this server")
    _model_option(serve)

    repl = command("repl", "open the Prolog top level on one sampled world")
    _photo_options(repl)
    for add in (_given_option, *_ANSWERING):
        add(repl)

    index = command("index", "perceive every photo of a folder, once")
    index.add_argument("source", metavar="FOLDER")
    _scheduler_option(index)

    search = command("search", "rank the photos, webs or facts of a folder by a description or a Prolog goal")
    search.add_argument("source", metavar="FOLDER")
    search.add_argument("question", metavar="QUESTION")
    search.add_argument("--top", type=int, metavar="N", help="print only the best N")
    for add in (_by_option, *_ANSWERING, _json_option, _scheduler_option):
        add(search)

    convert = command("import", "make a scene file from another segmenter's output")
    _photo_options(convert, "FILE")
    convert.epilog = "FILE is .npy scores, a label map as .npy or an image, or detections in .json, .xml or .txt."
    convert.add_argument(
        "--classes", metavar="FILE", help="names: one a line from id 0, JSON (a list, ids, or COCO's), or data.yaml"
    )
    convert.add_argument("--image", metavar="PHOTO", help="gives colours, and depth if there is no --depth")
    convert.add_argument("--image-id", metavar="ID", help="which image of the file, by id or name")
    convert.add_argument("--size", nargs=2, type=int, metavar=("WIDTH", "HEIGHT"), help="of the image, for bare boxes")
    convert.add_argument("-o", "--output", metavar="FILE", help="where to write it (default: standard output)")

    vocabulary = command("vocabulary", "list what can be seen")
    vocabulary.add_argument("source", nargs="?", metavar="SCENE", help="list what this scene's segmenter knows instead")

    train = command("train", "train a model on your own question-answer pairs")
    _pairs_options(train)
    train.add_argument("-o", "--output", metavar="FILE", default="model.safetensors", help="(default: %(default)s)")
    train.add_argument("--start", metavar="MODEL", help="the model to start from (default: default)")
    train.add_argument("--epochs", type=int, default=10, metavar="N", help="(default: %(default)s)")
    _domain_option(train)

    evaluate = command("eval", "score a file of question-answer pairs; without one, make the project's own tables")
    _pairs_options(evaluate, "?")
    evaluate.add_argument(
        "--only",
        nargs="+",
        choices=("rooms", "photos", "foodwebs", "diagrams", "scorers", "scene", "readings"),
        help="these tables alone",
    )
    evaluate.add_argument(
        "-o", "--output", metavar="FOLDER", default="results", help="for the tables (default: %(default)s)"
    )
    for add in (*_ANSWERING, _scheduler_option):
        add(evaluate)

    command("data", "download the public data sets into MWQA_DATA")
    return top


class NoTorch:
    """spaCy spends seconds importing PyTorch wherever it is installed, though answering has no use for it."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch":
            raise ModuleNotFoundError("PyTorch is for training only.", name=name)


def main(arguments: Sequence[str] | None = None) -> int:
    top = parser()
    options, rest = top.parse_known_args(arguments)
    if rest and (options.command != "ask" or any(word.startswith("-") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.question += rest  # argparse loses the questions that follow an option
    if arguments is None and options.command not in ("train", "eval"):
        sys.meta_path.insert(0, NoTorch())
        gc.set_threshold(100_000)  # what starting up makes is no garbage
        atexit.register(gc.freeze)
    try:
        from qa.commands import run

        return run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
