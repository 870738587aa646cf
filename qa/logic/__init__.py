"""Worlds as Prolog facts, and goals over them."""

from pathlib import Path

PROLOG = Path(__file__).parents[2] / "prolog" / "engine"
NO_PROLOG = (
    "SWI-Prolog was not found: install it (`apt install swi-prolog-nox`, `brew install swi-prolog`, "
    "or from https://www.swi-prolog.org) and put `swipl` on the PATH."
)
