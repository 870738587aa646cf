"""Pictures of an answer, and of sampled worlds."""

import base64
import html
import textwrap
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PIL import Image

from qa.answering.answer import Answer
from qa.answering.setting import Setting
from qa.explaining import reasons
from worlds.drawing.canvas import ACCENT, FAINT, INK, Canvas, color_of, side_by_side
from worlds.drawing.scenes import draw_scene
from worlds.drawing.webs import draw_web
from worlds.errors import InputError
from worlds.foodweb import FoodWeb
from worlds.photos import encoded
from worlds.sampling import Fact
from worlds.scene import Scene

PANEL, BARS, WORLD_SIDE = 320, 6, 480
MOST_WORLDS = 24
SMALLEST_LABELLED = 0.004  # of the picture, in a sampled world


def object_labels(answer: Answer) -> dict[str, str]:
    """What to write on each segment or organism behind an answer. Counted things are numbered."""
    if not (answer.objects and (reasoning := answer.reasoning)):
        return {}
    owners, classes = getattr(reasoning.setting.situation, "owners", {}), classes_in(reasons.witness_facts(answer))
    numbers = defaultdict(list)
    for number, each in enumerate(answer.objects, start=1):
        numbers[owners.get(each.id, each).id].append(str(number))
    return {
        owner: f"{', '.join(held)}: " * (reasoning.readings[0][0].asks == "count")
        + (f"{classes[owner].replace('_', ' ')} ({owner})" if owner in classes else owner)
        for owner, held in numbers.items()
    }


def answer_picture(answer: Answer) -> Image.Image:
    situation, labels = answer.reasoning and answer.reasoning.setting.situation, object_labels(answer)
    if isinstance(situation, Scene):
        drawn = draw_scene(situation, {name: (label, ACCENT) for name, label in labels.items()})
    elif isinstance(situation, FoodWeb):
        drawn = draw_web(situation, reasons.chain(reasons.proof(answer)), labels)
    else:
        return _panel(answer, 0)
    return side_by_side([drawn, _panel(answer, drawn.height)], 2)


def _panel(answer: Answer, height: int) -> Image.Image:
    """The question, and a bar for each likely answer."""
    heading = textwrap.wrap(answer.reasoning.question if answer.reasoning else "", 32, max_lines=6)
    verdict = textwrap.wrap(answer.reason or "", 40, max_lines=6)
    bars = list(answer.distribution.items())[: BARS * (answer.status == "answered")]
    rows = [(textwrap.wrap(value.replace("_", " "), 32, max_lines=4) or [""], chance) for value, chance in bars]
    needed = 44 + 22 * len(heading) + 20 * len(verdict) + sum(24 + 18 * len(lines) for lines, _ in rows)
    canvas, y = Canvas((PANEL, max(height, needed))), 24
    for lines, size, step in ((heading, 16, 22), ([""], 8, 10), (verdict, 13, 20)):
        for line in lines:
            canvas.text((12, y), line, size=size)
            y += step
    for rank, (lines, chance) in enumerate(rows):
        canvas.text((PANEL - 12, y), f"{chance:.2f}", anchor="rm")
        for line in lines:
            canvas.text((12, y), line)
            y += 18
        canvas.box((12, y - 4, PANEL - 12, y + 5), "#e9ecef")
        canvas.box((12, y - 4, 14 + (PANEL - 26) * chance, y + 5), FAINT if rank else ACCENT)
        y += 24
    return canvas.image


def answer_html(answer: Answer) -> str:
    picture = base64.b64encode(encoded(answer_picture(answer))).decode()
    text, query = html.escape(str(answer)), html.escape(answer.query or "")
    return f'<img src="data:image/png;base64,{picture}" alt="{text}"><p><b>{text}</b></p><pre>{query}</pre>'


def sampled_facts(setting: Setting, numbers: Sequence[int]) -> list[list[Fact]]:
    """What is uncertain in some worlds, drawn by weight. A number always gives the same world."""
    worlds = setting.worlds
    drawn = [np.random.default_rng([setting.seed, n]).choice(len(worlds), p=worlds.weights) for n in numbers]
    return list(map(worlds.facts_in, drawn))


def classes_in(facts: list[Fact]) -> dict[str, str]:
    return {fact[1]: fact[2] for fact in facts if fact[0] == "class"}


def links_in(web: FoodWeb, facts: list[Fact]) -> list[tuple[str, str]]:
    sure = [pair for pair, chance in web.links.items() if chance >= 1]
    return list(dict.fromkeys([*sure, *(value[1:] for _, _, value in facts if value != "none")]))


def worlds_picture(setting: Setting, count: int) -> Image.Image:
    """What differs from one of them to another stands out."""
    worlds, situation = sampled_facts(setting, range(count)), setting.situation
    if isinstance(situation, FoodWeb):
        links = [links_in(situation, facts) for facts in worlds]
        shared = set(links[0]).intersection(*links)
        panels = [
            draw_web(situation, set(some) - shared, links=dict.fromkeys(some, 1), side=WORLD_SIDE) for some in links
        ]
    elif isinstance(situation, Scene):
        classes = list(map(classes_in, worlds))
        areas = {segment.id: view.area for segment, view in zip(situation.segments, situation.views, strict=True)}

        def mark(name: str, value: str) -> tuple[str, str]:
            steady = all(other.get(name) == value for other in classes)
            labelled = areas[name] >= SMALLEST_LABELLED / (1 if steady else 4)
            return value.replace("_", " ") * labelled, "#52606d" if steady else color_of(value)

        marks = [{name: mark(name, value) for name, value in each.items() if name in areas} for each in classes]
        panels = [draw_scene(situation, each, WORLD_SIDE) for each in marks]
    else:
        raise InputError("Only scenes and food webs can be drawn.")
    return side_by_side([_titled(panel, f"World {n + 1}") for n, panel in enumerate(panels)], 2 if count == 4 else 3)


def _titled(panel: Image.Image, title: str) -> Image.Image:
    heading = Canvas((panel.width, 26))
    heading.text((4, 13), title, INK)
    (sheet := Image.new("RGB", (panel.width, panel.height + 26))).paste(heading.image)
    sheet.paste(panel, (0, 26))
    return sheet
