"""Refuses questions and options that cannot be read."""

from collections.abc import Sequence
from typing import Any

from worlds.errors import InputError

MAX_CHARACTERS = 1000
MAX_OPTIONS = 100


def check_question(question: str) -> None:
    if not isinstance(question, str):
        raise InputError(f"The question must be text, not {type(question).__name__}.")
    _check_text(question, "The question")
    if not any(character.isalnum() for character in question):
        raise InputError("The question is empty.")


def checked_options(options: Sequence[Any] | None) -> tuple[str, ...] | None:
    if options is None:
        return None
    if isinstance(options, str) or not 0 < len(options) <= MAX_OPTIONS:
        raise InputError(f"The options must be a list of at least one answer, and at most {MAX_OPTIONS}.")
    for option in options:
        _check_text(str(option), "An option")
    return tuple(dict.fromkeys(map(str, options)))


def _check_text(text: str, what: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if broken := next((at for at, character in enumerate(text, start=1) if "\ud800" <= character <= "\udfff"), None):
        raise InputError(f"{what} is not valid Unicode at character {broken}.")
