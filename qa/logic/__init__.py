"""Worlds as Prolog facts, and goals over them."""

from pathlib import Path

PROLOG = Path(__file__).parents[2] / "prolog" / "engine"
_WHERE = "(`apt install swi-prolog-nox`, `brew install swi-prolog`, or from https://www.swi-prolog.org)"
NO_PROLOG = f"SWI-Prolog was not found: install it {_WHERE} and put `swipl` on the PATH."
REINSTALL = f"Install a full build of it for the same processor as Python {_WHERE}."
