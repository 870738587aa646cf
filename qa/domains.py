"""A domain is a Prolog file, a lexicon and weights. A user's may build on one that ships."""

from dataclasses import dataclass, replace
from pathlib import Path

from qa.logic import PROLOG
from qa.logic.rules import File, read_rules
from worlds.errors import InputError
from worlds.foodweb import FoodWeb
from worlds.records import Situation
from worlds.scene import Scene
from worlds.storage import StrPath, read_text

PROLOG_FILE, LEXICON_FILE, WEIGHTS_FILE = "domain.pl", "lexicon.toml", "weights.safetensors"


@dataclass(frozen=True)
class Domain:
    name: str  # which a model must have been trained for
    lexicons: tuple[str, ...]  # TOML; each adds to those before it
    weights: str | None  # a model that ships, or a file; none before it is trained
    shipped: str = "core"  # the folder of prolog/domains that it is, or builds on
    prolog: File | None = None  # the user's

    def over(self, base: Domain) -> Domain:
        return replace(
            base, lexicons=base.lexicons + self.lexicons, weights=self.weights or base.weights, prolog=self.prolog
        )


def _shipped(name: str, folder: str, weights: str | None) -> Domain:
    return Domain(name, (read_text(PROLOG.with_name("domains") / folder / LEXICON_FILE),), weights, folder)


ROOMS = _shipped("rooms", "pictures", "default")
FOODWEBS = _shipped("foodwebs", "foodwebs", "foodwebs")
DESCRIPTIONS = _shipped("descriptions", "descriptions", None)
NAMED = {"rooms": ROOMS, "room": ROOMS, "pictures": ROOMS, "foodwebs": FOODWEBS, "foodweb": FOODWEBS}


def open_domain(domain: StrPath | Domain) -> Domain:
    """By its name, or from its folder."""
    if isinstance(domain, Domain):
        return domain
    if shipped := NAMED.get(str(domain)):
        return shipped
    prolog, weights = (Path(str(domain), name).absolute() for name in (PROLOG_FILE, WEIGHTS_FILE))
    if not prolog.is_file():
        raise InputError(f"There is no domain {domain}: give rooms, foodwebs, or a folder that has a {PROLOG_FILE}.")
    lexicon = prolog.with_name(LEXICON_FILE)
    lexicons = (read_text(lexicon) if lexicon.exists() else "",)
    return Domain(str(domain), lexicons, str(weights) if weights.exists() else None, prolog=read_rules(prolog))


def domain_for(situation: Situation, domain: StrPath | Domain | None = None) -> Domain:
    """The situation's own, with the user's on top of it."""
    own = ROOMS if isinstance(situation, Scene) else FOODWEBS if isinstance(situation, FoodWeb) else None
    if domain is None:
        if not own:
            raise InputError("Plain facts need a domain: give the folder of one.")
        return own
    chosen = open_domain(domain)
    return chosen.over(own) if own and chosen.shipped == "core" else chosen
