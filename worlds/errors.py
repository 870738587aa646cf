"""The errors that a user can cause and mend."""

from pydantic import ValidationError


class MultiworldError(Exception):
    """Root of every user error. Its message names the cause, in one line."""


class InputError(MultiworldError, ValueError):
    """A photo, scene, question, goal or model that cannot be used."""


class SetupError(MultiworldError):
    """Something that must be installed or downloaded is missing."""


def first_problem(error: ValidationError) -> str:
    """The first thing that validation found wrong, and where."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
