"""Questions about food webs: from annotations and from pixels."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from qa.api import Answer, ask, query
from qa.domains import FOODWEBS
from qa.evaluation.statistics import calibration_error, wilson, with_interval
from qa.evaluation.tables import table
from qa.experiments.generation.webs import generate, renamed, renaming
from qa.language.entities import entity_lexicon
from qa.language.readings import Vocabulary
from qa.parallel import in_parallel
from worlds.foodweb import FoodWeb, Link
from worlds.nouns import singular
from worlds.readers.sources import can_read_diagrams, perceive
from worlds.training.diagrams import ai2d
from worlds.training.diagrams.ai2d import Question
from worlds.training.diagrams.rendering import rendered

UNSOUND = {f"{number}.png" for number in (2021, 490, 1902, 1911, 2048, 2089)}  # reversed, mixed or unlabelled arrows
RENDERED, QUESTIONS_A_DIAGRAM = 60, 6
Pairs = set[tuple[str, str]]
WAYS: dict[str, Callable[[FoodWeb], tuple[FoodWeb, int]]] = {
    "best single world": lambda web: (web, 1),
    "independent worlds": lambda web: (web.replace(detected=False), 4096),
    "P³": lambda web: (web, 4096),
}


def _asked(question: Question, web: FoodWeb, worlds: int = 4096) -> Answer:
    return ask(web, question.text, options=question.options, worlds=worlds)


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
    model = make_pipeline(DictVectorizer(), LogisticRegression(C=0.3, max_iter=300))
    model.fit(
        [features(q, o) for q in training for o in q.options],
        [n == q.answer for q in training for n in range(len(q.options))],
    )
    return [float(model.decision_function([features(q, o) for o in q.options]).argmax() == q.answer) for q in questions]


def _disguised(question: Question, web: FoodWeb) -> tuple[Question, FoodWeb]:
    """Each word of the labels becomes a made-up one, wherever it stands, unless the lexicon has it."""
    known = entity_lexicon(FOODWEBS.lexicons, Vocabulary(())).entries
    stems = {singular(word) for name in web.names for word in re.findall("[a-z]{2,}", name) if (word,) not in known}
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


def read_rendered(job: tuple[str, int]) -> dict[str, tuple[tuple[Pairs, Pairs], list[float]]]:
    rendering = rendered(*job)
    truth = FoodWeb.of(Link(eater=eater, eaten=eaten) for eater, eaten in sorted(rendering.links))
    generated = generate(truth, QUESTIONS_A_DIAGRAM, job[1], multiple_choice=1)
    questions = [Question("", g.question, g.options, g.options.index(g.answer)) for g in generated if g.options]
    web = perceive(rendering.image, domain="foodwebs")
    return {
        name: ((believed(*way(web)), believed(truth)), [_credit(q, _asked(q, *way(web))) for q in questions])
        for name, way in WAYS.items()
    }


def _rendered() -> str:
    results = list(in_parallel(read_rendered, [("test", seed) for seed in range(RENDERED)], "Reading", seconds_each=2))
    rows = []
    for name in WAYS:
        credits = [(credit, str(number)) for number, each in enumerate(results) for credit in each[name][1]]
        rows.append(
            [name, f"{f1([each[name][0] for each in results]):.3f}", with_interval(*zip(*credits, strict=True))]
        )
    return table([f"{RENDERED} diagrams", "F1 on arrows", "generated questions, %"], rows)


def _science_qa() -> str:
    questions = ai2d.questions("scienceqa")
    webs = {q.diagram: perceive(ai2d.folder() / "scienceqa" / q.diagram, domain="foodwebs") for q in questions}
    rows = {"chance": _chance(questions), "question only": _question_only(questions)}
    rows |= {name: [_credit(q, _asked(q, *way(webs[q.diagram]))) for q in questions] for name, way in WAYS.items()}
    cells = [[name, f"{100 * np.mean(row):.1f}", wilson(row)] for name, row in rows.items()]
    return table([f"{len(questions)} questions", "accuracy, %", "95% interval"], cells)


def food_web_sections() -> Iterator[tuple[str, str]]:
    yield "Food webs: AI2D's questions on annotated diagrams", _annotated()
    if can_read_diagrams():
        yield "Food webs: rendered diagrams, from pixels", _rendered()
        yield "Food webs: ScienceQA's images, from pixels", _science_qa()
    else:
        yield "Food webs from pixels", "Not measured: it needs the `diagrams` extra."
