"""Reads the annotation files of AI2D (Kembhavi et al., 2016), whose arrows run from the eaten to the eater."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from worlds.errors import InputError, first_problem
from worlds.foodweb import FoodWeb, Link, Organism, organism_name
from worlds.records import Record

Point = tuple[float, float]


class _Text(Record):
    value: str
    rectangle: tuple[Point, Point]


class _Blob(Record):
    polygon: tuple[Point, ...] = ()


class _Relationship(Record):
    category: str
    origin: str = ""
    destination: str = ""


@dataclass(frozen=True)
class Node:
    name: str  # empty for a picture with no label
    points: np.ndarray  # the corners of its label, or else its outline


class Annotation(Record):
    text: dict[str, _Text]
    blobs: dict[str, _Blob] = {}
    relationships: dict[str, _Relationship]

    @classmethod
    def of(cls, content: dict[str, Any], name: str) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"{name} is not a valid AI2D annotation: {first_problem(error)}.") from None

    def _pairs(self, category: str) -> list[tuple[str, str]]:
        drawn = self.text.keys() | {key for key, blob in self.blobs.items() if blob.polygon}
        pairs = [(r.origin, r.destination) for r in self.relationships.values() if r.category == category]
        return [pair for pair in pairs if drawn.issuperset(pair)]

    def graph(self) -> tuple[dict[str, Node], list[tuple[str, str]]]:
        """The labelled or linked things by their keys, and the (eaten, eater) of each arrow."""
        owner = {text: blob for text, blob in self._pairs("intraObjectLabel") if text in self.text}
        links = [(owner.get(a, a), owner.get(b, b)) for a, b in self._pairs("interObjectLinkage")]
        nodes = {}
        for key in dict.fromkeys([*(key for link in links for key in link), *owner.values()]):
            labels = [label for text, label in self.text.items() if key in (text, owner.get(text))]
            labels.sort(key=lambda label: label.rectangle[0][::-1])
            points = [corner for label in labels for corner in label.rectangle] or self.blobs[key].polygon
            nodes[key] = Node(organism_name(" ".join(label.value for label in labels)), np.array(points))
        return nodes, list(dict.fromkeys(links))

    def food_web(self, image: str) -> FoodWeb:
        """A picture with no label goes by its key, such as b3. Things with the same label are one organism."""
        nodes, links = self.graph()
        names = {key: node.name or key.casefold() for key, node in nodes.items()}
        size = 1.03 * np.max([(1, 1), *(node.points.max(0) for node in nodes.values())], axis=0)
        boxes = {names[k]: (*(n.points.min(0) / size), *(n.points.max(0) / size)) for k, n in nodes.items()}
        pairs = dict.fromkeys((names[eater], names[eaten]) for eaten, eater in links)
        return FoodWeb.from_dict(
            {
                "image": image,
                "organisms": [Organism(id=name, box=box) for name, box in boxes.items()],
                "arrows": [[Link(eater=eater, eaten=eaten)] for eater, eaten in pairs],
            }
        )
