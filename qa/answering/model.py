"""A trained model: the parser's weights, the execution scorer's, and a calibration."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from worlds.errors import InputError
from worlds.storage import StrPath
from worlds.weights import load_notes, load_weights, save_weights

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True, eq=False)
class Model:
    """With no scorers it is the paper's model. Several scorers are averaged."""

    parser: dict[str, float] = field(default_factory=dict)
    scorers: list[dict[str, np.ndarray]] = field(default_factory=list)
    index: dict[str, dict[str, int]] = field(default_factory=dict)
    calibration: dict[str, list[float]] = field(default_factory=dict)
    taught: dict[str, str] = field(default_factory=dict)  # new phrases, and the known words that they mean

    @property
    def paper(self) -> bool:
        return not self.scorers

    def save(self, path: StrPath) -> None:
        arrays = {f"{n}/{name}": array for n, scorer in enumerate(self.scorers) for name, array in scorer.items()}
        arrays["parser"] = np.array(list(self.parser.values()))
        notes = {
            "format": FORMAT,
            "features": list(self.parser),
            "scorers": len(self.scorers),
            "index": {table: list(rows) for table, rows in self.index.items()},
            "calibration": self.calibration,
            "taught": self.taught,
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
        )


def numbered(symbols: list[str]) -> dict[str, int]:
    return {symbol: row for row, symbol in enumerate(symbols, start=1)}


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.safetensors"))


def open_model(model: StrPath | Model | None) -> Model:
    """A model by its name among those that ship, or by its file."""
    if isinstance(model, Model):
        return model
    model = "default" if model is None else model
    path = SHIPPED / f"{model}.safetensors" if model in shipped_names() else Path(model)
    if not path.is_file():
        raise InputError(f"There is no model {model}: give a model file, or one of {', '.join(shipped_names())}.")
    return _opened(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _opened(path: Path, _modified: int) -> Model:
    return Model.load(path)
