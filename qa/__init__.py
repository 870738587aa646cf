"""Ask questions about photos, in English or in Prolog, and get answers with probabilities."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qa.answering.answer import Answer
    from qa.api import ask, query
    from qa.logic.engine import Solution
    from worlds.errors import MultiworldError
    from worlds.scene import Scene
    from worlds.sources import perceive

__all__ = ["Answer", "MultiworldError", "Scene", "Solution", "ask", "perceive", "query"]

_HOMES = {
    "Answer": "qa.answering.answer",
    "MultiworldError": "worlds.errors",
    "Scene": "worlds.scene",
    "Solution": "qa.logic.engine",
    "ask": "qa.api",
    "perceive": "worlds.sources",
    "query": "qa.api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `mwqa --help` starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'qa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
