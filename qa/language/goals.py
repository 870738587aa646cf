"""Writes logical forms as Prolog goals that a person can read and run."""

import re
from collections import Counter
from dataclasses import dataclass

from qa.language.forms import (
    NONE,
    Affected,
    And,
    AnyNumber,
    Anything,
    Causes,
    Change,
    Choose,
    Color,
    Condition,
    Count,
    Effects,
    Every,
    Extreme,
    Identify,
    Join,
    Kind,
    Locate,
    Name,
    Not,
    Or,
    Outnumber,
    Quantity,
    Question,
    Region,
    Relate,
    Room,
    Statement,
    Things,
    Whether,
    Which,
    WhichRoom,
    own_conditions,
    walk,
)
from qa.language.grammar import has_noun
from qa.logic.terms import atom

ANSWER = "Answer"
OBJECT = "X"
MOST_GUESSED = 12
TABLE_1 = {
    "toLeftOf": "leftOf",
    "toRightOf": "rightOf",
    "over": "above",
    "under": "below",
    "restsOn": "on",
    "near": "close",
    "inside": "close",
}


@dataclass(frozen=True)
class Dialect:
    paper: bool = False  # Table 1's relations, and the whole set of solutions as a world's answer
    loose: bool = False  # an answer may name a thing by what it passes for
    kind: str = "is_a"  # the predicate for nouns
    named: bool = False  # a domain of entity/1, where answers name entities


def question_goal(question: Question, dialect: Dialect) -> str:
    """A goal whose solutions bind `Answer`."""
    return _conjunction(_Writer(dialect).question(question))


def statement_goal(statement: Statement, dialect: Dialect) -> str:
    return _conjunction(_Writer(dialect).statement(statement))


def things_goal(things: Things, dialect: Dialect) -> str:
    """A goal whose solutions bind `X` to each of the things."""
    return _conjunction(_Writer(dialect).conditions(things.conditions, OBJECT))


def is_a_set(question: Question) -> bool:
    """Whether the answer, in a domain of entities, is all the values that fit."""
    return isinstance(question, Which | Relate | Causes | Identify) or (
        isinstance(question, Effects) and (not question.things or isinstance(question.things.conditions[0], Or))
    )


def members_goal(question: Question, dialect: Dialect) -> str:
    """Where the answer is a set, a goal that binds `Answer` to each member; a direction comes with its entity."""
    return _conjunction(_Writer(dialect).members(question, ANSWER))


def _conjunction(goals: list[str]) -> str:
    return ", ".join(goals) or "true"


def _one(goals: list[str]) -> str:
    return goals[0] if len(goals) == 1 and goals[0].endswith(")") else f"({_conjunction(goals)})"


def _any(alternatives: list[list[str]]) -> list[str]:
    return alternatives[0] if len(alternatives) == 1 else [f"({' ; '.join(map(_conjunction, alternatives))})"]


def _turn(condition: Condition) -> int:
    """Conditions that pick out few objects go first, and those that need the object known go last."""
    match condition:
        case Extreme() | Name():
            return 0
        case Join(_, anchors) if not any(anchor.quantity for anchor in anchors):
            if any(isinstance(inner, Join) for inner in walk(anchors)):
                return 1  # a chain of anchors is then followed once, and not once for each object
            return 3 if all(map(has_noun, anchors)) else 4
        case Kind():
            return 2
        case Affected():
            return 3
        case Anything():
            return 5
        case And() | Or():
            turns = map(_turn, condition.parts)
            return min(turns) if isinstance(condition, And) else max(turns)
    return 6


class _Writer:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.used: Counter[str] = Counter()

    def fresh(self, name: str) -> str:
        name = re.sub(r"[^A-Za-z]", "", name.title()) or "Thing"
        self.used[name] += 1
        return f"_{name}{self.used[name] if self.used[name] > 1 else ''}"

    def variable(self, things: Things) -> str:
        """Or the name itself, of a single named entity."""
        if named := [c for c in things.conditions if isinstance(c, Name) and len(c.names) == 1]:
            return _value(named[0].names[0])
        return self.fresh(next((c.names[0] for c in own_conditions(things.conditions) if isinstance(c, Kind)), "thing"))

    def question(self, question: Question) -> list[str]:
        match question:
            case _ if self.dialect.named and is_a_set(question):
                member = self.fresh("X")
                return [f"distinct_values({member}, {_one(self.members(question, member))}, {ANSWER})"]
            case Effects(by, Things() as things, False):
                subject, (goals, cause) = self.variable(things), self.change(by)
                return [*goals, *self.conditions(things.conditions, subject), f"effect({cause}, {subject}, {ANSWER})"]
            case Effects(_, Things(), True):
                effect = self.fresh("effect")
                return [*self.members(question, effect), f"{effect} =.. [{ANSWER}, _]"]
            case Identify(attribute, things) if self.dialect.paper:
                subject, value = self.variable(things), self.fresh(attribute)
                found = [*self.conditions(things.conditions, subject), f"{attribute}({subject}, {value})"]
                return [f"distinct_values({value}, {_one(found)}, {ANSWER})", f"{ANSWER} \\== []"]
            case Identify(attribute, things):
                subject = self.variable(things)
                naming = "called" if attribute == "class" and self.dialect.loose else attribute
                return [*self.conditions(things.conditions, subject), f"{naming}({subject}, {ANSWER})"]
            case Count(things):
                return [self.count(things, ANSWER)]
            case Locate(things):
                subject = self.variable(things)
                return [*self.conditions(things.conditions, subject), f"whereabouts({subject}, {ANSWER})"]
            case Whether(statement):
                return [f"whether({_one(self.statement(statement))}, {ANSWER})"]
            case Choose(alternatives, otherwise):
                sides = [[*self.statement(claim), f"{ANSWER} = {_value(label)}"] for label, claim in alternatives]
                neither = [f"\\+ {_one(self.statement(claim))}" for _, claim in alternatives]
                return _any([*sides, [*neither, f"{ANSWER} = {otherwise}"]])
            case WhichRoom():
                return [f"room({ANSWER})"]
            case AnyNumber():
                return [f"between(1, {MOST_GUESSED}, {ANSWER})"]
        raise ValueError(f"{question} is not a question of this domain")

    def members(self, question: Question, member: str) -> list[str]:
        match question:
            case Which(things):
                return self.conditions(things.conditions, member)
            case Identify(attribute, things):
                subject = self.variable(things)
                return [*self.conditions(things.conditions, subject), f"{attribute}({subject}, {member})"]
            case Relate(first, second):
                one, other = self.variable(first), self.variable(second)
                goals = [*self.conditions(first.conditions, one), *self.conditions(second.conditions, other)]
                return [*goals, f"role_to({one}, {other}, {member})"]
            case Effects(by, things, directly):
                goals, cause = self.change(by)
                goals.append(_causing(cause, member, directly))
                if things is None:
                    return goals if directly else [*goals, f"{member} \\= unchanged(_)"]
                subject = self.variable(things)
                return [*goals, f"arg(1, {member}, {subject})", *self.conditions(things.conditions, subject)]
            case Causes(of, directly):
                goals, effect = self.change(of)
                return [*goals, _causing(member, effect, directly)]
        return self.question(question)

    def change(self, change: Change) -> tuple[list[str], str]:
        """The goals that find what changes, and the term for its change."""
        subject = self.variable(change.things)
        return self.conditions(change.things.conditions, subject), f"{change.direction}({subject})"

    def count(self, things: Things, number: str) -> str:
        subject = self.variable(things)
        return f"count({subject}, {_one(self.conditions(things.conditions, subject))}, {number})"

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case Things():
                subject = self.variable(statement)
                return self.quantified(statement, subject, []) or [f"entity({subject})"]
            case Room(names):
                return _any([[f"room({atom(name)})"] for name in names])
            case Outnumber(comparison, first, second):
                one, other = self.fresh("N"), self.fresh("N")
                return [self.count(first, one), self.count(second, other), f"{one} {comparison} {other}"]
            case Not(part):
                return [f"\\+ {_one(self.statement(part))}"]
            case And(parts):
                return [goal for part in parts for goal in self.statement(part)]
            case Or(parts):
                return _any([self.statement(part) for part in parts])

    def quantified(self, things: Things, subject: str, claim: list[str]) -> list[str]:
        """That `claim` holds of some of the things, or of as many as their quantity says."""
        if isinstance(things.quantity, Every):
            meant, claimed = things.conditions[: things.quantity.scope], things.conditions[things.quantity.scope :]
            claim = [*self.conditions(claimed, subject), *claim] or ["true"]
            some = self.conditions(meant, self.variable(things))
            return [*some, f"forall({_one(self.conditions(meant, subject))}, {_one(claim)})"]
        goals = [*self.conditions(things.conditions, subject), *claim]
        if things.quantity == NONE:
            return [f"\\+ {_one(goals)}"]
        if isinstance(things.quantity, Quantity):
            number = self.fresh("N")
            comparison = f"{number} {things.quantity.comparison} {things.quantity.number}"
            return [f"count({subject}, {_one(goals)}, {number})", comparison]
        return goals

    def conditions(self, conditions: tuple[Condition, ...], subject: str) -> list[str]:
        if self.dialect.named and any(_turn(condition) < _turn(Anything()) for condition in conditions):
            conditions = tuple(condition for condition in conditions if not isinstance(condition, Anything))
        return [goal for each in sorted(conditions, key=_turn) for goal in self.condition(each, subject)]

    def condition(self, condition: Condition, subject: str) -> list[str]:
        match condition:
            case Anything() if self.dialect.named:
                return [f"entity({subject})"]
            case Name((name,)):
                return [] if subject == _value(name) else [f"{subject} = {_value(name)}"]
            case Name(names):
                return [f"member({subject}, [{', '.join(map(atom, names))}])"]
            case Affected(direction, by, directly):
                goals, cause = self.change(by)
                return [*goals, _causing(cause, f"{direction}({subject})", directly)]
            case Anything(predicate) | Region(predicate):
                return [f"{predicate}({subject})"]
            case Kind(names, loose):
                predicate = "called" if self.dialect.loose and loose else self.dialect.kind
                return _any([[f"{predicate}({subject}, {atom(name)})"] for name in names])
            case Color(names):
                return _any([[f"color({subject}, {atom(name)})"] for name in names])
            case Room():
                return self.statement(condition)
            case Join(relation, anchors):
                others = [self.variable(things) for things in anchors]
                arguments = [*others, subject] if relation.swapped else [subject, *others]
                predicate = (TABLE_1 if self.dialect.paper else {}).get(relation.predicate, relation.predicate)
                goals = [f"{predicate}({', '.join(arguments)})"]
                for things, other in reversed(list(zip(anchors, others, strict=True))):
                    goals = self.quantified(things, other, goals)
                return goals
            case Extreme(direction, measure, among, anchors):
                value, others = self.fresh(measure), [self.variable(things) for things in anchors]
                goals = self.conditions(among, subject)
                for things, other in zip(anchors, others, strict=True):
                    goals += self.conditions(things.conditions, other)
                goals.append(f"{measure}({', '.join([subject, *others, value])})")
                return [f"{direction}({value}, {_one(goals)})"]
            case Not(part):
                return [f"\\+ {_one(self.condition(part, subject))}"]
            case And(parts):
                return self.conditions(parts, subject)
            case Or(parts):
                return _any([self.condition(part, subject) for part in parts])


def _causing(cause: str, effect: str, directly: bool) -> str:
    return f"{'directly' if directly else 'cause'}({cause}, {effect})"


def _value(label: str) -> str:
    """`table` is an operator in plain Prolog, so as an operand it needs brackets."""
    return "(table)" if label == "table" else atom(label)
