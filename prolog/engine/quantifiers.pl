:- module(quantifiers,
          [ count/3,
            distinct_values/3,
            most/2,
            least/2,
            whether/2,
            presuppose/1,
            reachable/5
          ]).
:- use_module(library(lists)).
:- use_module(masks, []).

/** <module> Counting, superlatives, chains and yes or no, in one world

Negation is Prolog's own \+.
*/

:- meta_predicate
    count(?, 0, ?),
    distinct_values(?, 0, ?),
    most(?, 0),
    least(?, 0),
    whether(0, ?),
    presuppose(0),
    reachable(?, 0, +, ?, ?).

%!  count(?X, :Goal, ?N) is semidet.
%
%   Goal holds for N distinct X, which may be 0. Goal's variables stay unbound.

count(X, Goal, N) :-
    distinct_values(X, Goal, Xs),
    length(Xs, Length),
    N = Length.

%!  distinct_values(?X, :Goal, ?Set) is semidet.
%
%   Set is the ordered set, maybe empty, of the X for which Goal holds.

distinct_values(X, Goal, Set) :-
    findall(X, Goal, Xs),
    sort(Xs, Sorted),
    Set = Sorted.

%!  most(?Value, :Goal) is nondet.
%!  least(?Value, :Goal) is nondet.
%
%   The solutions of Goal in which the number Value is greatest, or smallest.
%   Ties all count. Fails if Goal does.

most(Value, Goal) :-
    extreme(max_list, Value, Goal).

least(Value, Goal) :-
    extreme(min_list, Value, Goal).

extreme(Pick, Value, Goal) :-
    findall(Value-Goal, Goal, Solutions),
    findall(Found, member(Found-_, Solutions), Values),
    call(Pick, Values, Best),
    member(Value-Goal, Solutions),
    Value =:= Best.

%!  whether(:Goal, ?Answer) is semidet.
%
%   Answer is `yes` if Goal has a solution, and `no` otherwise.

whether(Goal, Answer) :-
    (   \+ Goal
    ->  Answer = no
    ;   Answer = yes
    ).

%!  presuppose(:Goal) is nondet.
%
%   In one world, this is Goal. Where it opens a goal that is weighed over many,
%   only the worlds in which Goal has a solution count.

presuppose(Goal) :-
    call(Goal).

%!  reachable(?Step:pair, :Goal, +Start, ?End, ?Length) is nondet.
%
%   Each solution of Goal is a Step, From-To. The shortest chain of steps from Start
%   to End has Length, at least 1. Cycles do no harm.

reachable(Step, Goal, Start, End, Length) :-
    masks:reachable(Step, Goal, 1, Start, End, Length, 1, _).
