"""Writes logical forms as Prolog goals that a person can read and run."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from qa.language.english import described
from qa.language.forms import (
    NONE,
    Affected,
    And,
    Anything,
    Attribute,
    Causes,
    Change,
    Choose,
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
from qa.language.presuppositions import entails, presupposed
from qa.language.readings import ANSWER, WITNESS, Goal, Presupposition
from qa.logic.terms import atom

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
    paper: bool = False  # equation 2: Table 1's relations, and the whole set of solutions as a world's answer
    kind: str = "is_a"  # the predicate for nouns
    named: bool = False  # a domain of entity/1, where answers name entities
    photographed: bool = False
    presupposing: bool = True
    attributes: frozenset[str] = frozenset()  # of attribute/3
    relations: frozenset[str] = frozenset()  # of relation/3
    unary: frozenset[str] = frozenset()  # kinds that are predicates of their own


def goal_of(question: Question, dialect: Dialect, *, listing: bool = False) -> Goal:
    """`listing` is whether the words ask for all that fits."""
    if dialect.named:
        listing = _is_a_set(question) or (listing and isinstance(question, Effects))
    elif isinstance(question, Identify):
        listing = listing or dialect.paper or (question.attribute == "class" and not dialect.photographed)
    else:
        listing = False
    may_be_empty = listing and not (dialect.photographed or dialect.paper)
    if listing and isinstance(question, Identify) and not dialect.paper:
        question = replace(question, things=_without_surfaces(question.things))
    granted = list(presupposed(question, may_be_empty)) if dialect.presupposing and not dialect.named else []
    meant = question.things if isinstance(question, Identify | Locate) and not (listing or dialect.named) else None
    writer = _Writer(dialect)
    stated = [things for things in granted if not any(entails(other, things) for other in granted)]
    opening = [
        f"presuppose({_one(writer.conditions(things.conditions, writer.variable(things)))})"
        for things in stated
        if not dialect.paper and things is not meant
    ]
    referent = writer.variable(meant) if meant else None
    if meant and referent:
        located = writer.conditions(meant.conditions, referent)
        body = [
            *(located if dialect.paper else [f"presuppose({_one(located)})"]),
            writer.asked(question, referent, ANSWER),
        ]
    elif listing:
        member = writer.fresh(question.attribute if isinstance(question, Identify) and not dialect.named else "X")
        body = [f"distinct_values({member}, {_one(writer.members(question, member))}, {ANSWER})"]
        body += [f"{ANSWER} \\== []"] * dialect.paper
    else:
        body = writer.question(question)
    locating = meant and not any(isinstance(node, Not | Or) and Join in map(type, walk(node)) for node in walk(meant))
    return Goal(
        _conjunction([*opening, *body]),
        tuple(Presupposition(things_goal(things, dialect), described(things)) for things in granted),
        _conjunction(_Writer(dialect).witnesses(question)),
        statement_goal(question.statement, dialect) if isinstance(question, Whether) else None,
        _conjunction([*opening, *writer.members(question, ANSWER)]) if listing and not dialect.paper else None,
        referent,
        tuple((relation, other) for subject, relation, other in writer.joins if subject == referent and locating),
    )


def statement_goal(statement: Statement, dialect: Dialect) -> str:
    return _conjunction(_Writer(dialect).statement(statement))


def things_goal(things: Things, dialect: Dialect) -> str:
    """A goal whose solutions bind Witness to each of the things."""
    return _conjunction(_Writer(dialect).conditions(things.conditions, WITNESS))


def _without_surfaces(things: Things) -> Things:
    """Walls and floors belong only in a list of what something is on."""
    if any(isinstance(c, Join) and c.relation.swapped for c in things.conditions):
        return things
    return replace(things, conditions=tuple(Anything() if isinstance(c, Anything) else c for c in things.conditions))


def _is_a_set(question: Question) -> bool:
    """Whether the answer, in a domain of entities, is all the values that fit."""
    return isinstance(question, Which | Relate | Causes | Identify) or (
        isinstance(question, Effects) and (not question.things or isinstance(question.things.conditions[0], Or))
    )


def _subjects(statement: Any) -> list[Things]:
    if isinstance(statement, And | Or):
        return [things for part in statement.parts for things in _subjects(part)]
    return [statement] if isinstance(statement, Things) and statement.quantity != NONE else []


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
        self.joins: list[tuple[str, str, str]] = []  # each subject, with a relation and the variable that it joins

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
            case Effects(by, Things() as things, False):
                subject, (goals, cause) = self.variable(things), self.change(by)
                return [*goals, *self.conditions(things.conditions, subject), f"effect({cause}, {subject}, {ANSWER})"]
            case Effects(_, Things(), True):
                effect = self.fresh("effect")
                return [*self.members(question, effect), f"{effect} =.. [{ANSWER}, _]"]
            case Count(things):
                return [self.count(things, ANSWER)]
            case Whether(statement):
                return [f"whether({_one(self.statement(statement))}, {ANSWER})"]
            case Choose(alternatives, otherwise):
                sides = [[*self.statement(claim), f"{ANSWER} = {_value(label)}"] for label, claim in alternatives]
                neither = [f"\\+ {_one(self.statement(claim))}" for _, claim in alternatives]
                return _any([*sides, [*neither, f"{ANSWER} = {otherwise}"]])
            case WhichRoom():
                return [f"room({ANSWER})"]
        raise ValueError(f"{question} is not a question of this domain")

    def asked(self, question: Question, subject: str, value: str) -> str:
        """The goal that gives what is asked of a subject."""
        attribute = question.attribute if isinstance(question, Identify) else "whereabouts"
        return self.attribute(attribute, subject, value)

    def attribute(self, name: str, subject: str, value: str) -> str:
        if name in self.dialect.attributes:
            return f"attribute({subject}, {atom(name)}, {value})"
        return f"{atom(name)}({subject}, {value})"

    def witnesses(self, question: Question) -> list[str]:
        """The objects that an answer names, counts or finds; or else the entities that the question names."""
        match question:
            case Count(things):
                return self.conditions(things.conditions, WITNESS)
            case Which(things):
                return [*self.conditions(things.conditions, WITNESS), f"{ANSWER} = {WITNESS}"]
            case Identify(_, things) | Locate(things):
                return [*self.conditions(things.conditions, WITNESS), self.asked(question, WITNESS, ANSWER)]
            case Effects() | Causes() if _is_a_set(question):
                return [*self.members(question, ANSWER), f"arg(1, {ANSWER}, {WITNESS})"]
            case _ if self.dialect.named:
                names = dict.fromkeys(name for node in walk(question) if isinstance(node, Name) for name in node.names)
                return [f"member({WITNESS}, [{', '.join(map(atom, names))}])"]
        claims = (
            question.alternatives if isinstance(question, Choose) else [("yes", getattr(question, "statement", None))]
        )
        found = [
            [*self.conditions(things.conditions, WITNESS), f"{ANSWER} = {_value(label)}"]
            for label, claim in claims
            for things in _subjects(claim)
        ]
        return _any(found) if found else ["fail"]

    def members(self, question: Question, member: str) -> list[str]:
        match question:
            case Which(things):
                return self.conditions(things.conditions, member)
            case Identify(_, things):
                subject = self.variable(things)
                return [*self.conditions(things.conditions, subject), self.asked(question, subject, member)]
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
            case Kind((name,)) if name in self.dialect.unary:
                return [f"{atom(name)}({subject})"]
            case Kind(names):
                return _any([[f"{self.dialect.kind}({subject}, {atom(name)})"] for name in names])
            case Attribute(names, attribute):
                return _any([[self.attribute(attribute, subject, atom(name))] for name in names])
            case Room():
                return self.statement(condition)
            case Join(relation, anchors):
                others = [self.variable(things) for things in anchors]
                arguments = [*others, subject] if relation.swapped else [subject, *others]
                predicate = (TABLE_1 if self.dialect.paper else {}).get(relation.predicate, relation.predicate)
                if relation.predicate in self.dialect.relations:
                    predicate, arguments = "relation", [atom(relation.predicate), *arguments]
                goals = [f"{atom(predicate)}({', '.join(arguments)})"]
                self.joins += [(subject, relation.name, others[0])] * (not anchors[0].quantity)
                for things, other in reversed(list(zip(anchors, others, strict=True))):
                    goals = self.quantified(things, other, goals)
                return goals
            case Extreme(direction, measure, among, anchors):
                value, others = self.fresh(measure), [self.variable(things) for things in anchors]
                goals = self.conditions(among, subject)
                for things, other in zip(anchors, others, strict=True):
                    goals += self.conditions(things.conditions, other)
                self.joins += [(subject, "near", other) for other in others]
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
