"""A trained model: the parser's weights, the execution scorer's, and a calibration."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from qa.domains import ROOMS, Domain
from qa.logic.beam import Scorer, log_linear
from worlds.errors import InputError
from worlds.storage import StrPath
from worlds.weights import load_notes, load_weights, save_weights

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True, eq=False)
class Model:
    """`scorers` weigh the solutions in rooms, and are averaged; with none, it is the paper's model."""

    parser: dict[str, float] = field(default_factory=dict)
    scorers: list[dict[str, np.ndarray]] = field(default_factory=list)
    index: dict[str, dict[str, int]] = field(default_factory=dict)
    calibration: dict[str, list[float]] = field(default_factory=dict)
    taught: dict[str, str] = field(default_factory=dict)  # new phrases, and the known words that they mean
    choices: dict[str, float] | Scorer = field(
        default_factory=dict
    )  # weights of the features of choices, or a function
    domain: str = ROOMS.name

    @property
    def paper(self) -> bool:
        return not self.scorers

    @property
    def choice_scorer(self) -> Scorer:
        return self.choices if callable(self.choices) else log_linear(self.choices)

    def save(self, path: StrPath) -> None:
        if callable(self.choices):
            raise InputError(
                "A model file cannot hold a PyTorch module: save that with torch, and the rest without it."
            )
        arrays = {f"{n}/{name}": array for n, scorer in enumerate(self.scorers) for name, array in scorer.items()}
        arrays["parser"] = np.array(list(self.parser.values()))
        notes = {
            "format": FORMAT,
            "features": list(self.parser),
            "scorers": len(self.scorers),
            "index": {table: list(rows) for table, rows in self.index.items()},
            "calibration": self.calibration,
            "taught": self.taught,
            "choices": self.choices,
            "domain": self.domain,
        }
        save_weights(path, {name: array.astype(np.float16) for name, array in arrays.items()}, notes)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        notes = load_notes(path)
        if notes.get("format") != FORMAT:
            raise InputError(f"{path} is not a question-answering model in format {FORMAT}.")
        arrays = {name: array.astype(float) for name, array in load_weights(path).items()}
        scorers = [
            {name.removeprefix(f"{n}/"): array for name, array in arrays.items() if name.startswith(f"{n}/")}
            for n in range(notes["scorers"])
        ]
        index = {table: numbered(symbols) for table, symbols in notes["index"].items()}
        return cls(
            dict(zip(notes["features"], arrays["parser"].tolist(), strict=True)),
            scorers,
            index,
            notes["calibration"],
            notes["taught"],
            notes.get("choices", {}),
            notes.get("domain", ROOMS.name),
        )


_UNTRAINED = Model(domain="")


def numbered(symbols: list[str]) -> dict[str, int]:
    return {symbol: row for row, symbol in enumerate(symbols, start=1)}


@cache
def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.safetensors"))


def open_model(model: StrPath | Model | None, domain: Domain = ROOMS) -> Model:
    """A model by its name among those that ship, or by its file. The default is the domain's own."""
    if model is None or model == "default":
        model = domain.weights or _UNTRAINED
    if not isinstance(model, Model):
        path = SHIPPED / f"{model}.safetensors" if model in shipped_names() else Path(model)
        if not path.is_file():
            raise InputError(f"There is no model {model}: give a model file, or one of {', '.join(shipped_names())}.")
        model = _opened(path.absolute(), path.stat().st_mtime_ns)
    if (model.domain == ROOMS.name) != (domain == ROOMS):
        raise InputError(f"The model was trained for {model.domain}, not for {domain.name}.")
    return model


@lru_cache(maxsize=4)
def _opened(path: Path, _modified: int) -> Model:
    return Model.load(path)
