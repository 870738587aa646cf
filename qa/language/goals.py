"""A question as a goal, with what answering needs to know of it: its presuppositions, witnesses and referent."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from qa.language.forms import (
    NONE,
    And,
    Causes,
    Choose,
    Claim,
    Count,
    Effects,
    Identify,
    Join,
    Kind,
    Name,
    Not,
    Or,
    Outnumber,
    Quantity,
    Question,
    Relate,
    Statement,
    Things,
    Together,
    Union,
    Whether,
    Which,
    group_of,
    is_named,
    rewritten,
    valued,
    walk,
)
from qa.language.presuppositions import entails, presupposed
from qa.language.readings import ANSWER, WITNESS, Goal, Presupposition
from qa.language.writer import Dialect, Goals, Writer, any_of, conjunction, one, value
from qa.logic.terms import atom


def goal_of(question: Question, dialect: Dialect, describe: Callable[[Things], str], *, listing: bool = False) -> Goal:
    """`listing` is whether all that fits is wanted, whatever the words say."""
    if dialect.photographed and not dialect.paper and isinstance(question, Which | Identify | Count):
        question = rewritten(question, _roughly_anchored)
    listing = _is_a_set(question, dialect, listing)
    may_be_empty = listing and not (dialect.photographed or dialect.paper)
    granted = presupposed(question, may_be_empty) if dialect.presupposing and not dialect.named else []
    meant = question.things if isinstance(question, Which | Identify) and not (listing or dialect.named) else None
    writer = Writer(dialect)
    opening = [
        f"presuppose({one(writer.things(things, writer.variable(things)))})"
        for things in granted
        if not (dialect.paper or things is meant or any(entails(other, things) for other in granted))
    ]
    referent = writer.variable(meant) if meant else None
    if referent:
        *located, asked = writer.members(question, ANSWER, referent)
        body = [*(located if dialect.paper else [f"presuppose({one(located)})"]), asked]
    elif listing:
        member = writer.fresh(
            "X" if dialect.named else question.attribute.predicate if isinstance(question, Identify) else "class"
        )
        body = [f"distinct_values({member}, {one(writer.members(question, member))}, {ANSWER})"]
        body += [f"{ANSWER} \\== []"] * dialect.paper
    else:
        body = writer.question(question)
    return Goal(
        conjunction([*opening, *body]),
        tuple(Presupposition(things_goal(things, dialect), describe(things)) for things in granted),
        conjunction(_witnesses(question, Writer(dialect))),
        statement_goal(question.statement, dialect) if isinstance(question, Whether) else None,
        conjunction([*opening, *writer.members(question, ANSWER)]) if listing and not dialect.paper else None,
        referent,
        tuple((link, other) for subject, link, other in writer.anchors if subject == referent and _is_located(meant)),
    )


def statement_goal(statement: Statement, dialect: Dialect) -> str:
    return conjunction(Writer(dialect).statement(statement))


def things_goal(things: Things, dialect: Dialect) -> str:
    """A goal whose solutions bind Witness to each of the things."""
    return conjunction(Writer(dialect).things(things, WITNESS))


def _roughly_anchored(node: Any) -> Any:
    """Who speaks of "the table" in a photo may mean what perception calls a desk."""

    def roughly(things: Things) -> Things:
        noun, *rest = things.conditions
        if isinstance(noun, Kind) and things.article != "a" and not things.quantity:
            return replace(things, conditions=(replace(noun, roughly=True), *rest))
        return things

    return replace(node, anchors=tuple(map(roughly, node.anchors))) if isinstance(node, Join) else node


def _is_a_set(question: Question, dialect: Dialect, listing: bool) -> bool:
    """Whether the answer is all the values that fit."""
    match question:
        case Identify(aggregate=aggregate) if aggregate:
            return False
        case Which(things, every) | Identify(_, things, every):
            whole = isinstance(question, Which) and not dialect.photographed
            several = isinstance(group_of(things), Together | Union)
            return dialect.named or dialect.paper or listing or every or whole or several
        case Effects(_, things):
            return listing or things is None or not is_named(things)
    return isinstance(question, Relate | Causes)


def _is_located(things: Things | None) -> bool:
    """Whether every solution binds the anchors of its joins."""
    hiding = (node for node in walk(things) if isinstance(node, Not | Or) and Join in map(type, walk(node)))
    counting = (node for node in walk(things) if isinstance(node, Quantity) or getattr(node, "counts", False))
    return not any(hiding) and not any(counting)


def _witnesses(question: Question, writer: Writer) -> Goals:
    """The objects that an answer names, counts or finds; or else the entities that the question names."""
    dialect = writer.dialect
    match question:
        case Count(things):
            return writer.things(values.anchors[0] if (values := valued(things)) else things, WITNESS)
        case Which(things) if dialect.named and not dialect.names:
            return [*writer.things(things, WITNESS), f"{ANSWER} = {WITNESS}"]
        case Identify(_, things, _, aggregate) if aggregate:
            return writer.things(things, WITNESS)
        case Which() | Identify():
            return writer.members(question, ANSWER, WITNESS)
        case Effects() | Causes() if _is_a_set(question, dialect, False):
            return [*writer.members(question, ANSWER), f"arg(1, {ANSWER}, {WITNESS})"]
        case _ if dialect.named:
            names = dict.fromkeys(name for node in walk(question) if isinstance(node, Name) for name in node.names)
            return [f"member({WITNESS}, [{', '.join(map(atom, names))}])"]
    claims = question.alternatives if isinstance(question, Choose) else [("yes", getattr(question, "statement", None))]
    found = [
        [*writer.things(things, WITNESS), f"{ANSWER} = {value(label)}"]
        for label, claim in claims
        for things in _subjects(claim)
    ]
    return any_of(found) if found else ["fail"]


def _subjects(statement: Any) -> list[Things]:
    """What is there if a statement holds."""
    match statement:
        case And(parts) | Or(parts):
            return [things for part in parts for things in _subjects(part)]
        case Outnumber(_, first, second):
            return [*_subjects(first), *_subjects(second)]
        case Claim(subject, predicate):
            return [things.having(predicate) for things in _subjects(subject)]
        case Things() if (group := group_of(statement)) and len(statement.conditions) == 1 and not statement.rank:
            return _subjects(group) * (statement.quantity != NONE)
        case Things() if statement.quantity != NONE and not valued(statement):
            return [replace(statement, quantity=None)]
    return []
