"""How many of people's questions about photos the parser can read. No photo is needed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from qa.answering.model import open_model
from qa.answering.vocabulary import picture_vocabulary
from qa.domains import ROOMS
from qa.evaluation.tables import table
from qa.language.interpreter import interpreter_for
from qa.pairs import read_pairs
from worlds.storage import data_folder

TEST_SETS = {"DAQUAR": "daquar/qa.894.raw.test.txt", "GQA": "gqa/test.jsonl"}
OUTCOMES = ("read", "a word is unknown", "known words that do not fit")


def _shares(questions: Sequence[str]) -> list[str]:
    vocabulary, model = replace(picture_vocabulary((), (), (), ()), photographed=True), open_model(None)
    interpreter = interpreter_for(ROOMS.lexicons, vocabulary)
    found = (interpreter.interpret(question, model.weights, model.taught) for question in questions)
    counts = Counter(OUTCOMES[0 if not each.objection else 1 if each.unknown else 2] for each in found)
    return [str(len(questions)), *(f"{100 * counts[outcome] / len(questions):.1f}" for outcome in OUTCOMES)]


def readings_table() -> str | None:
    paths = {name: path for name, file in TEST_SETS.items() if (path := data_folder() / file).exists()}
    rows = [[name, *_shares([pair.question for pair in read_pairs(path)])] for name, path in paths.items()]
    return table(["test questions, %", "number", *OUTCOMES], rows) if rows else None
