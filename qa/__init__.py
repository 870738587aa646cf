"""Ask questions about photos and food webs, in English or in Prolog, and get answers with probabilities."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qa.api import Answer, ask, correct, query, search
    from qa.collection.indexing import index
    from qa.collection.searching import Hit
    from qa.logic.engine import Solution
    from worlds.depth import DepthMap
    from worlds.errors import MultiworldError
    from worlds.foodweb import FoodWeb
    from worlds.readers.importing import scene_from_detections, scene_from_labels, scene_from_probabilities
    from worlds.readers.sources import perceive
    from worlds.scene import Scene

__all__ = [
    "Answer",
    "DepthMap",
    "FoodWeb",
    "Hit",
    "MultiworldError",
    "Scene",
    "Solution",
    "ask",
    "correct",
    "index",
    "perceive",
    "query",
    "scene_from_detections",
    "scene_from_labels",
    "scene_from_probabilities",
    "search",
]

_HOMES = {
    "Answer": "qa.api",
    "DepthMap": "worlds.depth",
    "Hit": "qa.collection.searching",
    "MultiworldError": "worlds.errors",
    "Scene": "worlds.scene",
    "Solution": "qa.logic.engine",
    "ask": "qa.api",
    "correct": "qa.api",
    "FoodWeb": "worlds.foodweb",
    "index": "qa.collection.indexing",
    "perceive": "worlds.readers.sources",
    "query": "qa.api",
    "scene_from_detections": "worlds.readers.importing",
    "scene_from_labels": "worlds.readers.importing",
    "scene_from_probabilities": "worlds.readers.importing",
    "search": "qa.api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `mwqa --help` starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'qa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
