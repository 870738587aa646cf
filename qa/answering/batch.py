"""Lays the readings of some questions about one scene out as arrays, for the scorer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qa.answering.features import SceneTable
from qa.answering.readings import LEAST_SUPPORT, Node, Reading
from worlds.weights import Array

Index = Mapping[str, Mapping[str, int]]  # for each table of weights, the row of each symbol; row 0 is for any other
MOST_ANCHORS = 64  # the likeliest; pairs with the others are not scored
MARGIN = 1.3  # on the least support, which is worked out here from posteriors and not from the sampled worlds


@dataclass(frozen=True)
class Level:
    """The anchors at one depth of all the readings."""

    segments: Array  # anchor × segment
    relation: Array
    parent: Array  # parent × anchor, 1 where it belongs


@dataclass(frozen=True)
class Picks:
    """Readings whose answer names a segment's class or colour."""

    question: Array
    asks_color: Array
    segments: Array  # reading × segment: the probability of being a solution, over that of having an admitted value
    mass: Array  # reading × segment: the probability of having an admitted value
    allowed: Array  # reading × name: 1 where the name is a solution in enough worlds
    levels: list[Level]


@dataclass(frozen=True)
class Plain:
    """Readings whose answers come from Prolog as they are, padded to one length."""

    question: Array
    weight: Array  # reading × value
    symbol: Array
    excess: Array  # of a count over the mean count
    is_zero: Array


@dataclass(frozen=True)
class Batch:
    loose: float
    origin: int  # 0 for boxes alone, 1 with masks, 2 for a loose scene
    words: Array
    bags: Array  # question × word
    wants_list: Array  # question: 1 where it says "list" or "all"
    segments: Array
    posteriors: Array
    values: Array
    names: Array
    namings: Array  # value × name: the row of that naming's weight
    nameable: Array  # value × name
    anchors: Array  # the segments that some anchor may be
    pairs: Array
    distinct: Array  # segment × anchor
    picks: Picks
    plain: Plain


def _rows(index: Mapping[str, int], symbols: Sequence[str]) -> np.ndarray:
    return np.array([index.get(symbol, 0) for symbol in symbols], int)


def naming_symbols(table: SceneTable) -> list[str]:
    return [f"{table.values[value]}>{table.names[name]}" for value, name in table.namings]


def laid_out(table: SceneTable, questions: Sequence[tuple[list[str], Sequence[Reading]]], index: Index) -> Batch:
    """`questions` pairs the wording of each with its readings. Picks and plain readings each keep their order."""
    bags = [set(_rows(index["word"], clues)) - {0} for clues, _ in questions]
    words = sorted(set().union(*bags))
    readings = [(number, reading) for number, (_, found) in enumerate(questions) for reading in found]
    namings, nameable = (np.zeros((len(table.values), len(table.names)), kind) for kind in (int, float))
    if table.namings:
        places = tuple(np.transpose(table.namings))
        namings[places], nameable[places] = _rows(index["naming"], naming_symbols(table)), 1
    picks = _picks(table, nameable, [(n, r) for n, r in readings if r.node], index)
    anchoring = sum((level.segments.sum(0) for level in picks.levels), np.zeros(len(table.areas)))
    anchors = np.sort(np.argsort(-anchoring, kind="stable")[: min(np.count_nonzero(anchoring), MOST_ANCHORS)])
    return Batch(
        float(table.loose),
        2 if table.loose else int(table.borders.any()),
        np.array(words, int),
        np.array([[word in bag for word in words] for bag in bags], float),
        np.array(["<list>" in clues for clues, _ in questions], float),
        table.segments,
        table.posteriors,
        _rows(index["value"], table.values),
        _rows(index["name"], table.names),
        namings,
        nameable,
        anchors,
        table.pairs(anchors),
        (np.arange(len(table.areas))[:, None] != anchors).astype(float),
        picks,
        _plain([(n, r) for n, r in readings if not r.node], index),
    )


def _picks(table: SceneTable, nameable: np.ndarray, readings: list[tuple[int, Reading]], index: Index) -> Picks:
    asks_color = np.array([reading.parse.asks == "color" for _, reading in readings], int)
    nodes = [reading.node for _, reading in readings if reading.node]
    shape = (len(readings), len(table.areas))
    segments, mass, allowed = np.zeros(shape), np.zeros(shape), np.zeros((len(readings), len(table.names)))
    for row, ((_, reading), node) in enumerate(zip(readings, nodes, strict=True)):
        admitted = [
            number
            for number, value in enumerate(table.values)
            if value in reading.admitted and (number >= table.class_count) == asks_color[row]
        ]
        posteriors = table.posteriors[:, admitted]
        mass[row] = posteriors.sum(1)
        segments[row], support = np.minimum([node.segments, node.support] / np.maximum(mass[row], 1e-9), 1) * (
            mass[row] > 0
        )
        allowed[row] = ((support[:, None] * posteriors) @ nameable[admitted]).max(
            0, initial=0
        ) >= MARGIN * LEAST_SUPPORT
    question = np.array([number for number, _ in readings], int)
    return Picks(question, asks_color, segments, mass, allowed, _levels(nodes, index))


def _levels(parents: list[Node], index: Index) -> list[Level]:
    children = [(row, relation, node) for row, parent in enumerate(parents) for relation, node in parent.anchors]
    if not children:
        return []
    rows, relations, nodes = zip(*children, strict=True)
    belongs = (np.arange(len(parents))[:, None] == rows).astype(float)
    level = Level(np.stack([node.segments for node in nodes]), _rows(index["relation"], relations), belongs)
    return [level, *_levels(list(nodes), index)]


def _plain(readings: list[tuple[int, Reading]], index: Index) -> Plain:
    shape = (len(readings), max((len(reading.values or ()) for _, reading in readings), default=0))
    weight, symbol, excess, is_zero = np.zeros(shape), np.zeros(shape, int), np.zeros(shape), np.zeros(shape)
    for row, (_, reading) in enumerate(readings):
        values, weights = list(reading.values or ()), list((reading.values or {}).values())
        used = np.s_[row, : len(values)]
        weight[used], symbol[used] = weights, _rows(index["plain"], list(map(str, values)))
        if reading.parse.asks == "count" and values:
            is_zero[used] = np.equal(values, 0)
            excess[used] = np.arcsinh(values - np.average(values, weights=weights)) * (not reading.relaxation)
    return Plain(np.array([number for number, _ in readings], int), weight, symbol, excess, is_zero)
