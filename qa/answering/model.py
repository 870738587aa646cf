"""A trained model, and its file."""

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from qa.domains import NAMED, ROOMS, Domain
from qa.logic.beam import Scorer, log_linear
from worlds.errors import InputError
from worlds.storage import StrPath
from worlds.weights import load_notes, load_weights, save_weights

FORMAT = 2
SHIPPED = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True, eq=False)
class Model:
    weights: dict[str, float] = field(default_factory=dict)  # of the parser's features, and of hints
    taught: dict[str, str] = field(default_factory=dict)  # new phrases, and the known words that they mean
    choices: dict[str, float] | Scorer = field(default_factory=dict)  # weights of their features, or a function
    domain: str = ROOMS.name
    paper: bool = False  # equation 2 over Table 1
    names: dict[str, list[str]] = field(
        default_factory=dict
    )  # of its training scenes: the classes, and each attribute's values
    jargon: dict[str, str] = field(default_factory=dict)  # as `taught`, for scenes that use those classes

    @property
    def choice_scorer(self) -> Scorer:
        return self.choices if callable(self.choices) else log_linear(self.choices)

    def save(self, path: StrPath) -> None:
        if callable(self.choices):
            raise InputError(
                "A model file cannot hold a PyTorch module: save that with torch, and the rest without it."
            )
        notes = {"format": FORMAT, "features": list(self.weights)} | {
            name: getattr(self, name) for name in ("taught", "choices", "domain", "paper", "names", "jargon")
        }
        save_weights(path, {"parser": np.array(list(self.weights.values()), np.float16)}, notes)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        notes, arrays = load_notes(path), load_weights(path)
        if notes.get("format") not in (1, FORMAT):
            raise InputError(f"{path} is not a question-answering model in format {FORMAT} or earlier.")
        try:
            weights = dict(zip(notes["features"], arrays["parser"].tolist(), strict=True))
            model = cls(weights, notes["taught"], notes.get("choices", {}), notes.get("domain", ROOMS.name))
            if notes["format"] < FORMAT:
                return model._upgraded(notes["scorers"])
            return replace(model, paper=notes["paper"], names=notes.get("names", {}), jargon=notes.get("jargon", {}))
        except KeyError, TypeError, ValueError:
            raise InputError(f"{path} is a damaged model: parts of it are missing.") from None

    def _upgraded(self, scorers: int) -> Self:
        """Format 1 had networks in place of the hints about pictures, and none in the paper's model."""
        paper = self.domain == ROOMS.name and not scorers
        defaults = open_model(None, NAMED[self.domain]).weights if self.domain in NAMED and not paper else {}
        return replace(self, weights=defaults | self.weights, paper=paper)


_UNTRAINED = Model(domain="")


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
    if (model.domain == ROOMS.name) != (domain.name == ROOMS.name):
        raise InputError(f"The model was trained for {model.domain}, not for {domain.name}.")
    return model


@lru_cache(maxsize=4)
def _opened(path: Path, _modified: int) -> Model:
    return Model.load(path)
