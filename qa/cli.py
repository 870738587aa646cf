"""The `mwqa` command line. Nothing heavy is imported until the arguments are known."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence


def _photo_options(command: ArgumentParser, name: str = "PHOTO_OR_SCENE") -> None:
    command.add_argument("source", metavar=name)
    command.add_argument("--depth", metavar="FILE", help="a 16-bit PNG in millimetres, or a .npy array in metres")
    command.add_argument(
        "--intrinsics", nargs=4, type=float, metavar=("FX", "FY", "CX", "CY"), help="in the photo's pixels"
    )


def _world_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--worlds", type=int, default=4096, metavar="N", help="1 is the best world (default: %(default)s)"
    )
    command.add_argument("--seed", type=int, default=0, metavar="N")


def _model_option(command: ArgumentParser) -> None:
    command.add_argument("--model", help="default, paper, or a file from `mwqa train`")


def _rules_options(command: ArgumentParser) -> None:
    command.add_argument("--rules", metavar="FILE", help="a Prolog file of your own predicates")
    command.add_argument("--time-limit", type=float, default=10.0, metavar="SECONDS", help="(default: %(default)s)")


def _json_option(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object a line")


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="mwqa", description="Ask questions about photos, in English or in Prolog.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    ask = command("ask", "answer English questions about a photo")
    _photo_options(ask)
    ask.add_argument("question", nargs="+", metavar="QUESTION", help="each in quotes")
    ask.add_argument("--options", nargs="+", metavar="ANSWER", help="multiple choice")
    for add in (_world_options, _model_option, _json_option):
        add(ask)

    query = command("query", "give the probability of each solution of a Prolog goal")
    _photo_options(query)
    query.add_argument("goal", metavar="GOAL")
    for add in (_rules_options, _world_options, _json_option):
        add(query)

    perceive = command("perceive", "turn a photo into a scene file")
    _photo_options(perceive, "PHOTO")
    perceive.add_argument("-o", "--output", metavar="FILE", help="where to write it (default: standard output)")

    repl = command("repl", "open the Prolog top level on one sampled world")
    _photo_options(repl)
    for add in (_rules_options, _world_options, _model_option):
        add(repl)

    vocabulary = command("vocabulary", "list what can be seen")
    vocabulary.add_argument("source", nargs="?", metavar="SCENE", help="list what this scene's segmenter knows instead")

    train = command("train", "train a model on your own question-answer pairs")
    train.add_argument(
        "pairs", metavar="PAIRS", help="CSV or JSON Lines with image, question and answer, or DAQUAR text"
    )
    train.add_argument("-o", "--output", metavar="FILE", default="model.safetensors", help="(default: %(default)s)")
    train.add_argument("--images", metavar="FOLDER", help="where the photos or scenes are (default: beside PAIRS)")
    train.add_argument("--start", metavar="MODEL", help="the model to start from (default: default)")
    train.add_argument("--epochs", type=int, default=10, metavar="N", help="(default: %(default)s)")

    evaluate = command("eval", "measure the models on DAQUAR, or on generated rooms without it")
    evaluate.add_argument("-o", "--output", metavar="FOLDER", default="results", help="(default: %(default)s)")

    command("data", "download the public data sets into MWQA_DATA")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        from qa.commands import run

        return run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
