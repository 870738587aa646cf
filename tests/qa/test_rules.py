"""Goals and rules files as Prolog programmers write them."""

import json
import os
import subprocess
import sys
from math import comb

import pytest

from qa import ask, query
from qa.logic import sessions
from qa.logic.engine import GoalError, TimeLimitError
from tests.helpers import EXAMPLE, ROOT, mwqa, probabilities, scene, segment
from worlds.errors import SetupError

POND = [("tadpole", "algae"), ("pike", "tadpole"), ("leech", "pike"), ("pike", "leech")]
ROOM = scene(segment("s1", {"sofa": 0.75}, "red"), segment("s2", {"lamp": 0.5}))
DICE = "pips(0, 0).\npips(N, S) :- N > 0, choose(die(N), [0, 1], D), M is N-1, pips(M, R), S is R+D.\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text, encoding="utf-8"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding=encoding)
        return path

    return written


def found(goal, source=POND, **options):
    return probabilities(query(source, goal, **options), "X")


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=100, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("source", "change", "goal", "during", "after"),
    [
        (POND, "assertz(eats(pike, snail))", "eats(pike, X)", {"tadpole", "leech", "snail"}, {"tadpole", "leech"}),
        (POND, "retract(foodwebs:sure(pike, leech))", "eats(pike, X)", {"tadpole"}, {"tadpole", "leech"}),
        (ROOM, "asserta(color(s2, red))", "color(X, red)", {"s1", "s2"}, {"s1"}),
        (ROOM, "retractall(box(s1, _, _, _))", "segment(X)", {"s2"}, {"s1", "s2"}),
        (ROOM, "assertz(class(s1, lamp))", "class(X, lamp)", {"s1", "s2"}, {"s2"}),
        (ROOM, "assertz(last(_, mine))", "last([a, b], X)", None, {"b"}),
    ],
)
def test_what_a_goal_changes_ends_with_it(source, change, goal, during, after):
    if during:
        assert found(f"{change}, {goal}", source).keys() == during
    else:
        query(source, change)
    assert found(goal, source).keys() == after


@pytest.mark.parametrize("ending", ["true", "throw(oops)", "repeat, fail"])
def test_a_predicate_that_a_goal_made_is_gone(ending):
    try:
        assert found(f"assertz(mine(1)), mine(X), {ending}", time_limit=0.2) == {1: 1}
    except GoalError, TimeLimitError:
        assert ending != "true"
    with pytest.raises(GoalError, match="no predicate mine/1"):
        found("mine(X)")


def test_each_world_starts_from_the_same_database(write):
    rules = write("r.pl", ":- dynamic tally/1.\ntally(0).\nnext(M) :- retract(tally(N)), M is N+1, assertz(tally(M)).")
    for _ in range(2):
        assert found("class(s1, sofa), next(_), next(X)", ROOM, rules=rules) == {2: 0.75}


def test_a_rule_of_the_domain_cannot_be_asserted():
    with pytest.raises(GoalError, match="has_role/2"):
        query(POND, "assertz(has_role(pike, producer))")


def test_choices_are_remembered_from_world_to_world():
    goal = "once(class(_, _)), choose(a, [1, 2], _A), choose(b, [10, 20], _B), choose(a, [1, 2], _C), X is _A+_B+_C"
    assert found(goal, ROOM) == pytest.approx(dict.fromkeys([12, 14, 22, 24], 0.875 / 4))


def test_catch_does_not_hide_a_choice():
    assert found("catch(choose(side, [left, right], X), _, X = lost)") == {"left": 0.5, "right": 0.5}


@pytest.mark.parametrize(
    "goal",
    ["catch(idle, _, true)", "repeat, catch(idle, _, fail)", "again", "catch_with_backtrace(idle, _, true)"],
)
def test_catch_does_not_keep_the_time_limit(goal, write):
    rules = write("r.pl", "idle :- repeat, fail.\nagain :- catch(idle, _, again).")
    with pytest.raises(TimeLimitError, match=r"0\.1 s"):
        query(POND, goal, rules=rules, time_limit=0.1)
    assert isinstance(sessions.current().prolog, sessions.Embedded)
    assert found("catch(throw(ball), X, true)") == {"ball": 1}


def test_a_goal_may_have_a_time_limit_of_its_own():
    assert found("catch(call_with_time_limit(0.01, (repeat, fail)), _, X = late)") == {"late": 1}


def test_a_goal_that_no_signal_reaches_is_given_up():
    code = f"""
from qa import query
for _ in range(2):
    try:
        query({POND}, "sig_atomic(sleep(60))", time_limit=0.1)
    except TimeoutError:
        print(query({POND}, "eats(tadpole, X)")[0].bindings["X"])
"""
    assert python(code).split() == ["algae", "algae"]


@pytest.mark.parametrize(
    ("directive", "header"),
    [
        ("ensure_loaded(lib/shared)", ""),
        ("consult('lib/shared.pl')", ""),
        ("[lib/shared]", ""),
        ("include(lib/shared)", ""),
        ("use_module(lib/shared)", ":- module(shared, [prey/1])."),
    ],
)
def test_files_share_others_and_edits_are_seen(directive, header, write):
    write("lib/shared.pl", f"{header}\n:- include(deeper).")
    files = [write(f"{name}.pl", f":- {directive}.\n{name}(X) :- prey(X).") for name in ("one", "two")]
    for name in ("algae", "żaba", "algae"):
        write("lib/deeper.pl", f"prey('{name}').", "utf-8-sig")
        for file in files * 2:
            assert found(f"{file.stem}(X)", rules=file) == {name: 1}


def test_an_edit_to_an_included_file_reaches_evidence_and_words(write):
    rules = write("main.pl", ":- include(more).")
    for name, cosy in (("sofa", 1), ("lamp", 0.75)):
        write("more.pl", f"known :- class(_, {name}).\nspot_{name}(X) :- class(X, {name}).")
        assert found("class(X, sofa)", ROOM, rules=rules, given="known") == {"s1": pytest.approx(cosy)}
        assert f"spot_{name}" in ask(ROOM, f"Is there a spot {name}?", rules=rules).query


def test_modules_of_one_name_in_two_folders(write):
    files = {name: write(f"{name}/rules.pl", f":- module(mine, [who/1]).\nwho({name}).") for name in ("a", "b")}
    for name in "abab":
        assert found("who(X)", rules=files[name]) == {name: 1}


def test_files_may_load_each_other(write):
    write("b.pl", ":- ensure_loaded(a).\nb(1).")
    assert found("a(X)", rules=write("a.pl", ":- ensure_loaded(b).\na(X) :- b(X).")) == {1: 1}


@pytest.mark.parametrize(
    ("helper", "cause"),
    [
        ("\nbad(.", r"line 2 of .*helper\.pl: Syntax"),
        ("own(2).", "two files define own/1"),
        ("eats(heron, pike).", "redefines eats/2"),
        (":- assertz(eats(heron, pike)).", "redefines eats/2"),
        ("name('café').", "UTF-8"),
        (":- ensure_loaded(nowhere).", "nowhere"),
    ],
)
def test_a_fault_in_a_loaded_file_is_named(helper, cause, write):
    write("helper.pl", helper, "latin-1")
    with pytest.raises(GoalError, match=cause):
        query(POND, "true", rules=write("main.pl", "own(1).\n:- ensure_loaded(helper)."))


@pytest.mark.parametrize(
    "directive",
    [":- table\n  up/2.", ":-table\tup/2, other/1.", ":- table(up/2).", ":- % cyclic\n table /* é */ up/2."],
)
def test_tables_however_they_are_declared(directive, write):
    write(
        "up.pl",
        f"{directive}\nup(A, B) :- up(A, C), eats(C, B).\nup(A, B) :- eats(A, B).\nother(C) :- C=table, true.",
    )
    rules = write("main.pl", ":- include(up).")
    assert found("up(pike, X), other(table)", rules=rules).keys() == {"tadpole", "algae", "leech", "pike"}


@pytest.mark.parametrize("body", ["up(A, C), eats(C, B)", "eats(A, C), up(C, B)", "eats(A, C), via(C, B)"])
def test_endless_recursion_names_the_rule_to_table(body, write):
    text = f"top(X) :- up(pike, X).\nup(A, B) :- eats(A, B).\nup(A, B) :- {body}.\nvia(A, B) :- up(A, B)."
    with pytest.raises((GoalError, TimeLimitError), match=":- table up/2"):
        query(POND, "top(X)", rules=write("r.pl", text), time_limit=0.2)


def test_long_integers_come_back_and_print():
    (solution,) = query(POND, "X is -(7**6000), Y = [X]")
    assert solution.bindings == {"X": -(7**6000), "Y": [-(7**6000)]}
    assert str(pow(7, 6000, 10**12)) in repr(solution)
    for flags in ([], ["--json"]):
        assert "1" + "0" * 4500 in mwqa("query", EXAMPLE, "X is 10**4500", *flags).stdout


def test_an_estimate_says_so(write):
    rules = write("dice.pl", DICE)
    exact = query(POND, "pips(4, X)", rules=rules, worlds=16)
    assert probabilities(exact, "X") == pytest.approx({k: comb(4, k) / 16 for k in range(5)})
    assert not exact.estimated and not any(solution.estimated for solution in exact)
    assert all(solution.estimated for solution in query(POND, "pips(5, X)", rules=rules, worlds=16))
    missed = query(POND, "pips(20, 20)", rules=rules, worlds=16)
    assert missed == [] and missed.estimated and "estimated" in repr(missed)
    arguments = "query", EXAMPLE, "pips(5, X)", "--rules", rules, "--worlds", 16
    assert "an estimate" in mwqa(*arguments).stdout
    assert json.loads(mwqa(*arguments, "--json").stdout.splitlines()[0])["estimated"]


@pytest.mark.parametrize(("dice", "estimated"), [(3, False), (8, True)])
def test_an_estimated_answer_has_a_note(dice, estimated, write):
    rules = write("dice.pl", f"{DICE}prize(X) :- class(X, sofa), pips({dice}, S), S > 1.")
    answer = ask(ROOM, "Is there a prize?", rules=rules, worlds=16)
    assert (answer.status, "estimate" in (answer.note or "")) == ("answered", estimated)


@pytest.mark.parametrize("first", ["", f"query({POND}, 'true')"])
def test_inside_a_loop_over_pyswip(first):
    code = f"""
from qa import query
{first}
from pyswip import Prolog
print([query({POND}, f"eats({{row['A']}}, X)")[0].bindings["X"] for row in Prolog.query("member(A, [tadpole, leech])")])
"""
    assert python(code) == "['algae', 'pike']"


def test_the_sandbox_bounds_memory_and_goes_on(monkeypatch):
    monkeypatch.setattr(sessions, "CONFINED_MEMORY", 2**26)
    with sessions.confined():
        with pytest.raises(GoalError, match="memory limit"):
            query(POND, "between(1, inf, _N), numlist(1, 5000000, _L), fail")
        with pytest.raises(GoalError, match="sandbox"):
            query(POND, "shell(true)")


def test_a_prolog_that_cannot_start_is_not_called_missing(write, monkeypatch):
    done = mwqa("query", EXAMPLE, "true", env=os.environ | {"LIBSWIPL_PATH": "no.so", "SWI_HOME_DIR": "no"})
    assert "cannot start" in done.stderr and "no.so" in done.stderr and done.stderr.count("\n") == 1
    start = write("start.pl", (sessions.PROLOG / "start.pl").read_text())
    write("bridge.pl", ":- module(bridge, []).\n:- use_module(library(absent)).")
    monkeypatch.setattr(sessions, "PROLOG", start.parent)
    with sessions.confined(), pytest.raises(SetupError, match=r"lacks library\(absent\)"):
        query(POND, "true")
