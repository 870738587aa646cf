"""A domain is a Prolog file, a lexicon and weights."""

from dataclasses import dataclass
from pathlib import Path

from worlds.errors import InputError
from worlds.storage import StrPath, read_text

PROLOG_FILE, LEXICON_FILE, WEIGHTS_FILE = "domain.pl", "lexicon.toml", "weights.safetensors"


@dataclass(frozen=True)
class Domain:
    name: str
    prolog: str | tuple[str, str]  # a module in prolog/, or a file and its text
    lexicon: str  # TOML
    weights: str | None  # a model that ships, or a file; none before it is trained


def _shipped(name: str, weights: str | None) -> Domain:
    folder = "pictures" if name == "rooms" else name
    return Domain(
        name, folder, read_text(Path(__file__).parents[1] / "prolog/domains" / folder / LEXICON_FILE), weights
    )


ROOMS = _shipped("rooms", "default")
FOODWEBS = _shipped("foodwebs", "foodwebs")
DESCRIPTIONS = _shipped("descriptions", None)


def open_domain(domain: StrPath | Domain) -> Domain:
    """By its name, or from its folder."""
    if isinstance(domain, Domain):
        return domain
    if shipped := {"rooms": ROOMS, "room": ROOMS, "foodwebs": FOODWEBS, "foodweb": FOODWEBS}.get(str(domain)):
        return shipped
    prolog, weights = (Path(str(domain), name).absolute() for name in (PROLOG_FILE, WEIGHTS_FILE))
    if not prolog.is_file():
        raise InputError(f"There is no domain {domain}: give rooms, foodwebs, or a folder that has a {PROLOG_FILE}.")
    lexicon = read_text(prolog.with_name(LEXICON_FILE))
    return Domain(str(domain), (str(prolog), read_text(prolog)), lexicon, str(weights) if weights.exists() else None)
