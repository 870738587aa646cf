"""Says logical forms in plain English, for reasons and explanations."""

from dataclasses import dataclass, replace

from qa.language.forms import (
    ALL,
    NONE,
    ONLY,
    Affected,
    Alike,
    And,
    Anything,
    Causes,
    Change,
    Choose,
    Claim,
    Condition,
    Count,
    Degree,
    Effects,
    Exceeds,
    Identify,
    Join,
    Kind,
    Name,
    Not,
    Number,
    Or,
    Outnumber,
    Property,
    Question,
    Relate,
    Relation,
    Room,
    Statement,
    Things,
    Together,
    Value,
    Whether,
    Which,
    WhichRoom,
    group_of,
    is_about,
    is_bare,
    is_numeral,
    valued,
)
from qa.language.lexicon import Lexicon
from qa.language.morphology import lemma, spaced
from worlds.nouns import plural

_BOUNDS = {">": "more than", "<": "fewer than", ">=": "at least", "=<": "at most", "=:=": "exactly"}
_EXCESS = {">": "greater than", "<": "less than", ">=": "at least", "=<": "at most", "=:=": "equal to"}
_QUANTIFIERS = {"all": "every", "most": "most", "only": "only"}
_CHANGES = {"increase": "an increase", "decrease": "a decrease", "affect": "a change"}
_STATES = {"increase": "increasing", "decrease": "decreasing", "affect": "changing", "unchanged": "unchanged"}


@dataclass(frozen=True)
class English:
    lexicon: Lexicon  # has the words for predicates

    def question(self, question: Question) -> str:
        match question:
            case Which(things):
                return f"Name the {self.things(things)}."
            case Identify(attribute, things, _, aggregate):
                return f"Give the {f'{aggregate} '.lstrip()}{self._word(attribute)} of {self._phrase(things)}."
            case Relate(_, first, second):
                return f"Say what {self._phrase(first)} is to {self._phrase(second)}."
            case Count(things, less):
                return f"Count each {self.things(things)}{f', less each {self.things(less)}' if less else ''}."
            case Whether(statement):
                return f"Say whether {self._stated(statement)}."
            case Choose(alternatives):
                return f"Say which holds: {'; or '.join(self._stated(claim) for _, claim in alternatives)}."
            case Effects(by, things, directly):
                subject = self._phrase(things) if things else "each other organism"
                return f"Say which way {subject} goes {'directly ' * directly}after {self._changes(by)}."
            case Causes(of, directly):
                return f"Name the changes that {'directly ' * directly}cause {self._changes((of,))}."
            case WhichRoom():
                return "Name the type of room."

    def things(self, things: Things, *, several: bool = False) -> str:
        """Such as "red chair near the table", with no article."""
        if values := valued(things):
            return f"{self._word(values.relation)} of {self._phrase(values.anchors[0])}"
        said = [c for c in things.conditions if not isinstance(c, Anything)]
        nouns = [c for c in said if is_about(c, (Kind, Name, Number)) and not isinstance(c, Not)][:1]
        nouns = nouns or [
            c for c in said if c is group_of(things) or (c is things.conditions[0] and isinstance(c, Property))
        ]
        adjectives = [c for c in said if isinstance(c, Value) and c not in nouns]
        rest = " and ".join(self._after_a_noun(c) for c in said if c not in (*nouns, *adjectives))
        head = " ".join(
            [
                *["other"] * things.other,
                *map(self._condition, adjectives),
                (plural if several else str)(self._noun(*nouns)),
            ]
        )
        return self._ranked(things.rank, f"{head} {rest}".strip())

    def _noun(self, noun: Condition | None = None) -> str:
        return (
            "thing" if noun is None else spaced(noun.predicate) if isinstance(noun, Property) else self._condition(noun)
        )

    def _word(self, relation: object) -> str:
        assert isinstance(relation, Relation)
        return self.lexicon.wording(f"~{relation.predicate} of") or spaced(relation.predicate)

    def _ranked(self, rank: Degree | None, noun: str) -> str:
        if not rank or not rank.measure:
            return f"{'only ' * bool(rank)}{noun}"
        place = f"{self.lexicon.source['ordinals'].split()[rank.place - 1].split('|')[0]} " * (rank.place > 1)
        if word := not rank.counts and self.lexicon.wording(
            f"{rank.direction} {getattr(rank.measure.relation, 'predicate', '')}"
        ):
            return f"{place}{word} {noun}" + "".join(f" from {self._phrase(each)}" for each in rank.measure.anchors)
        return f"{noun} with the {place}{rank.direction} {self._measure(rank.measure)}"

    def _measure(self, measure: Join) -> str:
        if isinstance(link := measure.relation, Relation) and link.sort != "measure":
            counted = self.things(measure.anchors[0])
            if link.position:
                return f"count of each {counted} that {self._link(replace(link, position=0))} it"
            return f"count of each {counted} that it {self._link(link)}"
        return self._word(link)

    def _link(self, link: Relation) -> str:
        """As it follows "that"."""
        if words := self.lexicon.wording(link.name, "relation"):
            return words if words.split()[0].endswith("s") else f"is {words}"
        if noun := self.lexicon.wording(f"{link.name} of"):
            return f"is the {noun} of"
        return f"is {'reversely ' * bool(link.position)}related by “{spaced(link.predicate)}” to"

    def _stated(self, statement: Statement) -> str:
        match statement:
            case Things():
                return f"there is {self._phrase(statement, 'a')}"
            case Claim(subject, predicate):
                return f"{self._phrase(subject)} {self._predicate(predicate)}"
            case Room(names):
                return f"this is a {spaced(names[0])}"
            case Outnumber(comparison, first, second, factor, excess):
                margin = f"{factor} times " * (factor != 1)
                margin += f"{abs(excess)} {'more' if excess > 0 else 'less'} than " * bool(excess)
                return (
                    f"the count of {self.things(first)} is {_BOUNDS[comparison]} {margin}that of {self.things(second)}"
                )
            case Not(part):
                return f"it is false that {self._stated(part)}"
            case And(parts) | Or(parts):
                return (" and " if isinstance(statement, And) else " or ").join(map(self._stated, parts))

    def _changes(self, changes: tuple[Change, ...]) -> str:
        return " and ".join(
            f"{_CHANGES.get(str(c.direction), 'no change')} in {self._phrase(c.things)}" for c in changes
        )

    def _after_a_noun(self, condition: Condition) -> str:
        said = self._predicate(condition)
        plain = (
            isinstance(condition, Join | Affected | Room) and said.startswith("is ") and not said.startswith("is the ")
        )
        return said.removeprefix("is ") if plain else f"that {said}"

    def _predicate(self, condition: Condition) -> str:
        """With its verb."""
        match condition:
            case Join(Relation(position=1, arity=2) as link, (other,)) if not self.lexicon.wording(
                link.name, "relation"
            ):
                return f"is such that {self._phrase(other)} {self._link(replace(link, position=0))} it"
            case Join(Relation() as link, anchors):
                return f"{self._link(link)} {' and '.join(map(self._phrase, anchors))}"
            case Join(Exceeds(comparison, measure), (other,)):
                own = "" if is_numeral(other) else "that of "
                return f"has a {self._measure(measure)} {_EXCESS[comparison]} {own}{self._phrase(other)}"
            case Join(Alike(attribute, same), (other,)):
                likeness = f"the same {self._word(attribute)} as" if same else f"another {self._word(attribute)} than"
                return f"has {likeness} {self._phrase(other)}"
            case Affected(direction, by, directly):
                verb = f"is {_STATES[direction]}" if direction in _STATES else spaced(direction)
                return f"{verb} {'directly ' * directly}after {self._changes(by)}"
            case Not(Or(parts)):
                return " and ".join(self._predicate(Not(part)) for part in parts)
            case Not(And((Things() as things,))) if (group := group_of(things)) and len(things.conditions) == 1:
                return self._predicate(Not(Or(group.parts)))
            case Not(part):
                verb, _, rest = self._predicate(part).partition(" ")
                return f"is not {rest}" if verb == "is" else f"does not {lemma(verb)} {rest}"
            case And(parts) | Or(parts):
                return (" and " if isinstance(condition, And) else " or ").join(map(self._predicate, parts))
            case Things():
                return f"is {self._phrase(condition, 'a')}"
        return f"is {self._condition(condition)}"

    def _condition(self, condition: Condition) -> str:
        match condition:
            case Kind(names) | Value(_, names):
                return spaced(names[0])
            case Name(names, kind):
                return f"{kind} {' or '.join(names)}".strip() or "unknown thing"
            case Number(number):
                return str(number)
            case Room(names):
                return f"in a {spaced(names[0])}"
            case Property(predicate, label):
                return f"“{spaced(label)}”" if label == predicate else f"at the {label}"
            case Things():
                return f"{'no ' * (condition.quantity == NONE)}{self.things(condition)}"
            case And(parts) | Or(parts):
                return (" and " if isinstance(condition, And | Together) else " or ").join(map(self._condition, parts))
            case Anything():
                return "thing"
        return self._predicate(condition)

    def _phrase(self, things: Things, article: str = "the") -> str:
        if (group := group_of(things)) and len(things.conditions) == 1 and not (things.quantity or things.rank):
            return (" and " if isinstance(group, Together) else " or ").join(
                self._phrase(p, article) for p in group.parts
            )
        if is_numeral(things):
            return self.things(things)
        if quantity := things.quantity:
            counted = f"{_BOUNDS.get(quantity.comparison, quantity.comparison)} {quantity.number}"
            counted += "" if quantity.limit is None else f" and at most {quantity.limit}"
            article = "no" if quantity == NONE else _QUANTIFIERS.get(quantity.comparison, counted)
        elif things.rank or isinstance(things.conditions[0], Name):
            article = "the"
        elif article == "the" and things.article != "the" and (things.article or things.plural or is_bare(things)):
            article = "any"
        noun = self.things(
            things, several=quantity not in (None, NONE, ALL, ONLY) and getattr(quantity, "number", 0) != 1
        )
        return f"{'an' if article == 'a' and noun[0] in 'aeiou' else article} {noun}"
