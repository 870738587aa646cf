:- use_module('../../prolog/domains/pictures/domain').
:- use_module('../../prolog/engine/inference').
:- use_module('../../prolog/engine/lifting').
:- use_module('../../prolog/engine/worlds', [assert_world/1]).

%   A lamp on a table, a box under it, a chair to its left and a picture on the wall.
%   In world 0 s1 is a table; in world 1, which weighs three times as much, a desk.

placed(s1, 0-1, 0.5-1.25, 2-3).
placed(s2, 0.2-0.4, 0.1-0.5, 2.2-2.4).
placed(s3, 0.5-0.8, 1-1.25, 2.5-2.8).
placed(s4, -0.8 - -0.3, 0.4-1.25, 2.1-2.6).
placed(s5, 2-3, -1 - -0.5, 4.95-5).
placed(s6, -3-4, -2-1.25, 5-5.1).

span(Min-Max, span(Min, Max, Mean)) :-
    Mean is (Min+Max)/2.

geometry(image(test)).
geometry(Fact) :-
    placed(Id, X0, Y0, Z0),
    maplist(span, [X0, Y0, Z0], [X, Y, Z]),
    member(Fact, [box(Id, X, Y, Z), view(Id, X, Y, 0.1)]).

room_loaded :-
    findall(Fact, geometry(Fact), Facts),
    findall([Fact]-[],
            member(Fact, [class(s2, lamp), class(s3, box), class(s4, chair), class(s5, picture), class(s6, wall),
                          attribute(s2, color, red), attribute(s4, color, red), room(office)]),
            Certain),
    use_worlds([scene:Facts], [[class(s1, table), class(s1, desk)]-[[0b10]]|Certain], [[0b11], [0b10]]),
    assert_world(0).

:- begin_tests(table_1, [setup(room_loaded)]).

test(leftOf, set(X == [s2, s4])) :- leftOf(X, s1).
test(rightOf, set(X == [s3, s5])) :- rightOf(X, s1).
test(above, set(X == [s2, s4, s5, s6])) :- above(X, s1).
test(below, set(X == [s3])) :- below(X, s1).
test(inFrontOf, set(X == [s2, s4])) :- inFrontOf(X, s1).
test(behind, set(X == [s3, s5, s6])) :- behind(X, s1).
test(closeLeftOf, set(X == [s2])) :- closeLeftOf(X, s1).
test(closeRightOf, set(X == [s3])) :- closeRightOf(X, s1).
test(closeAbove, set(X == [s2, s4, s6])) :- closeAbove(X, s1).
test(closeBelow, set(X == [s1, s4])) :- closeBelow(X, s2).
test(closeInFrontOf, set(X == [s5])) :- closeInFrontOf(X, s6).
test(closeBehind, set(X == [s3])) :- closeBehind(X, s1).
test(on, set(X-Y == [s2-s1])) :- on(X, Y).
test(close_needs_one_axis, set(X == [s2, s3, s4, s6])) :- spatial:close(X, s1).

:- end_tests(table_1).

:- begin_tests(relations, [setup(room_loaded)]).

test(restsOn, set(X-Y == [s2-s1, s5-s6])) :- restsOn(X, Y).
test(under, set(X == [s3])) :- under(X, s1).
test(over, set(X == [s2])) :- over(X, s1).
test(inside, set(X == [s3])) :- inside(X, s1).
test(near, set(X == [s2, s3, s4])) :- near(X, s1).
test(toLeftOf, set(X == [s4])) :- toLeftOf(X, s2).
test(amid, set(X == [s1, s2])) :- amid(X, s4, s3).
test(tallerThan, set(X == [s4, s6])) :- tallerThan(X, s1).
test(distance, true(abs(D-0.3) < 1.0e-9)) :- distance(s4, s1, D).

:- end_tests(relations).

:- begin_tests(rooms, [setup(room_loaded)]).

test(object, set(C-I-X == [lamp-test-0.2])) :- object(C, s2, I, red, [X|_]).
test(object_without_color, set(C == [none])) :- object(box, _, _, C, _).
test(is_a, set(X == [s1, s4])) :- is_a(X, furniture).
test(a_wall_is_no_thing, fail) :- thing(s6).
test(sameColor, set(X == [s4])) :- sameColor(X, s2).
test(whereabouts, set(P == ['next to the table', 'on the table', 'on the wall'])) :-
    member(X, [s2, s4, s5]),
    whereabouts(X, P).

:- end_tests(rooms).

:- begin_tests(quantifiers, [setup(room_loaded)]).

test(count_is_distinct, N == 2) :- count(X, (color(X, red), class(_, _)), N).
test(count_of_none, N == 0) :- count(X, class(X, piano), N).
test(most, set(X == [s1])) :- most(S, (thing(X), size(X, S))).
test(least_keeps_ties, set(X == [a, b])) :- least(V, member(X-V, [a-1, c-2, b-1.0])).
test(most_of_none, fail) :- most(S, (class(X, piano), size(X, S))).
test(whether, A-B == yes-no) :- whether(room(office), A), whether(class(_, piano), B).

:- end_tests(quantifiers).

stacked(X, Y) :- on(X, Y), class(Y, _).
stacked(X, Z) :- on(X, Y), stacked(Y, Z).

first_class(C) :- class(_, C), !.

:- begin_tests(inference, [setup(room_loaded)]).

test(weights, P == [desk-0.75, (table)-0.25]) :- probabilities(C, class(s1, C), P).
test(negation, P == [yes-0.25]) :- probabilities(yes, \+ class(_, desk), P).
test(count, P == [0-0.25, 1-0.75]) :- probabilities(N, count(X, class(X, desk), N), P).
test(recursion_is_lifted) :- lifted(user:stacked(X, _), X, _, _, _).
test(a_cut_is_not_lifted, fail) :- lifted(user:first_class(C), C, _, _, _).
test(a_cut_runs_world_by_world, P == [desk-0.75, (table)-0.25]) :- probabilities(C, first_class(C), P).

:- end_tests(inference).
