"""Answers, solutions and the vocabulary as text for a terminal."""

import textwrap
from collections.abc import Iterable

from qa.answering.answer import Answer
from qa.logic.engine import ESTIMATED, Solution, Solutions
from qa.vocabulary import built_in, visible_names
from worlds.records import Entity
from worlds.scene import COLOR, Scene, Segment

RUNNERS_UP = 3


def answer_text(answer: Answer) -> str:
    others = [(value, p) for value, p in answer.distribution.items() if value != answer.value and p >= 0.01]
    rows = {
        "answer": str(answer) if answer.status == "answered" else f"{answer.status.replace('_', ' ')}. {answer.reason}",
        "or": "; ".join(f"{value} ({p:.2f})" for value, p in others[:RUNNERS_UP] if answer.status == "answered"),
        "objects": ", ".join(map(_object_text, answer.objects)),
        "note": answer.note,
        "query": answer.query if answer.status == "answered" else "",
    }
    return "\n".join(f"  {label:<8} {text}" for label, text in rows.items() if text)


def _object_text(found: Entity) -> str:
    if not isinstance(found, Segment):
        return found.id
    return f"{found.id} ({max(found.classes, key=found.classes.__getitem__, default='unknown')})"


def solutions_text(solutions: Solutions) -> str:
    def line(solution: Solution) -> str:
        bindings = ", ".join(f"{name} = {_term_text(value)}" for name, value in solution.bindings.items())
        return f"{solution.probability:.3f}  {bindings or 'true'}"

    return ("\n".join(map(line, solutions)) or "0.000  false") + f"\n% {ESTIMATED}" * solutions.estimated


def _term_text(value: object) -> str:
    return f"[{', '.join(map(_term_text, value))}]" if isinstance(value, list) else str(value)


def vocabulary_text(scene: Scene | None) -> str:
    visible = visible_names(scene)
    classes = scene.recall if scene else built_in().recall
    groups = [name for name in visible if name in built_in().kinds and name not in built_in().recall]
    values = sorted(scene.attribute_values) if scene else []
    sections = {
        "Objects": [name for name in visible if name not in groups],
        "Groups": groups,
        "Seldom found, so never said to be absent": sorted(classes.keys() - set(visible)),
        "Colours": sorted({*built_in().colors, *(value for name, value in values if name == COLOR)}),
        "Attributes": [f"{name}={value}" for name, value in values if name != COLOR],
        "Relations": sorted({relation.name for relation in scene.relations}) if scene else [],
        "Rooms": sorted({*built_in().rooms, *(scene.room if scene else ())}),
    }
    return "\n\n".join(f"{title}:\n{_paragraph(names)}" for title, names in sections.items() if names)


def _paragraph(names: Iterable[str]) -> str:
    return textwrap.fill(", ".join(names), 100, initial_indent="  ", subsequent_indent="  ")
