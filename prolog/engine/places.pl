:- module(places,
          [ of_a_place/3,
            tallied/5
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_code)).

/** <module> Goals about a place, which is several independent scenes

Things are related only within a scene, so a goal about a place needs of each
scene no more than a few counts. It says which with these:

  - somewhere(Goal): Goal has a solution in some scene.
  - photos(Goal, N): it has one in N scenes.
  - total(X, Goal, N): the counts of X in each scene add up to N.
*/

%!  scope(?Goal) is nondet.
%
%   Hook: Goal describes a whole scene, and what is said beside it is of that scene.

:- multifile
    scope/1.

%!  of_a_place(+Goal, +Results:list, -Spread) is det.
%
%   Spread says of a place what Goal says of a scene. Conjuncts that share a
%   variable other than the Results stay in one scene.

of_a_place(Goal, Results, Spread) :-
    comma_list(Goal, Conjuncts),
    (   include(is_scope, Conjuncts, [_]),
        \+ ( member(Result, Results), contains_var(Result, Goal) )
    ->  Spread = somewhere(Goal)
    ;   connected(Conjuncts, Results, Groups),
        maplist(spread(Results), Groups, Parts),
        comma_list(Spread, Parts)
    ).

is_scope((A ; B)) :-
    !,
    is_scope(A),
    is_scope(B).
is_scope(Goal) :-
    \+ \+ scope(Goal).

connected([], _, []).
connected([First|Conjuncts], Results, [Group|Groups]) :-
    grown([First], Conjuncts, Results, Members),
    partition(among(Members), [First|Conjuncts], Group, Rest),
    connected(Rest, Results, Groups).

grown(Members, Conjuncts, Results, Grown) :-
    (   select(Next, Conjuncts, Rest),
        share(Results, Members, Next)
    ->  grown([Next|Members], Rest, Results, Grown)
    ;   Grown = Members
    ).

share(Results, A, B) :-
    term_variables(A, Variables),
    member(Variable, Variables),
    \+ among(Results, Variable),
    contains_var(Variable, B).

among(Terms, Term) :-
    member(Other, Terms),
    Other == Term,
    !.

spread(Results, [Goal], Spread) :-
    connective(Goal, Parts, Spread, SpreadParts),
    !,
    maplist(spread_part(Results), Parts, SpreadParts).
spread(_, [forall(If, Then)], \+ somewhere((If, \+ Then))) :-
    !.
spread(_, Group, Spread) :-
    (   maplist(summed, Group, Parts),
        \+ ( select(count(_, A, _), Group, Rest),
             member(count(_, B, _), Rest),
             share([], A, B)
           )
    ->  comma_list(Spread, Parts)
    ;   comma_list(Goal, Group),
        Spread = somewhere(Goal)
    ).

spread_part(Results, Goal, Spread) :-
    of_a_place(Goal, Results, Spread).

summed(count(X, Goal, N), total(X, Goal, N)).
summed(Goal, Goal) :-
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [somewhere/1, photos/2, total/3, true/0, (=)/2, (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2]).

connective(\+ A, [A], \+ B, [B]).
connective((A1 ; A2), [A1, A2], (B1 ; B2), [B1, B2]).
connective(whether(A, Answer), [A], whether(B, Answer), [B]).

%!  tallied(+Spread, -Counting, -Counts:list, -Limits:list, -Verdict) is det.
%
%   Counting finds the Counts in one scene. Once they are summed over the scenes,
%   each up to its limit or `none`, Verdict is what remains of Spread.

tallied(Spread, Counting, Counts, Limits, Verdict) :-
    phrase(tallies(Spread, Verdict), Tallies),
    maplist(tally, Tallies, Goals, Counts, Limits),
    comma_list(Counting, [true|Goals]).

tally(count(X, Goal, N)-Limit, count(X, Goal, N), N, Limit).

tallies(somewhere(Goal), N > 0) -->
    !,
    [ count(photo, Goal, N)-1 ].
tallies(photos(Goal, Total), Total = N) -->
    !,
    [ count(photo, Goal, N)-none ].
tallies(total(X, Goal, Total), Total = N) -->
    !,
    [ count(X, Goal, N)-none ].
tallies(Goal, Verdict) -->
    {   connective(Goal, Parts, Verdict, Verdicts)
    ;   Goal = (A1, A2),
        Parts = [A1, A2],
        Verdict = (B1, B2),
        Verdicts = [B1, B2]
    },
    !,
    foldl(tallies, Parts, Verdicts).
tallies(Goal, Goal) -->
    [].
