"""The one place where Python values are written as Prolog text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, cast

import numpy as np

from qa.logic.rules import File
from worlds.facts import Facts
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.sampling import DEFAULT_WORLDS, Draws, Rivals, Worlds, arrow_name, is_sure, meanings, ranged_facts
from worlds.scene import Scene, Span

Part = tuple[str, ...]  # of a scene: ("geometry",), a predicate, or a predicate and a last argument

LIST = "[]"
CHUNK = 1024  # bits; Prolog reads a number in time quadratic in its length
WEIGHT_BITS = 60
_PLAIN = re.compile(r"[a-z][a-zA-Z0-9_]*")
_SPECIAL = re.compile(r"""[\\'"\x00-\x1f\x7f-\xa0\u2028\u2029]""")
_OPERATORS = {"dynamic", "discontiguous", "initialization", "is", "mod", "multifile", "public", "rem", "xor", "div"}


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"\\x{ord(match[0]):x}\\", text.encode(errors="replace").decode())


@lru_cache(maxsize=8192)
def atom(name: str) -> str:
    return name if _PLAIN.fullmatch(name) and name not in _OPERATORS else f"'{_escaped(name)}'"


def string(text: str) -> str:
    return f'"{_escaped(text)}"'


def listed(terms: Iterable[str]) -> str:
    return f"[{','.join(terms)}]"


def term(data: Any) -> str:
    """Text is an atom. A tuple is a compound with its name first, or a list if that name is LIST."""
    if isinstance(data, tuple):
        arguments = [term(argument) for argument in data[1:]]
        return listed(arguments) if data[0] == LIST else atom(data[0]) + f"({','.join(arguments)})" * bool(arguments)
    return atom(data) if isinstance(data, str) else str(data) if isinstance(data, int) else _number(data)


def use_worlds(worlds: Worlds, domain: str, *, by_ranks: bool = False) -> str:
    """The goal that loads these worlds. `domain` is the module that takes plain facts.

    `by_ranks` is far shorter, for a Prolog that has their draws.
    """

    def variable(rivals: Rivals) -> str:
        start, count = term((*rivals.stem, 0)).removesuffix("0)"), len(rivals.outcomes)
        texts = map(term if rivals.stem[0] == "chosen" else atom, rivals.outcomes)
        facts = f"[{start}{f'),{start}'.join(texts)})]"
        if by_ranks and worlds.strata and rivals.variable is not None:
            return f"{facts}-ranks({rivals.variable},{worlds.strata.ends[rivals.variable, :count].tolist()})"
        return f"{facts}-{_planes(rivals.row, count)}"

    variables = map(variable, worlds.rivals())
    relative = worlds.weights / worlds.weights.max()
    top = 1 if relative.min() == 1 else 2**WEIGHT_BITS
    weights = np.maximum(relative * top, 1).astype(np.uint64)
    certain = [_certain(worlds.situation, domain), *["choices:[searched]"] * worlds.searched]
    return f"use_worlds({listed(certain)},{listed(variables)},{_planes(weights, top)})"


@lru_cache(maxsize=8)
def _certain(situation: Situation, domain: str) -> str:
    if isinstance(situation, Scene):
        return f"scene:{listed(_geometry(situation))}"
    if isinstance(situation, FoodWeb):
        return f"foodwebs:{listed(map(term, _web_facts(situation)))}"
    return f"{domain}:{listed(map(term, cast(Facts, situation).facts))}"


def _web_facts(web: FoodWeb) -> Iterator[tuple]:
    for organism in web.organisms:
        yield "entity", organism.id
        if box := organism.box:
            yield "place", organism.id, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    for number, arrow in enumerate(web.arrows):
        if is_sure(arrow):
            yield "sure", arrow[0].eater, arrow[0].eaten
            continue
        doubt = meanings(arrow, name := arrow_name(number))
        outcomes = (outcome or "none" for outcome in doubt.outcomes)
        yield "arrow", name, (LIST, *outcomes), (LIST, *doubt.probabilities.tolist())
        yield from (("candidate", *outcome[1:], name) for outcome in doubt.outcomes if outcome)


def load_draws(draws: Draws, first: int) -> str:
    """Those from the `first` on."""
    rows = (_planes(row.astype(np.uint16), DEFAULT_WORLDS - 1) for row in islice(draws.rows(), first, None))
    return f"load_draws({first},{draws.count},{listed(rows)})"


def use_draws(draws: Draws) -> str:
    variables = (f"[]-{_planes(row.astype(np.uint32), draws.count - 1)}" for row in draws.rows())
    return f"use_worlds([],{listed(variables)},{_planes(np.ones(draws.count, np.uint8), 1)})"


def scene_parts(scene: Scene) -> dict[tuple[str, str], str]:
    """A scene as scanning.pl takes it, by predicate and last argument. Any of the texts may be joined with commas."""
    parts = defaultdict(list, {("geometry", ""): [f"geometry({listed(_geometry(scene))})"]})
    for order, each in enumerate(ranged_facts(scene)):
        ranges = listed(f"{variable}-{low:.5f}-{high:.5f}" for variable, low, high in each.ranges)
        parts[each.fact[0], each.fact[-1]].append(f"fact({order},{term(each.fact)},{int(each.in_best_world)},{ranges})")
    return {part: ",".join(texts) for part, texts in parts.items()}


def source(file: File | None) -> str:
    return f"{string(file.name)}-{string(file.text)}" if file else "none"


def _planes(values: np.ndarray, largest: int) -> str:
    """For each bit, the mask of the worlds whose value has it set."""
    bits = np.arange(largest.bit_length(), dtype=values.dtype)[:, None]
    planes = np.packbits((values >> bits & 1).astype(bool), axis=1, bitorder="little")
    return listed(f"[0x{plane[::-1].tobytes().hex(',', CHUNK // 8).replace(',', ',0x')}]" for plane in planes)


def _number(value: float) -> str:
    text = repr(float(value))
    return text if "." in text else text.replace("e", ".0e")


def _spans(*spans: Span) -> str:
    return ",".join(f"span({','.join(map(_number, span))})" for span in spans)


def _geometry(scene: Scene) -> Iterator[str]:
    yield f"image({atom(scene.image)})"
    if scene.photographed:
        yield "photographed"
    twins = {segment.id: segment.twins for segment in scene.segments}
    for segment, view in zip(scene.segments, scene.views, strict=True):
        for name in map(atom, (segment.id, *segment.twins)):
            yield f"box({name},{_spans(segment.box.x, segment.box.y, segment.box.z)})"
            yield f"view({name},{_spans(view.x, view.y)},{_number(view.area)})"
            for relation, shares in (("touches", view.touches), ("base", view.base)):
                for other, share in shares.items():
                    for neighbour in (other, *twins.get(other, ())):
                        yield f"{relation}({name},{atom(neighbour)},{_number(share)})"
