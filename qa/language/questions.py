"""What a whole sentence could ask, given the meaning of its phrases and the cues among the words passed over."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from qa.language.forms import (
    ALL,
    ANYTHING,
    CLASS,
    IT,
    OPEN,
    WHAT,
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
    Couple,
    Effects,
    Exceeds,
    Identify,
    Join,
    Kind,
    Name,
    Not,
    Or,
    Outnumber,
    Property,
    Quantity,
    Question,
    Relate,
    Relation,
    Room,
    Things,
    Together,
    Union,
    Value,
    Whether,
    Which,
    WhichRoom,
    attribute_of,
    group_of,
    is_about,
    is_bare,
    is_named,
    members_of,
    reverse,
    rewritten,
    valued,
    walk,
)
from qa.language.lexicon import Lexicon

Asked = Iterator[tuple[str, Question, float]]  # the kind of answer, the question, and its cost before any training
_LISTING = frozenset(("list", "enumerate", "describe"))
_AUXILIARIES = frozenset(("is", "are", "was", "were", "do", "does", "did", "can", "could", "will", "would", "has"))


class Cues(NamedTuple):
    given: frozenset[str]
    binding: frozenset[str]  # those that a reading must heed
    opening: frozenset[str]
    closing: frozenset[str]
    words: tuple[str, ...]

    @property
    def is_polar(self) -> bool:
        """Whether a clause starts as "Is the ...?" does, and not as "Can you ...?"."""
        triples = zip(self.words, self.words[1:], self.words[2:], strict=False)
        return any(a in ("^", ",") and b in _AUXILIARIES and c not in ("you", "u") for a, b, c in triples)


def questions(category: str, form: Any, cues: Cues, lexicon: Lexicon) -> Asked:
    if "commonest" in cues.given:  # "the most common colour" is that of anything
        form = rewritten(form, lambda node: ANYTHING if node == OPEN else IT if node == IT else node)
    nodes = list(walk(form))
    if (cost := _unsaid(nodes)) is None:
        return
    if "times" in cues.words and not any(isinstance(node, Outnumber) and node.factor != 1 for node in nodes):
        return
    for asks, question, own in _questions(category, form, nodes, cues, lexicon):
        if Couple in map(type, nodes) and asks != "relation":
            continue
        if cues.binding <= _heeded(asks, question, nodes, cues, lexicon) and asks in lexicon.source.get(
            "asks", (asks,)
        ):
            yield asks, _with_adverbs(question, cues.given, lexicon), cost + own


def _unsaid(nodes: list[Any]) -> float | None:
    """The cost of what a form leaves unsaid, or None if that leaves it no meaning."""
    cost = 0.0
    for node in nodes:
        match node:
            case Join(Relation(sort="role"), anchors) if anchors[0] is OPEN:
                cost += 1.2
            case Join(_, anchors) if anchors and anchors[0] is OPEN:
                return None
            case Things((Kind(),), other=True, asked="") if sum(isinstance(each, Kind | Name) for each in nodes) == 1:
                return None  # other than what?
            case Alike(None):
                return None
            case Things() if node is IT:
                return None
    return cost


def _heeded(asks: str, question: Question, nodes: list[Any], cues: Cues, lexicon: Lexicon) -> set[str]:
    parts = set(map(type, nodes))
    numeric = Outnumber in parts or any(isinstance(n, Quantity) and not n.comparison[0].isalpha() for n in nodes)
    measured = isinstance(question, Identify) and question.attribute.sort == "measure"
    relations = {node.predicate for node in nodes if isinstance(node, Relation)}
    heeds = {
        "what": asks != "whether",
        "count": asks == "count" or measured or (asks == "whether" and numeric and "how" not in cues.words),
        "kind": asks != "count" and not numeric,
        "total": True,
        "distinct": asks == "count",
        "mean": measured,
        "range": any(getattr(node, "limit", None) for node in nodes),
        "commonest": getattr(question, "aggregate", "") == "commonest",
        asks: True,
        "room": asks == "room" or Room in parts,
        "how": asks in ("direction", "effect", "cause", "relation"),
        "why": asks in ("whether", "cause"),
        "reason": asks == "cause",
        "effect": Change in parts,
        "cause": Change in parts,
        "relation": asks == "relation",
        "foremost": Change in parts,
        "directly": bool(parts & {Change, Join}),
        "indirectly": bool(
            relations & {name for pair in lexicon.source.get("indirectly", {}).items() for name in pair}
        ),
    }
    return {cue for cue, heeded in heeds.items() if heeded}


def _with_adverbs(question: Question, cues: frozenset[str], lexicon: Lexicon) -> Question:
    chains = lexicon.source.get("indirectly", {})
    renamed = chains if "indirectly" in cues else {chain: step for step, chain in chains.items()}

    def changed(node: Any) -> Any:
        if isinstance(node, Relation) and node.predicate in renamed:
            return replace(node, predicate=renamed[node.predicate])
        direct = isinstance(node, Affected | Effects | Causes) and "indirectly" not in cues
        return replace(node, directly=True) if direct else node

    return rewritten(question, changed) if cues & {"directly", "indirectly", "foremost"} else question


def _questions(category: str, form: Any, nodes: list[Any], cues: Cues, lexicon: Lexicon) -> Asked:
    asked = [node for node in nodes if isinstance(node, Things) and node.asked]
    if "room" in cues.given and (category == "nothing" or (category == "things" and is_bare(form) and form.asked)):
        yield "room", WhichRoom(), 0
    if category == "things" and is_about(form, Room):
        rooms = next(condition for condition in form.conditions if not isinstance(condition, Anything))
        yield from _polar(rooms, list(walk(rooms)), cues) if "room" in cues.given else ()
        return
    if len(asked) > 1 or category == "nothing":
        return
    if asked:
        if category in ("things", "statement") and (things := _rooted(form)):
            yield from _about(things, cues, lexicon)
    elif category == "things":
        telling = valued(form) or form.rank or isinstance(form.conditions[0], Join) or cues.given & {"what", "count"}
        cost = (
            0.5 if telling else 1 if lexicon.named or (form.plural and form.article == "the") else 3
        ) + 3 * cues.is_polar
        if cues.is_polar and not (group_of(form) or valued(form) or cues.given & {"what", "count"}):
            return
        said = replace(form, asked="count" if "count" in cues.binding else "what")
        yield from ((asks, question, own + cost) for asks, question, own in _about(said, cues, lexicon))
    elif category == "statement":
        yield from _polar(form, nodes, cues)
        if (
            lexicon.named
            and isinstance(form, Claim)
            and not (cues.is_polar or is_named(form.subject) or form.subject.quantity)
        ):
            completed = _about(form.subject.having(form.predicate), cues, lexicon)  # "The organism to die would be ..."
            yield from ((asks, question, cost + 0.5) for asks, question, cost in completed)
    elif category == "condition":  # "The fox feeds on ..."
        if lexicon.named and isinstance(form, Join) and not cues.is_polar:
            yield from ((asks, question, cost + 1) for asks, question, cost in _about(WHAT.having(form), cues, lexicon))
    elif category == "outcome":
        yield from [("direction", form, 0)] * (not cues.is_polar or bool(cues.given & {"what", "how"}))
    elif category == "premise":
        backwards = cues.given & {"reason", "why"} or "cause" in cues.opening or "reason" in cues.closing
        backwards = bool(backwards or ("what" in cues.opening and "effect" not in cues.given))
        yield "effect", Effects(form), 0.7 + 2 * backwards
        yield from [("cause", Causes(form[0]), 0.7 + 2 * (not backwards))] * (len(form) == 1)
    elif type(rivals := group_of(form[1])) is Or and len(rivals.parts) == 2 and (labels := _labels(rivals.parts)):
        first, second = members_of(form[1])
        claims = Outnumber(form[0], first, second), Outnumber(form[0], second, first)
        yield "choose", Choose(tuple(zip(labels, claims, strict=True)), "equal"), 0


def _holds_asked(form: Any) -> bool:
    return any(isinstance(node, Things) and node.asked for node in walk(form))


def _rooted(form: Any) -> Things | None:
    """The things asked for, with all that a form says of them: "The lamp is on what?" becomes "what the lamp is on"."""
    if isinstance(form, Claim):
        plain = form.subject.quantity is None or (form.subject.quantity == ALL and not _holds_asked(form.subject))
        if _holds_asked(form.predicate):
            return _raised(form.predicate, form.subject) if plain else None
        return _rooted(form.subject.having(form.predicate)) if plain else None
    if not isinstance(form, Things) or form.asked:
        return form if isinstance(form, Things) else None
    holder = next(condition for condition in (*form.conditions, None) if condition is None or _holds_asked(condition))
    if holder is None or form.quantity or form.rank:
        return None
    rest = tuple(condition for condition in form.conditions if condition is not holder)
    if isinstance(holder, Together) and len(holder.parts) == 2 and rest:  # "Mice and what eat seeds?"
        known, unknown = holder.parts
        return unknown.having(*rest, Not(And((known,)))) if unknown.asked else None
    return _raised(holder, replace(form, conditions=rest)) if rest else None


def _raised(condition: Condition, subject: Things) -> Things | None:
    denied = isinstance(condition, Not)
    join = condition.part if isinstance(condition, Not) else condition
    if isinstance(join, Things) and len(join.conditions) == 1 and not join.rank:  # "... is a predator of what?"
        join = join.conditions[0]
    if isinstance(join, Join):
        at = next((at for at, anchor in enumerate(join.anchors) if _holds_asked(anchor)), None)
        if at is not None and (join.anchors[at].asked or not denied):
            said = reverse(join, subject, at)
            return _rooted(join.anchors[at].having(Not(said) if denied else said))
    return None


def _about(things: Things, cues: Cues, lexicon: Lexicon) -> Asked:
    counting = things.asked == "count"
    every = things.quantity == ALL or not _LISTING.isdisjoint(cues.words)
    if things.quantity not in (None, ALL):
        return
    excludes = any(isinstance(node, Not | Alike) for node in walk(things))
    cost = 2.0 * (things.other and not excludes and not lexicon.named)
    things = replace(things, asked="", quantity=None, plural=things.plural or every, other=False)
    things = replace(things, conditions=tuple(_pooled(condition, lexicon) for condition in things.conditions))
    said = [condition for condition in things.conditions if not isinstance(condition, Anything)]
    links = {node.name for node in map(_relation, said) if node}
    if things.conditions[0] == Anything("seen") and links.isdisjoint(lexicon.source.get("surfaces", ())):
        things = replace(things, conditions=(Anything(), *things.conditions[1:]))
    if values := valued(things):
        attribute, owner = attribute_of(values), values.anchors[0]
        if len(said) > 1 or owner.quantity not in (None, ALL):
            return
        if "commonest" in cues.given and not counting:
            yield attribute.predicate, Identify(attribute, owner, aggregate="commonest"), cost
        if counting and attribute.sort == "attribute":
            yield "count", Count(things), cost
        else:
            pooled = cues.given & {"total", "mean"} if attribute.sort == "measure" and not is_named(owner) else ()
            every, owner = things.plural or owner.quantity == ALL, replace(owner, quantity=None)
            asks = {"whereabouts": "where"}.get(attribute.predicate, attribute.predicate)
            if attribute != CLASS:
                yield asks, Identify(attribute, owner, every, max(pooled, default="")), cost
            elif not _names_itself(owner, lexicon, strictly=True):
                yield "what", Which(owner, every), cost
    elif "commonest" in cues.given and not (counting or lexicon.named):
        yield "class", Identify(CLASS, things, aggregate="commonest"), cost
    elif lexicon.named and (subject := _only_named(things)) and not counting:
        yield from _about_a_name(subject, cues, lexicon)
    elif lexicon.named and len(said) == 2 and is_named(things) and getattr(said[1], "direction", "") == "affect":
        yield "direction", Effects(said[1].by, Things((said[0],))), 0  # type: ignore[union-attr]
    elif counting:
        if not (is_named(things) and len(said) == 1) and not (things.rank and not lexicon.named):
            yield "count", Count(things), cost + 3 * (not said) * (not things.plural) + 2 * is_named(things)
    elif not _names_itself(things, lexicon, strictly="kind" in cues.given):
        yield "what", Which(things, every), cost + 4 * is_named(things) + 2 * is_bare(things)
        if getattr(last := things.conditions[-1], "direction", "") == "affect":
            yield "effect", Effects(last.by), 2  # type: ignore[union-attr]  # for options that say how


def _pooled(condition: Condition, lexicon: Lexicon) -> Condition:
    """ "What is on the desk and the shelf?" asks about each, since nothing is on both."""
    if (
        isinstance(condition, Join)
        and (link := _relation(condition))
        and link.name in lexicon.source.get("exclusive", ())
    ):
        group = group_of(anchor := condition.anchors[0])
        if isinstance(group, Together) and anchor.conditions == (group,) and not anchor.quantity:
            return Join(link, (Things((Union(group.parts),)),))
    return condition


def _relation(condition: Condition) -> Relation | None:
    return condition.relation if isinstance(condition, Join) and isinstance(condition.relation, Relation) else None


def _only_named(things: Things) -> Things | None:
    said = tuple(condition for condition in things.conditions if not isinstance(condition, Anything))
    return Things(said) if len(said) == 1 and is_about(said[0], Name) and not things.rank else None


def _about_a_name(things: Things, cues: Cues, lexicon: Lexicon) -> Asked:
    """ "What is the fox?" asks for the first of a domain's attributes; "What is the fox to the hare?" relates them."""
    if len(pair := members_of(things)) == 2 and "relation" in cues.given and lexicon.relating:
        yield "relation", Relate(lexicon.relating, *pair), -2
    if (name := next(iter(lexicon.source.get("attributes", ())), None)) and (
        "represent" in cues.words or not {"do", "does"} & {*cues.words}
    ):
        yield name, Identify(Relation(name, sort="attribute"), things), 1.5


def _names_itself(things: Things, lexicon: Lexicon, *, strictly: bool) -> bool:
    """ "What does the television show?" is not "What is the television?"; `strictly`, "a lamp" is no kind of lamp."""
    said = [condition for condition in things.conditions if not isinstance(condition, Anything)]
    if lexicon.named or not said or (not strictly and (things.rank or len(said) > 1)):
        return False
    if isinstance(said[0], Kind):
        known = {name for pair in lexicon.vocabulary.kinds for name in pair} | {*lexicon.vocabulary.classes}
        members = sum(kind == said[0].names[0] for _, kind in lexicon.vocabulary.kinds)
        return said[0].names[0] in known and members < 2
    return isinstance(said[0], Room)


def _polar(statement: Any, nodes: list[Any], cues: Cues) -> Asked:
    match statement:
        case Things() if not statement.quantity and (valued(statement) or (is_bare(statement) and not cues.is_polar)):
            return
        case Outnumber(">" | "<" as comparison, first, second) if "count" in cues.given and "many" in cues.words:
            yield "count", Count(first, second) if comparison == ">" else Count(second, first), -0.5
        case Claim(subject, Affected("affect", by)) if cues.given & {"how", "what"}:
            yield "direction", Effects(by, subject), 0
    described = isinstance(statement, Things) and statement.article == "the" and type(statement.conditions[0]) is Join
    yield "whether", Whether(statement), 2.5 * described
    yield from _either_or(statement, nodes, cues)


def _either_or(statement: Any, nodes: list[Any], cues: Cues) -> Asked:
    """A lone "or" may offer a choice, between sides that differ in one thing."""
    disjunctions = [node for node in nodes if type(node) is Or]
    if len(disjunctions) != 1 or any(isinstance(node, Outnumber | Quantity | Together) for node in nodes):
        return
    sides = disjunctions[0].parts
    claims = [side for side in sides if isinstance(side, Claim)]
    unrelated = len({claim.subject for claim in claims}) > 1 and len({claim.predicate for claim in claims}) > 1
    denied = any(isinstance(node, Not) and disjunctions[0] in walk(node) for node in nodes)
    if unrelated or denied or not (labels := _labels(sides)):
        return
    if isinstance(statement, Claim):
        offered = statement.subject.article != "a"
    else:
        offered = isinstance(statement, Or) and not any(isinstance(side, Things) for side in sides)
    cost = -1 if (offered and "there" not in cues.words) or "what" in cues.binding else 1.5
    alternatives = zip(labels, (_taking(side, statement) for side in sides), strict=True)
    yield "choose", Choose(tuple(alternatives), "neither"), cost + 3 * ("either" in cues.words)


def _taking(side: Any, statement: Any) -> Any:
    def taken(node: Any) -> Any:
        if isinstance(node, Things) and node.conditions[0] is side and isinstance(side, Things):
            return side.having(*node.conditions[1:])
        return side if type(node) is Or else node

    return rewritten(statement, taken)


def _labels(sides: tuple[Any, ...]) -> tuple[str, ...] | None:
    """The word that tells each side of an either/or question from the others."""

    def label(node: Any) -> str:
        if isinstance(node, Exceeds):
            return node.label
        if isinstance(node, Relation | Property):
            return node.label or node.predicate
        return node.names[0] if isinstance(node, Kind | Name | Value | Room) and node.names else ""

    named = [list(filter(None, map(label, walk(side)))) for side in sides]
    labels = tuple(next((name for name in names if not all(name in other for other in named)), "") for names in named)
    return labels if all(labels) and len(set(labels)) == len(labels) else None
