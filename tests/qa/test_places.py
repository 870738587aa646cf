"""A folder as one place, and corrections that last."""

import csv
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from PIL import Image

from qa import MultiworldError, ask, correct, perceive, query, scene_from_labels, search
from qa.cli import main
from qa.collection.store import opened
from tests.helpers import EXAMPLE, scene, segment


@pytest.fixture
def homes(tmp_path):
    for name, room, things in (
        ("a/1", "bedroom", [{"bed": 0.9}, "lamp", "lamp"]),
        ("a/2", "bathroom", [{"toilet": 0.8}, "bathtub"]),
        ("a/more/3", "kitchen", ["sink", {"lamp": 0.5}]),
        ("b/1", "bedroom", ["bed"]),
        ("b/2", "bathroom", [{"bathtub": 0.3}]),
    ):
        segments = (segment(f"s{n}", each, "white", x=(2 * n, 2 * n + 1)) for n, each in enumerate(things))
        scene(*segments, room={room: 1}).save(tmp_path / "homes" / f"{name}.json")
    return tmp_path / "homes"


@pytest.mark.parametrize(
    ("question", "value", "probability"),
    [
        ("Is there a kitchen and a bathroom?", "yes", 1),
        ("Is there a bed and a toilet?", "yes", 0.72),
        ("Is there no bed?", "no", 0.9),
        ("Is there a sink but no piano?", "yes", 1),
        ("Is there a bed next to a toilet?", "no", 1),
        ("Is there a bed in the kitchen?", "no", 1),
        ("Are there more lamps than beds?", "yes", 1),
        ("Are there at least two lamps?", "yes", 1),
        ("Are all the lamps white?", "yes", 1),
        ("Is there a photo with both a bed and a toilet?", "no", 1),
        ("Is there a room with a bed and a lamp?", "yes", 0.9),
        ("Does any photo have no lamp?", "yes", 1),
        ("How many bedrooms are there?", "1", 1),
        ("How many bathrooms have a toilet?", "1", 0.8),
        ("How many beds are there?", "1", 0.9),
        ("How many photos have a toilet?", "1", 0.8),
    ],
)
def test_a_folder_is_one_place(homes, question, value, probability):
    answer = ask(homes / "a", question)
    assert (answer.value, answer.probability) == (value, pytest.approx(probability, abs=0.01))
    solutions = {str(each.bindings["Answer"]): each.probability for each in query(homes / "a", answer.query)}
    assert solutions == pytest.approx(answer.distribution)


def test_a_goal_about_a_place(homes):
    found = query(homes, "total(_X, is_a(_X, lamp), N), \\+ somewhere(is_a(_, toilet))")
    assert {each.bindings["N"]: each.probability for each in found} == pytest.approx({2: 0.1, 3: 0.1}, abs=0.01)
    with pytest.raises(MultiworldError, match="write _X"):
        query(homes, "is_a(X, lamp)")


def test_search_by_folder(homes):
    def ranked(text):
        return [(hit.image, round(hit.probability, 2)) for hit in search(homes, text, by="folder")]

    assert ranked("a bed and a bathtub") == [(str(homes / "a"), 0.9), (str(homes / "b"), 0.3)]
    assert ranked("a bed but no lamp") == [(str(homes / "b"), 1)]
    assert search(homes, "a bed and a bathtub") == []


@pytest.mark.parametrize(("by", "values"), [("folder", ["yes", "no"]), ("photo", ["no", "yes", "no", "no", "no"])])
def test_a_checklist_has_a_row_for_what_was_skipped(homes, tmp_path, by, values):
    (homes / "b" / "torn.jpg").write_bytes(b"no photo")
    (tmp_path / "list.txt").write_text("Is there a toilet?")
    assert (
        main(["ask", str(homes), "--questions", f"{tmp_path}/list.txt", "--by", by, "-o", f"{tmp_path}/out.csv"]) == 0
    )
    *rows, skipped = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["value"] for row in rows] == values
    assert (skipped["image"], skipped["status"]) == (str(homes / "b" / "torn.jpg"), "skipped")
    assert "not an image" in skipped["reason"]


def test_a_corrected_scene_stands_in_for_its_photo_evidence_and_all(tmp_path):
    Image.new("RGB", (64, 48)).save(photo := tmp_path / "den [1].jpg")
    doubtful = scene(*(segment(name, {"chair": 0.5, "stool": 0.5}) for name in "ab"), image=photo.name)
    correct(doubtful, "count(_X, class(_X, chair), 1)").save(tmp_path / "den [1] corrected.json")
    for source in (photo, tmp_path, [photo]):
        assert ask(source, "How many chairs are there?").distribution == {"1": pytest.approx(1)}
    assert [(hit.image, hit.probability) for hit in search(tmp_path, "a chair")] == [(str(photo), pytest.approx(1))]


def test_a_missed_object_is_added(tmp_path):
    labels = np.repeat([[1] * 60] * 2 + [[2] * 60], 20, axis=0)
    seen = scene_from_labels(labels, ["", "wall", "table"]).added("lamp", box=(0.1, 0.3, 0.3, 0.66))
    assert ask(seen, "Is the lamp on the table?").value == "yes"
    assert seen.mask(seen.segments[-1]).mean() == pytest.approx(0.072, abs=0.02)
    assert main(["perceive", str(EXAMPLE), "--add", "cat", "0.9", "0.4", "1", "0.5", "-o", f"{tmp_path}/cat.json"]) == 0
    assert ask(tmp_path / "cat.json", "Is the cat right of the table?").value == "yes"
    assert ask(scene().added("cup", box=(0, 0, 0.5, 0.5)), "How many cups?").value == "1"
    with pytest.raises(MultiworldError, match="fractions"):
        perceive(EXAMPLE).added("lamp", box=(10, 20, 30, 60))


def test_first_opens_of_an_index_at_once(tmp_path):
    together = Barrier(6)

    def members(path):
        together.wait()
        with opened(path) as store:
            return store.members()

    with ThreadPoolExecutor(6) as pool:
        for number in range(10):
            assert list(pool.map(members, [tmp_path / f"{number}.sqlite"] * 6)) == [[]] * 6


def test_a_photo_is_no_hit_for_lacking_what_it_cannot_show():
    indoors = scene(segment("a", "bed"), image="in", recall={"bed": 1, "lamp": 1}, room={"bedroom": 1})
    outdoors = scene(segment("a", "car"), image="out", recall={"bed": 1, "car": 1})
    assert [hit.image for hit in search([indoors, outdoors], "no lamp")] == ["in"]
    answer = ask([indoors, outdoors], "Is there a bed and a car?")
    assert (answer.value, "cannot recognise" in answer.note) == ("yes", True)
