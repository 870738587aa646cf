from itertools import pairwise, permutations

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from qa import FoodWeb, ask, perceive
from worlds.drawing.canvas import Canvas
from worlds.drawing.webs import draw_web
from worlds.foodweb import Link
from worlds.readers.diagrams.scoring import matched


def read(picture):
    return likely_links(perceive(getattr(picture, "image", picture), domain="foodwebs"))


def chain(*names):
    return {(eater, eaten) for eaten, eater in pairwise(names)}


def arrow(canvas, *corners, color="black", width=3):
    corners = np.array(corners, float)
    along = (corners[-1] - corners[-2]) / np.linalg.norm(corners[-1] - corners[-2])
    base, across = corners[-1] - (10 + 1.2 * width) * along, (5 + 0.8 * width) * along[::-1] * (1, -1)
    canvas.line(np.vstack([corners[:-1], base + along]), color, width)
    canvas.polygon(np.array([corners[-1], base + across, base - across]), color)


def oval(canvas, centre, radii, color):
    turns = np.linspace(0, 2 * np.pi, 40)
    canvas.polygon(centre + np.column_stack([np.cos(turns), np.sin(turns)]) * radii, color)


def fish(canvas, at):
    canvas.polygon(np.add(at, [(25, 0), (65, -25), (55, 0), (65, 25)]), "darkorange")
    canvas.polygon(np.add(at, [(-20, -20), (10, -40), (15, -15)]), "darkorange")
    oval(canvas, at, (45, 26), "orange")
    oval(canvas, np.add(at, (-28, -6)), (4, 4), "black")


def tree(canvas, at):
    canvas.polygon(np.add(at, [(-7, 0), (7, 0), (11, 55), (-11, 55)]), "saddlebrown")
    for offset in [(-24, -8), (24, -8), (0, -30), (0, -5)]:
        oval(canvas, np.add(at, offset), (27, 24), "forestgreen")


def likely_links(web):
    return {pair for pair, chance in web.links.items() if chance > 0.5}


def test_a_diagram_is_read_from_pixels(tmp_path):
    draw_web(
        pond := perceive(
            [("snail", "reed"), ("tadpole", "reed"), ("perch", "snail"), ("heron", "perch"), ("bacteria", "heron")]
        )
    ).save(tmp_path / "pond.png")
    web = perceive(tmp_path / "pond.png")
    assert likely_links(web) == set(pond.links)
    assert ask(tmp_path / "pond.png", "If the snails died, the heron would").value == "decrease"
    web.save(tmp_path / "pond.json")
    assert perceive(tmp_path / "pond.json") == web


def test_a_drawn_arrow_goes_round_a_label_in_its_way_and_is_followed_through_its_number():
    places = {"heron": (0.5, 0.1), "perch": (0.43, 0.5), "snail": (0.5, 0.9), "duck": (0.1, 0.3), "reed": (0.9, 0.6)}
    pairs = [("heron", "snail"), ("heron", "perch"), ("perch", "snail"), ("duck", "snail"), ("snail", "reed")]
    web = FoodWeb(
        organisms=[{"id": name, "box": [x - 0.01, y - 0.01, x + 0.01, y + 0.01]} for name, (x, y) in places.items()],
        arrows=[[Link(eater=eater, eaten=eaten, probability=0.8)] for eater, eaten in pairs],
    )
    assert likely_links(perceive(draw_web(web), domain="foodwebs")) == set(pairs)


def test_labels_in_a_row_stay_apart_and_arrows_may_share_a_head():
    canvas, foods = Canvas((720, 400)), {"green algae": 135, "water fleas": 360, "mayfly larvae": 595}
    canvas.text((360, 40), "trout", size=28, anchor="mm")
    canvas.polygon(np.array([(360, 65), (349, 90), (371, 90)]), "black")
    for name, x in foods.items():
        canvas.text((x, 350), name, size=28, anchor="mm")
        t = np.linspace(0, 1, 40)
        canvas.line(np.column_stack([360 + (x - 360) * t**1.5, 85 + 235 * t]), "black", 3)
    assert likely_links(perceive(canvas.image, domain="foodwebs")) == {("trout", name) for name in foods}


@pytest.mark.parametrize("domain", [None, "foodwebs"])
def test_a_picture_with_no_labels(domain):
    answer = ask(Image.new("RGB", (400, 300), "white"), "What eats the frog?", options=["hawk", "fly"], domain=domain)
    assert answer.status == "not_seen"
    assert "no labels" in answer.reason


def test_arrows_may_fork_and_turn_corners():
    canvas, grazers = Canvas((700, 560)), {"snail": 120, "cricket": 350, "hare": 580}
    for name, place in {"clover": (350, 510), "fox": (250, 50), **{n: (x, 280) for n, x in grazers.items()}}.items():
        canvas.tag(np.array(place), name, "navy", size=24)
    for x in grazers.values():
        arrow(canvas, (350, 485), (350, 400), (x, 400), (x, 305), color="teal", width=5)
    arrow(canvas, (580, 255), (580, 50), (285, 50), color="teal", width=5)
    assert read(canvas) == {("fox", "hare")} | {(name, "clover") for name in grazers}


def test_block_arrows_and_captions_under_the_names():
    canvas = Canvas((760, 220))
    levels = {"kelp": "Producer", "limpet": "Primary consumer", "crab": "(secondary consumer)"}
    for x, (name, level) in zip((90, 370, 655), levels.items(), strict=True):
        canvas.text((x, 100), name, size=26, anchor="mm")
        canvas.text((x, 126), level, size=17, anchor="mm")
    for x in (175, 460):
        arrow(canvas, (x, 105), (x + 100, 105), color="steelblue", width=22)
    assert read(canvas) == chain(*levels)


def test_white_arrows_over_a_photo():
    canvas = Canvas((640, 427), Image.fromarray(load_sample_image("flower.jpg")))
    for name, place in {"nectar": (70, 380), "moth": (70, 50), "bat": (570, 50), "owl": (570, 380)}.items():
        canvas.tag(np.array(place), name, "white", "black", size=20)
    for ends in [((70, 355), (70, 75)), ((110, 50), (535, 50)), ((570, 75), (570, 355))]:
        arrow(canvas, *ends, color="white", width=4)
    assert read(canvas) == chain("nectar", "moth", "bat", "owl")


def test_a_picture_with_no_label_is_named():
    canvas = Canvas((720, 260))
    canvas.text((70, 130), "mayfly", size=24, anchor="mm")
    fish(canvas, (350, 130))
    canvas.text((650, 130), "otter", size=24, anchor="mm")
    arrow(canvas, (125, 130), (290, 130))
    arrow(canvas, (430, 130), (605, 130))
    assert read(canvas) == chain("mayfly", "fish", "otter")


@pytest.mark.parametrize("names", [("oak tree", "goldfish"), ("goldfish", "oak tree")])
def test_labels_halfway_between_two_pictures_go_with_what_they_name(names):
    canvas = Canvas((640, 440))
    tree(canvas, (225, 120))
    fish(canvas, (405, 125))
    for name, y in zip(names, (95, 160), strict=True):
        canvas.text((320, y), name, size=18, anchor="mm")
    for name, x in {"aphid": 225, "heron": 415}.items():
        canvas.text((x, 400), name, size=18, anchor="mm")
        arrow(canvas, (x, 185), (x, 380))
    assert read(canvas) == {("aphid", "oak tree"), ("heron", "goldfish")}


def test_a_photo_with_signs_and_an_arrow_is_no_web():
    canvas = Canvas((640, 427), Image.fromarray(load_sample_image("china.jpg")))
    for name, x in {"TAXI": 330, "STATION": 560}.items():
        canvas.tag(np.array((x, 80)), name, "navy", size=22)
    arrow(canvas, (370, 80), (500, 80))
    assert perceive(canvas.image, domain="foodwebs").organisms == ()


def test_matching_pictures_to_labels_is_close_to_enumeration():
    odds = np.exp(np.random.default_rng(0).normal(0, 1.5, (3, 4)))
    exact = np.zeros((3, 7))
    for labels in permutations(range(7), 3):  # picture n has no label by taking the label 4 + n
        exact[range(3), labels] += np.hstack([odds, np.eye(3)])[range(3), labels].prod()
    assert matched(odds, 0 * odds) == pytest.approx((exact / exact.sum(1, keepdims=True))[:, :4], abs=0.06)
