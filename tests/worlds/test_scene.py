import json

import numpy as np
import pytest

from tests.helpers import EXAMPLE, scene, segment
from worlds.errors import InputError
from worlds.readers.sources import perceive
from worlds.scene import Scene, run_lengths


def test_a_scene_survives_saving(tmp_path):
    original = scene(segment("s1", {"стол": 0.7, "it's": 0.3}, "red", copies={2: 0.2}), room={"office": 0.9})
    original.save(tmp_path / "scene.json")
    assert perceive(tmp_path / "scene.json") == original


def test_format_1_opens_whole():
    stored = json.loads((EXAMPLE.parents[1] / "tests" / "stored" / "scene-1.json").read_text())
    assert Scene.from_dict(stored).to_dict() == stored


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    (tmp_path / "scene").write_bytes(b"\xef\xbb\xbf" + EXAMPLE.read_bytes().replace(b"\n", b"\r\n"))
    assert perceive(tmp_path / "scene") == perceive(EXAMPLE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"segments": [segment("s1", {"a": 0.8, "b": 0.4})]}, "more than 1"),
        ({"segments": [segment("s1", {"a": -0.1})]}, "segments.0.class.a"),
        ({"segments": [segment("s1", {"a": float("nan")})]}, "segments.0.class.a"),
        ({"segments": [segment("s1", "a", x=(2, 1))]}, r"\[min, max, mean\]"),
        ({"segments": [segment("s1", "a"), segment("s1", "b")]}, "two segments have the id s1"),
        ({"segments": [{"id": "s1", "class": {"a": 1}}]}, "segments.0.box"),
        ({"format": 2, "segments": []}, "format 1, not 2"),
        ({}, "segments"),
    ],
)
def test_a_malformed_scene_names_its_fault(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        perceive(tmp_path / "bad.json")


@pytest.mark.parametrize("first", [False, True])
def test_masks_survive_run_lengths(first):
    mask = np.random.default_rng(0).random((6, 9)) < 0.5
    mask[0, 0] = first
    view = {"x": [0, 1, 0.5], "y": [0, 1, 0.5], "area": 0.5, "mask": run_lengths(mask)}
    masked = scene(segment("s1", "a", view=view), grid=mask.shape)
    assert (masked.mask(masked.segments[0]) == mask).all()


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    (target := tmp_path / "scene.json").write_text("old")
    monkeypatch.setattr(type(target), "write_text", full_disk)
    with pytest.raises(InputError, match="No space left"):
        scene().save(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
