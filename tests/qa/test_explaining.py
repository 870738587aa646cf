import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageColor

from qa import MultiworldError, ask, perceive
from qa.experiments.generation import rooms as generated
from qa.experiments.generation.questions import families, generate
from qa.experiments.generation.webs import generate as generate_for_web
from qa.explaining.explanation import explanation
from qa.explaining.pictures import object_labels
from tests.helpers import EXAMPLE, MEADOW, mwqa, scene, segment
from worlds.drawing.canvas import ACCENT


def accented(image):
    return (np.asarray(image.convert("RGB")) == ImageColor.getrgb(ACCENT)).all(2)


def test_an_explanation_has_the_reading_the_proof_and_the_doubt():
    text = ask(EXAMPLE, "How many chairs are there?").explain()
    for part in ("Count each chair.", "count(_Chair, is_a(_Chair, chair), Answer)", "class(s5, chair)  0.70"):
        assert part in text
    assert "If s5 is a stool and not a chair (0.30), the answer is 1." in text


def test_a_doubt_about_how_many_objects_a_segment_holds():
    room = scene(segment("s1", "chair", copies={2: 0.3}))
    assert "If s1 is 2 objects and not 1 (0.30), the answer is 2." in ask(room, "How many chairs?").explain()


def test_a_proof_in_a_web_is_its_chain():
    answer = ask(MEADOW, "If the grass died, what would happen to the raccoon?")
    assert explanation(answer).chain == [("grasshopper", "grass"), ("frog", "grasshopper"), ("raccoon", "frog")]


def test_every_kind_of_answer_has_a_proof():
    room, web = generated.generated_room(3), perceive(MEADOW)
    about_room = generate(room, 90, list(generated.SIZES), list(generated.FURNITURE), among=list(families()), seed=0)
    answers = [ask(generated.blurred(room, 0), each.question, worlds=64) for each in about_room]
    sure = web.replace(arrows=[[link.model_copy(update={"probability": 1})] for (link,) in web.arrows])
    answers += [ask(web, each.question, options=each.options) for each in generate_for_web(sure, 90, 0)]
    answers += [
        ask(EXAMPLE, "What is on the table?", model="paper"),
        ask(EXAMPLE, "How many chairs?", options=["two", "six"]),
    ]
    assert sum(answer.status == "answered" for answer in answers) > 120
    for answer in answers:
        found = explanation(answer)
        assert bool(found.proof) == (answer.status == "answered"), (answer.reasoning.question, answer.value)


def test_a_picture_outlines_and_numbers_what_is_counted(tmp_path):
    answer = ask(EXAMPLE, "How many chairs are there?")
    assert object_labels(answer) == {"s4": "1: chair (s4)", "s5": "2: chair (s5)"}
    answer.save_picture(tmp_path / "answer.png")
    marked = accented(Image.open(tmp_path / "answer.png"))
    assert marked[:, :360].any() and marked[:, 720:].any() and not marked[:, 480:720].any()
    with pytest.raises(MultiworldError, match=r"\.png"):
        answer.save_picture(tmp_path / "answer.doc")


def test_a_scene_file_is_drawn_on_the_photo_beside_it_and_never_over_it(tmp_path):
    Image.new("RGB", (80, 60), "#102030").save(tmp_path / "room.png")
    perceive(EXAMPLE).replace(image="room.png").save(tmp_path / "room.json")
    assert Image.open(io.BytesIO(perceive(tmp_path / "room.json")._repr_png_())).getpixel((300, 60)) == (16, 32, 48)
    done = mwqa("ask", tmp_path / "room.json", "Is there a lamp?", "--picture", tmp_path / "room.png")
    assert (done.returncode, Image.open(tmp_path / "room.png").size) == (1, (80, 60))


def test_in_a_notebook_text_stays_text():
    answer = ask([("<script>", "hare")], "What eats the hare?")
    assert "<script>" not in answer._repr_html_()
    assert "data:image/png;base64," in answer._repr_html_()
    assert perceive(MEADOW)._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(answer)).explain() == answer.explain()


@pytest.mark.parametrize("source", [EXAMPLE, MEADOW])
def test_sampled_worlds_side_by_side(tmp_path, source):
    assert mwqa("worlds", source, "--count", 3, "--picture", tmp_path / "worlds.png").returncode == 0
    pixels = np.asarray(Image.open(tmp_path / "worlds.png"))[26:]
    assert pixels.shape[1] == 3 * 480 + 16
    assert len({pixels[:, left : left + 480].tobytes() for left in (0, 488, 976)}) > 1
