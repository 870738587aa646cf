"""What a rule is. It gives each form that types, with a name and a cost before any training."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from qa.language.forms import (
    Alike,
    Exceeds,
    Or,
    Relation,
)
from qa.language.lexicon import Lexicon

Results = Iterable[tuple[str, Any, float]]
Link = Relation | Exceeds | Alike | Or
RELATIVES, HAVING = frozenset(("that", "which", "who", "whom")), frozenset(("have", "with", "contain", "get"))


class Joint(NamedTuple):
    """Where two phrases meet."""

    between: frozenset[str]  # the lemmas of the words that are passed over
    before: frozenset[str]  # the lemmas of all the words before the right-hand phrase
    previous: str  # the word before the left-hand phrase
    left: str  # and its last
    first: str  # the first word of the right-hand phrase
    last: str  # and its last
    following: str  # the word after it
    lexicon: Lexicon

    def has(self, *words: str) -> bool:
        return not self.between.isdisjoint(words)

    @property
    def is_relative(self) -> bool:
        return bool(self.between & RELATIVES)

    @property
    def is_break(self) -> float:
        """How surely a phrase ends here."""
        return 2.5 * ("," in self.between) + 2.5 * self.has("be", "do")


@dataclass(frozen=True)
class Rule:
    name: str
    parts: tuple[str, ...]
    result: str
    combine: Callable[..., Results]
    head: int  # the part that it is about


RULES: list[Rule] = []


def rule(*signatures: str) -> Callable[[Callable[..., Results]], Callable[..., Results]]:
    """Add a rule for each "parts -> result". With "<-", the parts are passed in reverse order."""

    def add(combine: Callable[..., Results]) -> Callable[..., Results]:
        def reversed_(at: Joint, *forms: Any) -> Results:
            return combine(at, *reversed(forms))

        for signature in signatures:
            *parts, arrow, result = signature.split()
            head = parts.index(result) if result in parts else 0
            name = f"{combine.__name__} {' '.join(parts)}"
            RULES.append(Rule(name, tuple(parts), result, combine if arrow == "->" else reversed_, head))
        return combine

    return add
