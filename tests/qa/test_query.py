from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qa import query
from qa.logic import engine
from qa.logic.engine import GoalError, TimeLimitError
from qa.logic.terms import atom
from tests.helpers import EXAMPLE, ROOT, scene, segment
from worlds.sampling import possible_worlds

SMALL = scene(
    segment("s1", {"table": 0.7, "desk": 0.3}, "brown", y=(0.5, 1.2)),
    segment("s2", {"lamp": 0.6}, "red", x=(0.2, 0.4), y=(0.1, 0.5), z=(2.2, 2.4)),
    room={"office": 0.9},
    image="room.jpg",
)


def solved(goal, source=SMALL, **options):
    return [(solution.bindings, round(solution.probability, 9)) for solution in query(source, goal, **options)]


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("class(_T, table), on(X, _T)", [({"X": "s2"}, 0.7)]),
        ("class(s1, C).", [({"C": "table"}, 0.7), ({"C": "desk"}, 0.3)]),
        ("C = table, class(_, C)", [({"C": "table"}, 0.7)]),
        ("count(_X, class(_X, lamp), N)", [({"N": 1}, 0.6), ({"N": 0}, 0.4)]),
        ("\\+ room(office)", [({}, 0.1)]),
        ("close(s1, X)", [({"X": "s2"}, 1)]),
        ("object(lamp, _, I, _, [X|_])", [({"I": "room.jpg", "X": 0.2}, 0.6)]),
        ("findall(_X, class(_X, _), L)", [({"L": ["s1", "s2"]}, 0.6), ({"L": ["s1"]}, 0.4)]),
        ("(class(s2, _) -> A = yes ; A = no)", [({"A": "yes"}, 0.6), ({"A": "no"}, 0.4)]),
        ("_G = class(_, lamp), call(_G)", [({}, 0.6)]),
        ("maplist(class, [s1, s2], [desk, lamp])", [({}, 0.18)]),
        ("X is 2**80", [({"X": 2**80}, 1)]),
        ("class(_, piano)", []),
    ],
)
def test_probabilities_are_exact_on_a_small_scene(goal, expected):
    assert solved(goal) == expected


def test_one_segment_can_be_several_objects():
    chairs = scene(segment("s1", {"chair": 0.8}, copies={2: 0.25, 3: 0.1}))
    counts = {bindings["N"]: p for bindings, p in solved("count(_X, class(_X, chair), N)", chairs)}
    assert counts == {0: 0.2, 1: 0.52, 2: 0.2, 3: 0.08}


def test_masks_longer_than_one_chunk():
    ((_, probability),) = solved("class(s1, table), class(s2, lamp), room(study)", EXAMPLE, worlds=20_001)
    assert probability == pytest.approx(0.8 * 0.9 * 0.15, abs=0.01)


@given(
    st.text(st.characters(exclude_categories=["Cs"]), min_size=1)
    | st.sampled_from(["a'), halt, ('", "[]", "dynamic", "X"])
)
def test_any_name_stays_a_name(name):
    named = scene(segment(name, name), image=name)
    assert solved(f"object(C, X, I, _, _), class(X, {atom(name)})", named) == [({"C": name, "X": name, "I": name}, 1)]


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("", "empty"),
        ("class(X, ", "Syntax error"),
        ("class(X, piano), colour(X, C)", "no predicate colour/2"),
        ("class(X, C). room(R)", "after the end"),
        ("42", "callable"),
        ("class(X, _), Y is X + 1", "Arithmetic"),
        ("throw(oops)", "threw oops"),
        ("halt", "halt"),
    ],
)
def test_a_bad_goal_names_its_fault_and_the_next_one_works(goal, cause):
    with pytest.raises(GoalError, match=cause):
        query(SMALL, goal)
    assert solved("room(office)") == [({}, 0.9)]


@pytest.mark.parametrize(
    "goal", ["repeat, fail", "class(_, _), between(1, inf, _N), _N < 0", "repeat, findall(_X, class(_X, _), [])"]
)
def test_a_runaway_goal_is_stopped_and_the_next_one_works(goal):
    with pytest.raises(TimeLimitError, match=r"0\.2 s"):
        query(SMALL, goal, time_limit=0.2)
    assert solved("room(office)") == [({}, 0.9)]


def test_rules_belong_to_their_call(tmp_path):
    assert query(EXAMPLE, "reading_spot(X)", rules=ROOT / "examples" / "rules.pl")[0].bindings["X"] in ("s4", "s5")
    with pytest.raises(GoalError, match="no predicate reading_spot/1"):
        query(EXAMPLE, "reading_spot(X)")


def test_an_edited_rules_file_is_read_again(tmp_path):
    rules = tmp_path / "my 'rules'.pl"
    for name, probability in (("table", 0.7), ("desk", 0.3), ("table", 0.7)):
        rules.write_text(f"beside(X, Y) :- class(X, C), C = {name}, close(X, Y).")
        assert solved("beside(_, _)", rules=rules) == [({}, probability)]
    with pytest.raises(GoalError, match="no predicate beside/2"):
        solved("beside(_, _)")


def test_tabled_rules_over_a_cycle(tmp_path):
    (rules := tmp_path / "rules.pl").write_text(
        ":- table linked/2.\n"
        "linked(X, Y) :- linked(X, Z), linked(Z, Y).\n"
        "linked(X, Y) :- class(X, _), near(X, Y), class(Y, _).\n"
    )
    assert solved("linked(s1, s1), class(s1, table)", rules=rules) == [({}, 0.42)]


def test_a_syntax_error_in_rules_names_its_line(tmp_path):
    (rules := tmp_path / "rules.pl").write_text("good(1).\nbad(X :- .\n")
    with pytest.raises(GoalError, match="line 2"):
        query(SMALL, "good(X)", rules=rules)


def test_threads_each_get_their_own_scene():
    def likelihood(n):
        return solved("class(_, a)", scene(segment("s1", {"a": n / 100})))[0][1]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(likelihood, range(1, 41))) == [n / 100 for n in range(1, 41)]


@pytest.mark.parametrize("count", [3, 64, 100, 4096])
def test_sampled_worlds_are_the_same_however_they_reach_prolog(count):
    chairs = (segment(f"s{n}", {"chair": 0.5, "stool": 0.49, "bed": 1e-5}, {"red": 0.1 * n}) for n in range(8))
    room = scene(*chairs, segment("pair", {"chair": 0.9}, copies={2: 0.4}), room={"office": 1.0})
    goal = "(class(A, B), F = class ; color(A, B), F = color)"
    for seed in (5, 5, 5, 6, 6):  # a seed's first worlds go as planes, and later ones as ranks
        worlds = possible_worlds(room, count, seed)
        found = engine.outcomes(worlds, ["F", "A", "B"], goal, engine.PICTURES).solutions
        expected = {
            (fact[0].replace("attribute", "color"), fact[1], fact[-1]): (row == index).tolist()
            for rivals, row in worlds.facts()
            for index, fact in enumerate(rivals)
            if fact[0] != "room" and index in row
        }
        assert {fact: holds.tolist() for fact, holds in found.items()} == expected
    assert engine.solve(worlds, goal, method="one_by_one") == engine.solve(worlds, goal)
