import numpy as np
import pytest

from tests.helpers import scene, segment
from worlds.errors import InputError
from worlds.sampling import best_world, possible_worlds

LARGE = scene(*(segment(f"s{n}", {"a": 0.5, "b": 0.3, "c": 0.013}) for n in range(20)))


def test_a_small_scene_is_enumerated_with_exact_weights():
    worlds = possible_worlds(scene(segment("s1", {"a": 0.7, "b": 0.3}), segment("s2", {"a": 0.6})))
    assert sorted(worlds.weights) == pytest.approx([0.12, 0.18, 0.28, 0.42])


def test_samples_are_stratified_and_weigh_the_same():
    worlds = possible_worlds(LARGE, 1000)
    assert (worlds.weights == 1 / 1000).all()
    for variable, choices in zip(worlds.variables, worlds.choices, strict=True):
        assert abs(np.bincount(choices) - 1000 * variable.probabilities).max() <= 1


def test_segments_are_sampled_independently():
    choices = possible_worlds(LARGE, 4096).choices[1::2]
    assert abs(np.corrcoef(choices) - np.eye(20)).max() < 0.07


def test_the_seed_decides_the_sample():
    first, again, other = (possible_worlds(LARGE, 64, seed).choices for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_the_best_world_can_say_none_of_these():
    best = best_world(scene(segment("s1", {"a": 0.2, "b": 0.5}), segment("s2", {"a": 0.3})))
    assert best.facts_in(0) == [("class", "s1", "b")]


@pytest.mark.parametrize("options", [{"count": 0}, {"count": 10**9}, {"count": 2.5}, {"seed": -1}])
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError, match="whole number"):
        possible_worlds(LARGE, **options)
