"""Writes logical forms as Prolog goals that a person can read and run."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from qa.language.forms import (
    ALL,
    NONE,
    ONLY,
    UNKNOWN,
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
    members_of,
    walk,
)
from qa.language.readings import ANSWER
from qa.logic.terms import atom

Goals = list[str]
Said = Callable[[str], Goals]  # what is said of a thing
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
    names: str = ""  # the predicate that gives an entity's name, if it is not its own
    directions: frozenset[str] = frozenset()
    photographed: bool = False
    presupposing: bool = True


def conjunction(goals: Goals) -> str:
    return ", ".join(goals) or "true"


def one(goals: Goals) -> str:
    return goals[0] if len(goals) == 1 and goals[0].endswith(")") else f"({conjunction(goals)})"


def any_of(alternatives: list[Goals]) -> Goals:
    return alternatives[0] if len(alternatives) == 1 else [f"({' ; '.join(map(conjunction, alternatives))})"]


def _not(goals: Goals) -> str:
    return f"\\+ {one(goals)}"


def value(label: str) -> str:
    """`table` is an operator in plain Prolog, so as an operand it needs brackets."""
    return "(table)" if label == "table" else atom(label)


def _nothing(_: str) -> Goals:
    return []


def _is_plain(things: Things) -> bool:
    """Whether to say something of them is to say it of at least one."""
    group = group_of(things)
    if group and things.quantity in (None, ALL):
        return all(map(_is_plain, group.parts))
    return things.quantity is None


def _turn(condition: Condition) -> int:
    """Conditions that pick out few things go first, and those that need the thing known go last."""
    match condition:
        case Name():
            return 0
        case Things():
            return 0 if condition.rank else min(map(_turn, condition.conditions))
        case Join(Relation(), anchors) if all(map(_is_plain, anchors)):
            if any(isinstance(inner, Join | Degree) for inner in walk(anchors)):
                return 1  # a chain of anchors is then followed once, and not once for each thing
            return 4 if any(isinstance(anchor.conditions[0], Anything) for anchor in anchors) else 3
        case Kind():
            return 2
        case Affected() | Value():
            return 3
        case Anything():
            return 5
        case And() | Or():
            turns = map(_turn, condition.parts)
            return min(turns) if isinstance(condition, And) else max(turns)
    return 6


class Writer:
    """Of one goal, whose variables it keeps apart."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.used: Counter[str] = Counter()
        self.anchors: list[tuple[str, str, str]] = []  # each subject, relation and anchor so far

    def fresh(self, name: str) -> str:
        name = re.sub(r"[^A-Za-z]", "", name.title()) or "Thing"
        self.used[name] += 1
        return f"_{name}{self.used[name] if self.used[name] > 1 else ''}"

    def variable(self, things: Things) -> str:
        """Or the name itself, of a single named entity."""
        named = [c for c in things.conditions if isinstance(c, Name)]
        if named and len(named[0].names) == 1 and not self.dialect.names:
            return value(named[0].names[0])
        return self._unnamed(things)

    def _unnamed(self, things: Things) -> str:
        kinds = (c.names[0] if isinstance(c, Kind) else c.kind for c in things.conditions if isinstance(c, Kind | Name))
        return self.fresh(next(kinds, "thing"))

    def question(self, question: Question) -> Goals:
        """Of those with one answer in a world."""
        match question:
            case Count(things, None):
                return [self.count(things, ANSWER)]
            case Count(things, Things() as less):
                many, few = self.fresh("N"), self.fresh("N")
                return [self.count(things, many), self.count(less, few), f"{ANSWER} is {many} - {few}"]
            case Identify(attribute, things, _, "commonest"):
                subject, kind, many = self.variable(things), self.fresh(attribute.predicate), self.fresh("N")
                found = [*self.things(things, subject), self.call(attribute, subject, kind)]
                found.append(self.count(things, many, lambda other: [self.call(attribute, other, kind)]))
                return [f"distinct_values({kind}, most({many}, {one(found)}), {ANSWER})"]
            case Identify(attribute, things, _, aggregate):
                subject, amount, pairs = self.variable(things), self.fresh(attribute.predicate), self.fresh("pairs")
                found = [*self.things(things, subject), self.call(attribute, subject, amount)]
                amounts, total, number = self.fresh("amounts"), self.fresh("total"), self.fresh("N")
                goals = [
                    f"distinct_values({subject}-{amount}, {one(found)}, {pairs})",
                    f"pairs_values({pairs}, {amounts})",
                ]
                if aggregate == "total":
                    return [*goals, f"sum_list({amounts}, {ANSWER})"]
                goals += [f"sum_list({amounts}, {total})", f"length({amounts}, {number})", f"{number} > 0"]
                return [*goals, f"{ANSWER} is {total} / {number}"]
            case Effects(by, Things() as things, False):
                subject, (goals, cause) = self.variable(things), self.changes(by)
                return [*goals, *self.things(things, subject), f"effect({cause}, {subject}, {ANSWER})"]
            case Effects(_, Things(), True):
                effect = self.fresh("effect")
                return [*self.members(question, effect), f"{effect} =.. [{ANSWER}, _]"]
            case Whether(statement):
                return [f"whether({one(self.statement(statement))}, {ANSWER})"]
            case Choose(alternatives, otherwise):
                sides = [[*self.statement(claim), f"{ANSWER} = {value(label)}"] for label, claim in alternatives]
                neither = [_not(self.statement(claim)) for _, claim in alternatives]
                return any_of([*sides, [*neither, f"{ANSWER} = {otherwise}"]])
            case WhichRoom():
                return [f"room({ANSWER})"]
        raise ValueError(f"{question} has no one answer")

    def members(self, question: Question, member: str, subject: str = "") -> Goals:
        """Goals that bind `member` to each value that fits, and `subject` to the thing that it is of."""
        match question:
            case Which(things) if self.dialect.named and not self.dialect.names:
                return self.things(things, member)
            case Which(things):
                subject = subject or self.variable(things)
                return [*self.things(things, subject), f"{self.dialect.names or 'class'}({subject}, {member})"]
            case Identify(attribute, things, _, ""):
                subject = subject or self.variable(things)
                return [*self.things(things, subject), self.call(attribute, subject, member)]
            case Relate(predicate, first, second):
                this, that = self.variable(first), self.variable(second)
                return [*self.things(first, this), *self.things(second, that), f"{predicate}({this}, {that}, {member})"]
            case Effects(by, things, directly):
                goals, cause = self.changes(by)
                goals.append(_causing(cause, member, directly))
                if things is None:
                    return goals if directly else [*goals, f"{member} \\= unchanged(_)"]
                subject = self.variable(things)
                return [*goals, f"arg(1, {member}, {subject})", *self.things(things, subject)]
            case Causes(of, directly):
                subject = self.variable(of.things)
                return [*self.things(of.things, subject), _causing(member, f"{of.direction}({subject})", directly)]
        return self.question(question)

    def changes(self, changes: tuple[Change, ...]) -> tuple[Goals, str]:
        """The goals that find what changes, and the term for its change; or the list of them, if there are several."""
        each = [(change.direction, things) for change in changes for things in members_of(change.things)]
        subjects = [self.variable(things) for _, things in each]
        found = [self.things(things, subject) for (_, things), subject in zip(each, subjects, strict=True)]
        terms = [f"{direction}({subject})" for (direction, _), subject in zip(each, subjects, strict=True)]
        if not any(found):
            return [], terms[0] if len(terms) == 1 else f"[{', '.join(terms)}]"
        change, all_of_them = self.fresh("change"), self.fresh("changes")
        ways = any_of([[*goals, f"{change} = {term}"] for goals, term in zip(found, terms, strict=True)])
        return [f"distinct_values({change}, {one(ways)}, {all_of_them})"], all_of_them

    def count(self, things: Things, number: str, said: Said = _nothing) -> str:
        subject = self._unnamed(things)
        counted = tuple(Anything() if isinstance(c, Anything) else c for c in things.conditions)
        goals = [*self.things(replace(things, conditions=counted), subject), *said(subject)]
        return f"count({subject}, {one(goals)}, {number})"

    def statement(self, statement: Statement) -> Goals:
        match statement:
            case Things(conditions, quantity=quantity) if quantity == ONLY and len(conditions) > 1:
                return self.statement(Claim(replace(statement, conditions=conditions[:1]), And(conditions[1:])))
            case Things():
                return self.quantified(statement, _nothing) or [f"entity({self.variable(statement)})"]
            case Claim(subject, predicate):
                return self.quantified(subject, lambda each: self.condition(predicate, each, bound=True))
            case Room(names):
                return any_of([[f"room({atom(name)})"] for name in names])
            case Outnumber(comparison, first, second, factor, excess):
                many, few = self.fresh("N"), self.fresh("N")
                scaled = (
                    f"{factor} * " * (factor != 1) + few + f" {'+' if excess > 0 else '-'} {abs(excess)}" * bool(excess)
                )
                return [self.count(first, many), self.count(second, few), f"{many} {comparison} {scaled}"]
            case Not(part):
                return [_not(self.statement(part))]
            case And(parts):
                return [goal for part in parts for goal in self.statement(part)]
            case Or(parts):
                return any_of([self.statement(part) for part in parts])

    def quantified(self, things: Things, said: Said, besides: str = "") -> Goals:
        """That something is said of some of the things, or of as many as their quantity says."""
        if rooms := [c for c in things.conditions if is_about(c, Room)]:
            rest = replace(things, conditions=tuple(c for c in things.conditions if c not in rooms))
            return [*self.statement(And(tuple(rooms))), *self.quantified(rest, said)]
        group, quantity = group_of(things), things.quantity
        if (
            group
            and not things.rank
            and (quantity is None or (quantity == ALL and isinstance(group, Together)))
            and (isinstance(group, Together) or not _is_plain(things))
        ):
            parts = [self.quantified(part, said) for part in members_of(things)]
            return [goal for goals in parts for goal in goals] if isinstance(group, Together) else any_of(parts)

        def some(claim: Said) -> Goals:
            subject = self.variable(things)
            apart = [f"{subject} \\== {besides}"] if besides and things.other and quantity else []
            return [*self.things(things, subject), *apart, *claim(subject)]

        def counted(claim: Said) -> tuple[str, str]:
            return self.count(things, number := self.fresh("N"), claim), number

        def denied(subject: str) -> Goals:
            return [_not(said(subject))]

        if quantity is None or quantity == NONE:
            return some(said) if quantity is None else [_not(some(said))]
        if quantity == ALL:
            exist, subject = some(_nothing), self._unnamed(things)
            meant = [*self.things(things, subject), *[f"{subject} \\== {besides}"] * bool(besides and things.other)]
            return [
                _not([_not(exist)]) if besides else conjunction(exist),
                f"forall({one(meant)}, {one(said(subject))})",
            ]
        if quantity == ONLY:
            other = self.fresh("other")
            rivals = [*self.condition(Anything(), other), *said(other)]
            return [*some(said), f"forall({one(rivals)}, {one(self.condition(things, other, bound=True))})"]
        if quantity.comparison == "most":
            (holding, many), (failing, few) = counted(said), counted(denied)
            return [holding, failing, f"{many} > {few}"]
        goal, number = counted(denied if quantity.comparison == "all but" else said)
        capped = [] if quantity.limit is None else [f"{number} =< {quantity.limit}"]
        return [goal, f"{number} {quantity.comparison.replace('all but', '=:=')} {quantity.number}", *capped]

    def things(self, things: Things, subject: str) -> Goals:
        """Goals that bind `subject` to each of the things, whatever their quantity."""
        if not (rank := things.rank):
            return self.conditions(things.conditions, subject)
        rival = self._unnamed(things) if rank.measure is None or rank.place > 1 else ""
        if rank.measure is None:
            return [
                *self.conditions(things.conditions, subject),
                f"count({rival}, {one(self.conditions(things.conditions, rival))}, 1)",
            ]
        amount = self._amount(rank.measure)
        found = [*self.conditions(things.conditions, subject), *self.measured(rank.measure, subject, amount)]
        if rank.place == 1:
            return [f"{rank.direction}({amount}, {one(found)})"]
        better = self._amount(rank.measure)
        ahead = [*self.conditions(things.conditions, rival), *self.measured(rank.measure, rival, better)]
        ahead.append(f"{better} {'>' if rank.direction == 'most' else '<'} {amount}")
        return [*found, f"count({better}, {one(ahead)}, {rank.place - 1})"]

    def _amount(self, measure: Join) -> str:
        counted = getattr(measure.relation, "sort", "") != "measure"
        return self.fresh("N" if counted else measure.relation.predicate)  # type: ignore[union-attr]

    def measured(self, measure: Join, subject: str, amount: str) -> Goals:
        relation, anchors = measure.relation, measure.anchors
        assert isinstance(relation, Relation)
        if relation.sort != "measure":
            return [self.count(anchors[0], amount, lambda other: [self.call(relation, subject, other)])]
        others = [self.variable(anchor) for anchor in anchors]
        goals = [goal for anchor, other in zip(anchors, others, strict=True) for goal in self.things(anchor, other)]
        checked = [f"number({amount})"] * (relation.label == "unchecked")
        return [*goals, self.call(relation, subject, *others, amount), *checked]

    def call(self, relation: Relation, subject: str, *others: str) -> str:
        arguments = [*others[: relation.position], subject, *others[relation.position :]]
        if relation.label == UNKNOWN:
            return "fail"
        if relation.stored and relation.sort == "attribute" and relation.predicate != "color":
            return f"attribute({arguments[0]}, {atom(relation.predicate)}, {arguments[1]})"
        if relation.stored and relation.sort != "attribute":
            return f"relation({atom(relation.predicate)}, {', '.join(arguments)})"
        predicate = (TABLE_1 if self.dialect.paper else {}).get(relation.predicate, relation.predicate)
        return f"{atom(predicate)}({', '.join(arguments)})"

    def conditions(self, conditions: tuple[Condition, ...], subject: str, *, bound: bool = False) -> Goals:
        turns = [_turn(condition) for condition in conditions]
        needless = (bound and self.dialect.named) or min(turns) < (5 if self.dialect.named else 0)
        if needless or any(isinstance(condition, Kind | Name) for condition in conditions):
            conditions = tuple(condition for condition in conditions if not isinstance(condition, Anything))
        elif min(turns) > _turn(Anything()) and not bound:
            conditions = (Anything(), *conditions)
        goals: Goals = []
        for number, each in enumerate(sorted(conditions, key=_turn)):
            goals += self.condition(each, subject, bound=bound or number > 0)
        return goals

    def condition(self, condition: Condition, subject: str, *, bound: bool = False) -> Goals:
        match condition:
            case Anything() if self.dialect.named:
                return [f"entity({subject})"]
            case Anything(predicate):
                return [f"{'seen' if predicate == 'seen' else 'thing'}({subject})"]
            case Property(predicate):
                return [f"{atom(predicate)}({subject})"]
            case Name(names, kind) if self.dialect.names and names:
                called = any_of([[f"{self.dialect.names}({subject}, {atom(name)})"] for name in names])
                return [*called, *(self.condition(Kind((kind,)), subject) if kind else ())]
            case Name((name,)):
                return [] if subject == value(name) else [f"{subject} = {value(name)}"]
            case Name(names):
                return [f"member({subject}, [{', '.join(map(atom, names))}])"]
            case Kind(names, roughly):
                return any_of(
                    [[f"{'called' if roughly else self.dialect.kind}({subject}, {atom(name)})"] for name in names]
                )
            case Value(attribute, names):
                stored = Relation(attribute, sort="attribute", stored=True, label="" if attribute else UNKNOWN)
                return any_of([[self.call(stored, subject, atom(name))] for name in names])
            case Room():
                return self.statement(condition)
            case Things(rank=Degree()) if bound:
                best = self._unnamed(condition)
                return [*self.things(condition, best), f"{best} = {subject}"]
            case Things(conditions):
                return (
                    self.things(condition, subject)
                    if condition.rank
                    else self.conditions(conditions, subject, bound=bound)
                )
            case Join():
                return self._join(condition, subject, ())
            case Affected(direction, by, directly):
                goals, cause = self.changes(by)
                if direction not in self.dialect.directions:
                    return [*goals, f"{direction}({cause}, {subject})"]
                return [*goals, _causing(cause, f"{direction}({subject})", directly)]
            case Not(part):
                return [_not(self.condition(part, subject, bound=True))]
            case And(parts):
                return self.conditions(parts, subject, bound=bound)
            case Or(parts):
                return any_of([self.condition(part, subject, bound=bound) for part in parts])
        return ["fail"]

    def _join(self, join: Join, subject: str, others: tuple[str, ...]) -> Goals:
        if len(others) == len(join.anchors):
            return self._related(join.relation, subject, others)
        anchor = join.anchors[len(others)]
        if isinstance(join.relation, Exceeds) and isinstance(number := anchor.conditions[0], Number):
            amount = self._amount(join.relation.measure)
            return [
                *self.measured(join.relation.measure, subject, amount),
                f"{amount} {join.relation.comparison} {number.value}",
            ]
        return self.quantified(anchor, lambda other: self._join(join, subject, (*others, other)), subject)

    def _related(self, relation: Any, subject: str, others: tuple[str, ...]) -> Goals:
        self.anchors += [(subject, getattr(relation, "name", "like"), other) for other in others]
        match relation:
            case Exceeds(comparison, measure):
                own, other = self._amount(measure), self._amount(measure)
                goals = [*self.measured(measure, others[0], other), *self.measured(measure, subject, own)]
                return [*goals, *[f"{subject} \\== {others[0]}"] * ("=" in comparison), f"{own} {comparison} {other}"]
            case Alike(Relation() as attribute, same):
                own = self.fresh(attribute.predicate)
                other = own if same else self.fresh(attribute.predicate)
                goals = [self.call(attribute, others[0], other), self.call(attribute, subject, own)]
                return [*goals, f"{subject} \\== {others[0]}" if same else f"{own} \\== {other}"]
        return [self.call(relation, subject, *others)]


def _causing(cause: str, effect: str, directly: bool) -> str:
    return f"{'directly' if directly else 'cause'}({cause}, {effect})"
