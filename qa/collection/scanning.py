"""Runs one goal over every scene of a store."""

from dataclasses import replace

from qa.answering.setting import Setting
from qa.collection.store import Member, Store
from qa.logic import engine, sessions
from qa.logic.terms import Part
from qa.parallel import in_parallel
from worlds.sampling import Draws

BATCH = 250  # scenes
PROBE = 8  # scenes tried first, to learn which facts the goal needs
SECONDS_A_BATCH = 0.1


def chances(store: Store, goal: str, setting: Setting, scheduler: str | None) -> list[float]:
    """The probability, in each member, that a goal has a solution."""
    return [table.get((), 0.0) for table in scanned(store, goal, (), setting, scheduler)]


def scanned(
    store: Store, goal: str, variables: tuple[str, ...], setting: Setting, scheduler: str | None
) -> list[dict[tuple, float]]:
    """For each member in place of the setting's scene, the probability that the variables have those values."""
    engine.check_goal(goal)
    members = store.members()
    draws = Draws(setting.count, setting.seed, max(member.variables for member in members))
    parts: list[Part] = []

    def job(batch: list[Member], sent: tuple[Part, ...]) -> engine.Scan:
        return engine.Scan(goal, variables, setting.program, draws, sent, store.prolog(batch, sent))

    while wanted := engine.scan(job(members[:PROBE], tuple(parts)))[0]:
        parts += wanted
    batches = {start: members[start : start + BATCH] for start in range(0, len(members), BATCH)}
    tables: dict[int, list[dict[tuple, float]]] = {}
    while pending := [start for start in batches if start not in tables]:
        sent = tuple(parts)
        jobs = (job(batches[start], sent) for start in pending)
        results = in_parallel(
            engine.scan,
            jobs,
            "Searching",
            seconds_each=SECONDS_A_BATCH,
            total=len(pending),
            scheduler=scheduler,
            delay=2,
            here=sessions.is_confined(),
        )
        for start, (wanted, found) in zip(pending, results, strict=True):
            parts += [part for part in wanted if part not in parts]
            if not wanted:
                tables[start] = found

    def alone(member: Member) -> dict[tuple, float]:
        worlds = replace(setting, situation=store.scene(member)).worlds
        return engine.values(worlds, variables, goal, setting.program)

    tied, each = store.with_evidence(), (table for start in batches for table in tables[start])
    return [alone(member) if member.scene in tied else table for member, table in zip(members, each, strict=True)]
