"""Runs one goal over every scene of a store."""

from dataclasses import dataclass
from typing import Any

from qa.collection.store import Member, Store
from qa.logic import engine, sessions
from qa.logic.terms import Part
from qa.parallel import in_parallel
from worlds.sampling import DEFAULT_WORLDS, Draws, check_settings

BATCH = 250  # scenes
PROBE = 8  # scenes tried first, to learn which facts the goal needs
SECONDS_A_BATCH = 0.1


@dataclass(frozen=True)
class Settings:
    worlds: int = DEFAULT_WORLDS
    seed: int = 0
    program: engine.Program = engine.ROOMS  # its time limit is for each scene
    scheduler: str | None = None


def scanned(store: Store, goal: str, variable: str, settings: Settings) -> list[dict[Any, float]]:
    """For each member, the probability of each value of the variable, or of "true" if the goal lacks it."""
    engine.check_goal(goal)
    check_settings(settings.worlds, settings.seed)
    members = store.members()
    draws = Draws(settings.worlds, settings.seed, max(member.variables for member in members))
    parts: list[Part] = []

    def job(batch: list[Member], sent: tuple[Part, ...]) -> engine.Scan:
        return engine.Scan(goal, variable, settings.program, draws, sent, store.prolog(batch, sent))

    while wanted := engine.scan(job(members[:PROBE], tuple(parts)))[0]:
        parts += wanted
    batches = {start: members[start : start + BATCH] for start in range(0, len(members), BATCH)}
    tables: dict[int, list[dict[Any, float]]] = {}
    while pending := [start for start in batches if start not in tables]:
        sent = tuple(parts)
        jobs = (job(batches[start], sent) for start in pending)
        results = in_parallel(
            engine.scan,
            jobs,
            "Searching",
            seconds_each=SECONDS_A_BATCH,
            total=len(pending),
            scheduler=settings.scheduler,
            delay=2,
            here=sessions.is_confined(),
        )
        for start, (wanted, found) in zip(pending, results, strict=True):
            parts += [part for part in wanted if part not in parts]
            if not wanted:
                tables[start] = found
    return [table for start in batches for table in tables[start]]
