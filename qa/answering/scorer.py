"""Learned execution scores: which of Prolog's solutions a person means.

Written once for two array libraries: `xp` is NumPy when answering and PyTorch when training. People's habits of naming
and counting were learned on scenes named as in NYU-Depth, and are applied to no others (`loose` is 0 there).
"""

from dataclasses import dataclass
from types import ModuleType

from qa.answering.batch import Batch, Index
from qa.answering.features import PAIR_FEATURES, SEGMENT_FEATURES
from worlds.weights import Array, Weights, relu

TINY = 1e-12
WORDS, HIDDEN = 48, 48
RELAXATIONS = 5
THOROUGHNESS = 4.0  # added to the log odds of being listed, where the question says "list" or "all"


def shapes(index: Index) -> dict[str, tuple[int, ...]]:
    rows = {table: len(symbols) + 1 for table, symbols in index.items()}
    return {
        "word": (rows["word"], WORDS),
        "value": (rows["value"], HIDDEN),
        "name": (rows["name"], WORDS),
        "name.bias": (rows["name"],),
        "naming.bias": (rows["naming"],),
        "segment": (SEGMENT_FEATURES, HIDDEN),
        "segment.bias": (HIDDEN,),
        "salience.bias": (3, HIDDEN),  # of a thing to name, a thing whose colour is asked, and an anchor
        "salience.words": (WORDS, HIDDEN),
        "sharpness.bias": (3,),
        "pair": (PAIR_FEATURES, HIDDEN),
        "pair.bias": (HIDDEN,),
        "pair.subject": (HIDDEN, HIDDEN),
        "pair.anchor": (HIDDEN, HIDDEN),
        "pair.hidden": (HIDDEN, HIDDEN),
        "relation": (HIDDEN, rows["relation"]),
        "list.words": (3, WORDS, 4),
        "list.bias": (3, 4),
        "plain": (rows["plain"], WORDS),
        "plain.bias": (rows["plain"],),
        "excess.words": (WORDS,),
        "excess.bias": (2,),
        "presence.bias": (1,),
        "relaxation.bias": (RELAXATIONS,),
    }


@dataclass(frozen=True)
class PickScores:
    focus: Array  # reading × segment: which one segment is meant
    single: Array  # reading × name: the answer, if it is one item
    listing: Array  # reading: the probability that the answer lists things instead
    listed: Array  # reading × segment: the probability of being in that list
    preference: Array  # reading × name
    naming: Array  # segment × name


def question_vectors(weights: Weights, batch: Batch, xp: ModuleType) -> Array:
    return xp.tanh(batch.bags @ weights["word"][batch.words])


def _normalised(scores: Array) -> Array:
    return scores / (scores.sum(-1)[..., None] + TINY)


def _sigmoid(logits: Array, xp: ModuleType) -> Array:
    return (1 + xp.tanh(logits / 2)) / 2


def _bounded(logits: Array, xp: ModuleType) -> Array:
    return 12 * xp.tanh(logits / 12)


def score_picks(weights: Weights, batch: Batch, questions: Array, xp: ModuleType) -> PickScores:
    picks, words = batch.picks, questions[batch.picks.question]
    segments = relu(
        batch.segments @ weights["segment"]
        + batch.posteriors @ weights["value"][batch.values]
        + weights["segment.bias"]
    )
    fit = _bounded(
        (weights["salience.bias"][picks.asks_color] + batch.loose * words @ weights["salience.words"]) @ segments.T
        + _anchor_scores(weights, batch, segments, xp),
        xp,
    )
    sharpness = 1 + batch.loose * xp.tanh(weights["sharpness.bias"])
    weight = picks.segments * xp.exp(fit)

    habits = batch.loose * (words @ weights["name"][batch.names].T + weights["name.bias"][batch.names])
    preference = picks.allowed * xp.exp(_bounded(habits, xp))
    namings = batch.nameable * xp.exp(batch.loose * weights["naming.bias"][batch.namings])
    naming = ((batch.posteriors > 0) * (batch.posteriors + TINY) ** sharpness[0]) @ namings

    # Whether several things are wanted, and how good a fit each must be, absolutely and against the best.
    style = words @ weights["list.words"][batch.origin] + weights["list.bias"][batch.origin]
    focus = _normalised(weight * (preference @ naming.T))
    inclusion = style[:, 1:2] + style[:, 2:3] * fit + style[:, 3:4] * xp.log(focus + 1e-4)
    inclusion = inclusion + THOROUGHNESS * batch.wants_list[picks.question][:, None]
    listed = (picks.segments * picks.mass * _sigmoid(inclusion, xp) * (focus > 0)).clip(0, 1 - 1e-6)
    single = _normalised(weight @ naming * preference)
    listing = 1 - (1 - batch.wants_list[picks.question]) * _sigmoid(-style[:, 0], xp)
    return PickScores(focus, single, listing, listed, preference, naming)


def _anchor_scores(weights: Weights, batch: Batch, segments: Array, xp: ModuleType) -> Array:
    """How well each segment stands to its anchors: summed over which segment each anchor is, innermost first."""
    pairs = relu(
        batch.pairs @ weights["pair"]
        + (segments @ weights["pair.subject"])[:, None]
        + segments[batch.anchors] @ weights["pair.anchor"]
        + weights["pair.bias"]
    )
    fits = xp.exp(_bounded(relu(pairs @ weights["pair.hidden"]) @ weights["relation"], xp)) * batch.distinct[..., None]
    salience = segments @ weights["salience.bias"][2]
    sharpness = 1 + batch.loose * xp.tanh(weights["sharpness.bias"][1])
    scores = 0
    for level in reversed(batch.picks.levels):
        likely = (level.segments > 0) * (level.segments + TINY) ** sharpness
        focus = _normalised(likely * xp.exp(_bounded(salience + scores, xp)))[:, batch.anchors]
        scores = level.parent @ xp.log((fits[:, :, level.relation] * focus.T).sum(1).T + 1e-6)
    return scores


def set_probabilities(scores: PickScores, rows: Array, names: Array, subsets: Array, xp: ModuleType) -> Array:
    """For each of `rows`, the probability that the names in its list are exactly its row of `names`.

    `subsets` has a row of 0s and 1s for each subset of that many names: the sum is by inclusion and exclusion.
    """
    preference, listed = scores.preference[rows], scores.listed[rows]
    share = listed / (preference @ scores.naming.T + TINY)
    named = share[:, None] * scores.naming.T[names] * scores.preference[rows[:, None], names][..., None]
    within = xp.exp(xp.log(1 - listed[:, None] + subsets @ named).sum(-1))
    signs = 1 - 2 * ((1 - subsets).sum(1) % 2)
    return (within @ signs).clip(0, None) / (1 - within[:, 0] + 1e-9)


def score_plain(weights: Weights, batch: Batch, questions: Array, xp: ModuleType) -> Array:
    """reading × value. A count of 0 keeps the weight of its worlds, so that it agrees with "Is there any?"."""
    plain, words = batch.plain, questions[batch.plain.question]
    known = plain.symbol > 0
    habits = (
        (weights["plain"][plain.symbol] * words[:, None]).sum(-1)
        + weights["plain.bias"][plain.symbol]
        + xp.tanh(weights["sharpness.bias"][2]) * xp.log(plain.weight + TINY)
    ) * known
    habits = habits + plain.excess * (words @ weights["excess.words"] + weights["excess.bias"][0])[:, None]
    habits = habits + abs(plain.excess) * weights["excess.bias"][1]
    zero = plain.weight * plain.is_zero
    others = _normalised(plain.weight * (1 - plain.is_zero) * xp.exp(batch.loose * _bounded(habits, xp)))
    return zero + (1 - zero.sum(1)[:, None]) * others


def reading_scores(weights: Weights, presence: Array, relaxation: Array, xp: ModuleType) -> Array:
    """Added to the parser's scores: a reading of which the scene has no example is less likely to be the one meant."""
    return (0.5 + weights["presence.bias"]) * xp.log(presence + 0.02) + weights["relaxation.bias"][relaxation]
