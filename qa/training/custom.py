"""`mwqa train`: goes on from a model with a file of pairs, and keeps a checkpoint after each round."""

import math
import sys
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from qa.answering.model import Model, open_model
from qa.domains import domain_for, open_domain
from qa.pairs import by_image, find_image, read_pairs
from qa.training.programs import Case, Plan, rounds
from worlds.errors import InputError
from worlds.readers.sources import perceive
from worlds.storage import StrPath, replacing

EPOCHS_PER_ROUND = 2


def train(
    pairs: StrPath,
    output: StrPath,
    *,
    images: StrPath | None = None,
    start: StrPath | None = None,
    epochs: int = 10,
    domain: StrPath | None = None,
) -> Model:
    """Write a model to `output`. Run again after an interruption, it goes on from the last finished round."""
    if epochs < 1:
        raise InputError(f"Training needs at least one epoch, not {epochs}.")
    chosen, output, count = (
        None if domain is None else open_domain(domain),
        Path(output),
        math.ceil(epochs / EPOCHS_PER_ROUND),
    )
    asked = by_image(listed := read_pairs(Path(pairs)))
    paths = {name: find_image(name, Path(images or Path(pairs).parent)) for name in asked}
    with replacing(probe := output.with_name(f"{output.name}.probe")) as scratch:  # fail now, not after training
        scratch.touch()
    probe.unlink()
    situations = {name: perceive(path, domain=domain) for name, path in tqdm(paths.items(), "Perceiving", delay=1)}
    if len(nouns := sorted({situation.noun for situation in situations.values()})) > 1:
        raise InputError(f"{pairs} asks about a {nouns[0]} and a {nouns[1]}; a model is for one domain.")
    cases = [Case(situations[name], p.question, p.answer, p.options) for name, some in asked.items() for p in some]
    first = model = open_model(start, domain_for(cases[0].situation, chosen))

    inputs = count, first.weights, first.taught, chosen, listed, [each.to_dict() for each in situations.values()]
    stem = f"{output.name}.{sha256(repr(inputs).encode()).hexdigest()[:8]}"
    checkpoints = [output.with_name(f"{stem}.round{number}") for number in range(count + 1)]
    if finished := max((number for number, path in enumerate(checkpoints) if path.exists()), default=0):
        print(f"Resuming after round {finished} of {count}.", file=sys.stderr)
        model = Model.load(checkpoints[finished])
    models = rounds(chosen, cases, start=first, plan=Plan(count - finished), resumed=model)
    for number, model in enumerate(models, start=finished + 1):
        model.save(checkpoints[number])
        checkpoints[number - 1].unlink(missing_ok=True)
        print(f"Round {number} of {count} is done.", file=sys.stderr)
    model.save(output)
    checkpoints[-1].unlink()
    for phrase, meaning in model.taught.items():
        print(f"Learned that “{phrase}” means {f'“{meaning}”' if meaning else 'nothing'}.", file=sys.stderr)
    return model
