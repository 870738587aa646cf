"""AI2D's questions about food webs, from their annotations."""

import re
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from qa.api import Answer, ask, query
from qa.domains import FOODWEBS
from qa.evaluation.statistics import calibration_error, with_interval
from qa.evaluation.tables import table
from qa.experiments.generation.webs import renamed, renaming
from qa.language.interpreter import interpreter_for
from qa.language.readings import Vocabulary
from worlds.foodweb import FoodWeb
from worlds.nouns import singular
from worlds.training.diagrams import ai2d
from worlds.training.diagrams.ai2d import Question

UNSOUND = {f"{number}.png" for number in (2021, 490, 1902, 1911, 2048, 2089)}  # reversed, mixed or unlabelled arrows
Pairs = set[tuple[str, str]]


def _asked(question: Question, web: FoodWeb) -> Answer:
    return ask(web, question.text, options=question.options)


def _credit(question: Question, answer: Answer) -> float:
    return (answer.status == "answered") * _guess_credit(question, answer)


def _guess_credit(question: Question, answer: Answer) -> float:
    """For the best guess, whether or not it is answered. Options that tie share the credit."""
    top = max(answer.distribution.values())
    tied = [option for option, chance in answer.distribution.items() if chance > top - 1e-9]
    return (question.options[question.answer] in tied) / len(tied)


def _chance(questions: Sequence[Question]) -> list[float]:
    return [1 / len(question.options) for question in questions]


def _question_only(questions: Sequence[Question]) -> list[float]:
    """Trained on the questions about diagrams that have no annotation."""

    def features(question: Question, option: str) -> dict[str, int]:
        asked, offered = (re.findall(r"\w+", text.lower()) for text in (question.text, option))
        return {f"{word} {other}": 1 for word in ("", *asked) for other in offered}

    training = [q for q in ai2d.questions("ai2d") if q.diagram not in ai2d.annotations("test")]
    model = make_pipeline(DictVectorizer(), LogisticRegression(alpha=1 / 0.3, max_iter=300))
    model.fit(
        [features(q, o) for q in training for o in q.options],
        [n == q.answer for q in training for n in range(len(q.options))],
    )
    return [float(model.decision_function([features(q, o) for o in q.options]).argmax() == q.answer) for q in questions]


def _disguised(question: Question, web: FoodWeb) -> tuple[Question, FoodWeb]:
    """Each word of the labels becomes a made-up one, wherever it stands, unless the lexicon has it."""
    known = interpreter_for(FOODWEBS.lexicons, Vocabulary(())).lexicon.phrases
    stems = {
        singular(word) for name in web.names for word in re.findall("[a-z]{2,}", name) if singular(word) not in known
    }
    made_up = renaming(sorted(stems), Random(0))

    def disguise(text: str) -> str:
        text = text.lower()
        for label in re.findall("[a-z]+(?:[ -][a-z]+)*", ",".join(map(singular, web.names))):
            spaced = "[ -]?".join(re.findall("[a-z]", label))  # “sea horses” are renamed with the label “seahorse”
            text = re.sub(rf"\b{spaced}(?=e?s?\b)", label, text)
        return re.sub("[a-z]+", lambda word: made_up.get(singular(word[0]), word[0]), text)

    names = {name: disguise(name) for name in web.names}
    names = {name: new + "s" * list(names.values())[:at].count(new) for at, (name, new) in enumerate(names.items())}
    options = tuple(map(disguise, question.options))
    return Question(question.diagram, disguise(question.text), options, question.answer), renamed(web, names)


def _annotated() -> str:
    webs = {name: annotation.food_web(name) for name, annotation in ai2d.annotations("test").items()}
    questions = [question for question in ai2d.questions("ai2d") if question.diagram in webs]
    answers = [_asked(question, webs[question.diagram]) for question in questions]
    credits = list(map(_credit, questions, answers, strict=False))
    disguised = [_disguised(question, webs[question.diagram]) for question in questions]
    answered = [answer.status == "answered" for answer in answers]
    rows = {
        "chance": _chance(questions),
        "question only": _question_only(questions),
        "P³": credits,
        "P³, organisms renamed": [_credit(question, _asked(question, web)) for question, web in disguised],
        "P³, declined": np.logical_not(answered).astype(float),
        "P³'s best guess, declined or not": list(map(_guess_credit, questions, answers, strict=False)),
    }
    diagrams = np.array([question.diagram for question in questions])
    subsets = [np.ones(len(diagrams), bool), ~np.isin(diagrams, list(UNSOUND))]
    cells = [[name, *(with_interval(np.array(row)[s], diagrams[s]) for s in subsets)] for name, row in rows.items()]
    error = calibration_error([a.probability for a in answers if a.value], np.array(credits)[answered].tolist())
    return (
        table(["accuracy, %", f"all {len(diagrams)}", f"{subsets[1].sum()} on sound diagrams"], cells)
        + f"\n\nThe calibration error of the answers is {error:.3f}. An annotation has one"
        " world, so the best single world and independent worlds give the same as P³."
    )


def believed(web: FoodWeb, worlds: int = 4096, **settings: object) -> Pairs:
    """The links that are likelier than not. Spaces in names do not count."""
    found = query(web, "eats(A, B)", worlds=worlds, **settings)  # type: ignore[arg-type]
    return {(s.bindings["A"].replace(" ", ""), s.bindings["B"].replace(" ", "")) for s in found if s.probability > 0.5}


def f1(pairs: Sequence[tuple[Pairs, Pairs]]) -> float:
    return 2 * sum(len(found & true) for found, true in pairs) / sum(len(found) + len(true) for found, true in pairs)


def food_web_sections() -> Iterator[tuple[str, str]]:
    yield "Food webs: AI2D's questions on annotated diagrams", _annotated()
