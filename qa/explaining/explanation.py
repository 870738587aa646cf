"""An answer's explanation, as data and as text."""

from dataclasses import dataclass, field, replace

from qa.answering.answer import Answer
from qa.explaining import reasons

RUNNERS_UP = 3


@dataclass(frozen=True)
class Paraphrase:
    english: str
    prolog: str
    probability: float


@dataclass(frozen=True)
class Explanation:
    answer: str
    readings: list[Paraphrase] = field(default_factory=list)  # the one behind the answer, then the runners-up
    given: list[str] = field(default_factory=list)
    proof: list[str] = field(default_factory=list)  # indented lines
    chain: list[tuple[str, str]] = field(default_factory=list)  # the (eater, eaten) in the proof
    doubt: str = ""

    def __str__(self) -> str:
        lines = [[f"{r.english} ({r.probability:.2f})", f"  {r.prolog}"] for r in self.readings]
        sections = {
            "Answer": [self.answer],
            "Read as": lines[0] if lines else [],
            "Other readings": [line for pair in lines[1:] for line in pair] or ["None came close."] * bool(lines),
            "Given": self.given,
            "Proof, with the probability of each fact": self.proof,
            "The doubt that matters most": [self.doubt] * bool(self.doubt),
        }
        return "\n".join(
            f"{title}\n" + "\n".join(f"  {line}" for line in body) for title, body in sections.items() if body
        )


def explanation(answer: Answer) -> Explanation:
    if not (reasoning := answer.reasoning):
        return Explanation(str(answer), [Paraphrase(answer.note or "", answer.query, 1)] if answer.query else [])
    merged: dict[str, Paraphrase] = {}
    for reading, chance in reasoning.readings:
        same = merged.get(reading.english, Paraphrase(reading.english, reading.goal.query, 0))
        merged[reading.english] = replace(same, probability=same.probability + chance)
    readings = list(merged.values())[: 1 + RUNNERS_UP]
    steps = reasons.proof(answer)
    lines = [
        "  " * depth + step.text + ("" if step.probability is None else f"  {step.probability:.2f}")
        for top in steps
        for depth, step in top.walk()
    ]
    doubt = reasons.doubt(answer) or "No single doubt that I tried changes the answer." * (answer.status == "answered")
    return Explanation(str(answer), readings, list(reasoning.setting.evidence), lines, reasons.chain(steps), doubt)
