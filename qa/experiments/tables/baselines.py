"""Systems that never see the photo."""

import re
from collections import Counter

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from qa.evaluation.predictions import Prediction
from qa.experiments.datasets import daquar


def most_popular(edition: str) -> list[Prediction]:
    ((answer, _),) = Counter(pair.answer for pair in daquar.pairs(edition, "train")).most_common(1)
    return [Prediction(pair, answer) for pair in daquar.pairs(edition, "test")]


def question_only(edition: str) -> list[Prediction]:
    training, test = daquar.pairs(edition, "train"), daquar.pairs(edition, "test")
    uses = Counter(pair.answer for pair in training)
    training = [pair for pair in training if uses[pair.answer] >= 3]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, preprocessor=lambda question: re.sub(r"\d+", "", question))
    model = make_pipeline(words, LogisticRegression(alpha=1 / 3, max_iter=300))
    model.fit([pair.question for pair in training], [pair.answer for pair in training])
    return list(map(Prediction, test, model.predict([pair.question for pair in test]).tolist(), strict=False))
