import subprocess
import sys
from operator import itemgetter
from pathlib import Path

import pytest

from qa.answering.vocabulary import interpreter_in
from qa.api import setting_of
from qa.experiments.datasets import daquar
from worlds.scene import Scene
from worlds.training import nyu

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "living_room.json"
MEADOW = ROOT / "examples" / "meadow.csv"
needs_data = pytest.mark.skipif(not (nyu.available() and daquar.available()), reason="needs MWQA_DATA")


def segment(name, classes, color=None, x=(0, 1), y=(0, 1), z=(2, 3), **more):
    def posterior(given):
        return {given: 1.0} if isinstance(given, str) else given or {}

    box = {axis: [low, high, (low + high) / 2] for axis, (low, high) in zip("xyz", (x, y, z), strict=True)}
    return {"id": name, "class": posterior(classes), "color": posterior(color), "box": box, **more}


def scene(*segments, **more):
    return Scene.from_dict({"segments": segments, **more})


def interpreter(source, **settings):
    return interpreter_in(setting_of(source, **settings))


def probabilities(solutions, *variables):
    key = itemgetter(*variables) if variables else lambda _: True
    return {key(solution.bindings): solution.probability for solution in solutions}


def mwqa(*arguments, **options):
    command = [sys.executable, "-m", "qa", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, **options)
