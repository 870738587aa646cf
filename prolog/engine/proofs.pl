:- module(proofs,
          [ proof/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(inference).
:- use_module(lifting, []).
:- use_module(quantifiers).
:- use_module(worlds).

/** <module> Why a goal holds in one world
*/

:- meta_predicate
    proof(+, 0, -).

%!  basic(?Goal) is nondet.
%!  helper(?Goal) is nondet.
%
%   Hooks: a basic Goal is shown as a fact. A helper is not shown, but what proves it is.

:- multifile
    basic/1,
    helper/1.

basic(choices:choose(_, _, _)).
basic(choices:choose(_, _, _, _)).

%!  proof(+World:integer, :Goal, -Steps:list) is semidet.
%
%   Each step is step(Goal, Probability, Steps). Probability is that of a fact over
%   all worlds, and otherwise `none`.

proof(World, Module:Goal, Steps) :-
    assert_world(World),
    nb_setval(ran_natively, true),
    snapshot(phrase(proved(Goal, Module), Plain)),
    maplist(weighed_step, Plain, Steps).

weighed_step(fact(Module:Fact), step(Fact, Probability, [])) :-
    probabilities([], Module:Fact, [_-Probability]).
weighed_step(step(Goal, Plain), step(Goal, none, Steps)) :-
    maplist(weighed_step, Plain, Steps).

proved(true, _) -->
    !.
proved(Module:Goal, _) -->
    !,
    proved(Goal, Module).
proved((A, B), Module) -->
    !,
    proved(A, Module),
    proved(B, Module).
proved((If -> Then ; Else), Module) -->
    !,
    (   { Module:If }
    ->  proved(Then, Module)
    ;   proved(Else, Module)
    ).
proved((A ; B), Module) -->
    !,
    ( proved(A, Module) ; proved(B, Module) ).
proved(presuppose(Goal), Module) -->
    !,
    proved(Goal, Module).
proved(\+ \+ Goal, Module) -->
    !,
    { copy_term(Goal, Copy) },
    once_proved(Copy, Module).
proved(Goal, Module) -->
    { lifting:home(Goal, Module, Home) },
    proved_in(Home, Goal, Module).

once_proved(Goal, Module) -->
    proved(Goal, Module),
    !.

proved_in(quantifiers, Goal, Module) -->
    !,
    { Module:Goal },
    quantified(Goal, Module).
proved_in(Home, Goal, Module) -->
    { Home == worlds ; basic(Home:Goal) },
    !,
    { Module:Goal },
    [ fact(Module:Goal) ].
proved_in(Home, Goal, _) -->
    { lifting:own_rule(Home:Goal),
      lifting:varies(Goal, Home),
      \+ predicate_property(Home:Goal, tabled),
      \+ ( clause(Home:Goal, Body), sub_term(Cut, Body), Cut == ! )
    },
    !,
    { clause(Home:Goal, Body),
      phrase(proved(Body, Home), Steps)
    },
    (   { helper(Home:Goal) }
    ->  steps(Steps)
    ;   [ step(Goal, Steps) ]
    ).
proved_in(Home, Goal, Module) -->
    { Module:Goal },
    (   { routine(Home:Goal) }
    ->  []
    ;   [ step(Goal, []) ]
    ).

routine(Goal) :-
    helper(Goal).
routine(_:(\+ Goal)) :-
    helper(_:Goal).
routine(_:Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [=, \=, ==, \==, =.., arg, is, member, between, entity, atomic_list_concat]).

quantified(whether(Goal, yes), Module) -->
    once_proved(Goal, Module).
quantified(whether(Goal, no), _) -->
    [ step(\+ Goal, []) ].
quantified(count(X, Goal, N), Module) -->
    { witnesses(X, Goal, Module, Steps) },
    [ step(count(X, Goal, N), Steps) ].
quantified(distinct_values(X, Goal, Set), Module) -->
    { witnesses(X, Goal, Module, Steps) },
    [ step(distinct_values(X, Goal, Set), Steps) ].
quantified(most(Value, Goal), Module) -->
    { phrase(once_proved(Goal, Module), Steps) },
    [ step(most(Value, ...), Steps) ].
quantified(least(Value, Goal), Module) -->
    { phrase(once_proved(Goal, Module), Steps) },
    (   { helper(Module:least(Value, Goal)) }
    ->  steps(Steps)
    ;   [ step(least(Value, ...), Steps) ]
    ).
quantified(reachable(Step, Goal, Start, End, Length), Module) -->
    { Before is Length-1,
      copy_term(Step-Goal, (Last-End)-LastStep),
      (   Before =:= 0
      ->  Last = Start
      ;   reachable(Step, Module:Goal, Start, Last, Before)
      ),
      \+ \+ Module:LastStep
    },
    !,
    (   { Before =:= 0 }
    ->  []
    ;   quantified(reachable(Step, Goal, Start, Last, Before), Module)
    ),
    once_proved(LastStep, Module).

witnesses(X, Goal, Module, Steps) :-
    distinct_values(X, Module:Goal, Values),
    findall(Step,
            ( member(X, Values),
              phrase(once_proved(Goal, Module), Some),
              member(Step, Some)
            ),
            Steps).

steps(Steps, List, Tail) :-
    append(Steps, Tail, List).
