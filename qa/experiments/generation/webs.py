"""Generated questions about food webs, with answers from the domain theory."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from qa.answering.candidates import text
from qa.answering.setting import Setting
from qa.domains import FOODWEBS
from qa.language.patterns import sample
from qa.logic import engine
from qa.logic.terms import LIST, atom, listed
from worlds.foodweb import FoodWeb, Link
from worlds.nouns import plural

ROLES = (
    *("producer", "primary_consumer", "predator", "carnivore", "herbivore") * 2,
    "producer",
    "consumer",
    "decomposer",
    "prey",
    "omnivore",
    "secondary_consumer",
    "tertiary_consumer",
    "top_predator",
    "plant",
    "animal",
)
DIRECTIONS = ("increase", "decrease", "unchanged")
UNCLEAR = 0.08  # of questions, in which some option says what the theory cannot
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Generated:
    question: str
    answer: str
    options: tuple[str, ...] | None


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("webs.toml").read_text(encoding="utf-8"))


def renaming(names: list[str], random: Random) -> dict[str, str]:
    """A made-up word for each name."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
    firsts = random.sample([a + b for a in syllables for b in syllables], len(names))
    return {
        name: first + random.choice(syllables) + random.choice("knrt")
        for name, first in zip(names, firsts, strict=True)
    }


def renamed(web: FoodWeb, names: dict[str, str]) -> FoodWeb:
    organisms = [organism.model_copy(update={"id": names[organism.id]}) for organism in web.organisms]
    arrows = [
        [Link(eater=names[link.eater], eaten=names[link.eaten], probability=link.probability) for link in arrow]
        for arrow in web.arrows
    ]
    return web.replace(organisms=organisms, arrows=arrows)


def generate(web: FoodWeb, count: int, seed: int, *, multiple_choice: float = 0.5) -> Iterator[Generated]:
    """Up to `count` questions about a web that has no doubt in it."""
    random, families = Random(seed), _source()["family"]
    for family in random.choices(families, [family.get("weight", 1) for family in families], k=count):
        choosing, wanted = random.random() < multiple_choice, random.random() < 0.55
        drafts = (_Draft(web, family, random).finished(choosing, wanted) for _ in range(12))
        yield from filter(None, [next(filter(None, drafts), None)])


class _Draft:
    def __init__(self, web: FoodWeb, family: dict[str, Any], random: Random) -> None:
        self.web, self.family, self.random = web, family, random
        self.setting = Setting(web, FOODWEBS)
        a, b = random.sample(web.names, 2)
        neighbours = [name for pair in web.links if a in pair for name in pair if name != a]
        b = random.choice(neighbours) if neighbours and random.random() < 0.65 else b
        others = [name for name in web.names if name not in (a, b)] or [a]
        above = [name for name in others if any((name, prey) in web.links for prey, food in web.links if food == a)]
        beside = [name for name in others if (name, a) in web.links]
        c = random.choice(random.choice((above, above, beside, others)) or others)
        role = random.choice(ROLES)
        other = random.choice([each for each in ROLES if each != role])
        way, then = random.choices(DIRECTIONS[:2], (1, 2), k=2)
        self.number = random.choice((1, 1, 2, 2, 3))
        self.slots = {"a": a, "b": b, "c": c, "role": role, "other_role": other, "way": way, "then": then}

    def solutions(self, goal: str, among: list[str] | None = None) -> list[Any]:
        slots = {name: atom(value) for name, value in self.slots.items()}
        filled = goal.format(
            **slots, n=self.number, among=f"member(Answer, {listed(map(atom, among or self.web.names))})"
        )
        return sorted(
            value
            for (value,) in engine.outcomes(self.setting.worlds, ["Answer"], filled, self.setting.program).solutions
        )

    def worded(self, pattern: str, **changes: str) -> str:
        slots, phrases, random = self.slots | changes, _source()["phrases"], self.random

        def name(key: str) -> str:
            written = slots[key]
            return random.choice(
                (written, written, plural(written)) if written[1:] else (written, f"organism {written}")
            )

        def expanded(match: re.Match[str]) -> str:
            way = slots["way"]
            did = f"{{A}} ({phrases['did'][way]})"
            patterns = {
                "A": phrases["subject"]["any"].replace("{x}", "{a}"),
                "B": phrases["subject"]["any"].replace("{x}", "{b}"),
                "do": phrases["do"][slots["then"]],
                "help": phrases["help"][slots["then"]],
                "way_word": phrases["help"][way],
                "number": f"{self.number}|{('one', 'two', 'three')[self.number - 1]}",
                "event": phrases["event"][way],
                "go": phrases["do"][way],
                "cause": f"({phrases['noun'][way]}) {{A}}",
                "effect": f"({phrases['noun'][slots['then']]}) {{B}}",
                "change": f"{{if}} ({did}|[all] {did}|{did}"
                f"|there (were|was|is) ({{cause}}|{'no' if way == 'decrease' else 'more'} {{a}}))",
            }
            if (key := match[1]) in ("a", "b", "c"):
                return name(key)
            if key in ("role", "other_role", "roles", "other_roles"):
                role = slots[key.removesuffix("s")].replace("_", " ")
                return plural(role) if key.endswith("s") and role != "prey" else role
            return _SLOT.sub(expanded, sample(patterns.get(key) or phrases[key], random))

        return " ".join(_SLOT.sub(expanded, sample(pattern, random)).split())

    def finished(self, choosing: bool, wanted: bool) -> Generated | None:
        """None if the slots give a dull or impossible question. `wanted` is the answer, if it is yes or no."""
        family, random = self.family, self.random
        kind = family.get("answers", "organism")
        among = random.sample(self.web.names, min(4, len(self.web.names))) if choosing and "among" in family else None
        right = self.solutions(family.get("among") or family["goal"], among)
        if kind == "truth":
            right, choosing = (["yes" if wanted else "no"] if bool(right) == wanted else []), False
        if not right or (right == [0] and random.random() < 0.8):
            return None
        question = self.worded(f"{{opening}} ({random.choice(family['wordings'])}) {{closing}}") + random.choice(
            ("?", "")
        )
        if not choosing:
            return Generated(question, text((LIST, *right)), None)
        goals = [goal] if isinstance(goal := family.get("best", []), str) else goal
        best = next(
            filter(None, ([value for value in self.solutions(goal) if value in right] for goal in goals)), right
        )
        pools: dict[str, list[Any]] = {
            "organism": among or self.web.names,
            "role": sorted(set(ROLES)),
            "number": list(range(7)),
            "direction": list(DIRECTIONS),
            "change": [(way, name) for way in DIRECTIONS[:2] for name in self.web.names],
        }
        wrong = [value for value in pools[kind] if value not in (right if random.random() < 0.4 else best)]
        offered = [random.choice(best), *random.sample(wrong, min(len(wrong), random.choice((2, 3, 3))))]
        options = [self._option(value, kind) for value in offered]
        if random.random() < UNCLEAR:
            options[random.randrange(len(options))] = self.worded(_source()["options"]["unclear"])
        options += [sample(_source()["options"]["useless"], random)] * (len(options) < 4)
        if options[-1].casefold().startswith("none") and random.random() < 0.12:
            options = [options[-1], *(o for o, v in zip(options, offered, strict=False) if v not in right)]
        return Generated(question, options[0], tuple(random.sample(options, len(options))))

    def _option(self, value: Any, kind: str) -> str:
        if kind == "change":
            return self.worded(_source()["options"]["change"], way=value[0], a=value[1])
        return sample(_source()["options"][value], self.random) if kind == "direction" else str(value).replace("_", " ")
