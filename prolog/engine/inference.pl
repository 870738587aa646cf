:- module(inference,
          [ use_worlds/3,
            probabilities/3,
            solution_masks/4,
            presupposed/3,
            goal_code/5,
            looked_up/2,
            weighed/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_code)).
:- use_module(library(terms)).
:- use_module(lifting).
:- use_module(masks).
:- use_module(worlds).

/** <module> The probability of a goal's solutions
*/

:- meta_predicate
    probabilities(?, 0, -),
    solution_masks(+, ?, 0, -),
    presupposed(+, 0, -),
    goal_code(+, ?, 0, -, -),
    looked_up(0, -).

:- dynamic
    lookup/1.

%!  use_worlds(+Certain, +Variables, +Weights) is det.
%
%   Reason about these worlds from now on. See load_worlds/3.

use_worlds(Certain, Variables, Weights) :-
    masks:forget,
    load_worlds(Certain, Variables, Weights).

%!  probabilities(?Template, :Goal, -Solutions:list(pair)) is det.
%
%   Solutions pairs each distinct Template with the weight of the worlds in which
%   Goal holds for it, in standard order.

probabilities(Template, Goal, Solutions) :-
    solution_masks(at_once, Template, Goal, Masked),
    presupposed(at_once, Goal, Given),
    weights_within(Given, Weights),
    maplist(weighed(Weights), Masked, Solutions).

%!  presupposed(+Method, :Goal, -Mask) is det.
%
%   Mask holds the worlds that meet the presuppositions with which Goal opens.

presupposed(Method, Module:Goal, Mask) :-
    comma_list(Goal, Conjuncts),
    (   presuppositions(Conjuncts, [First|Rest])
    ->  comma_list(Premise, [First|Rest]),
        solution_masks(Method, [], Module:Premise, Solutions),
        (   Solutions = [_-Mask]
        ->  true
        ;   Mask = 0
        )
    ;   every_world(Mask)
    ).

presuppositions([Goal|Goals], [Goal|Rest]) :-
    subsumes_term(presuppose(_), Goal),
    !,
    presuppositions(Goals, Rest).
presuppositions(_, []).

%!  weighed(+Weights, +Masked:pair, -Weighed:pair) is det.

weighed(Weights, Solution-Mask, Solution-Probability) :-
    mask_weight(Weights, Mask, Probability).

%!  solution_masks(+Method, ?Template, :Goal, -Solutions:list(pair)) is det.
%
%   Solutions pairs each distinct Template with its worlds. Method `one_by_one`
%   asserts each world and calls Goal natively. Method `at_once` gives the same
%   result far sooner, and goes one by one only where Goal cannot be lifted.

solution_masks(Method, Template, Goal, Solutions) :-
    goal_code(Method, Template, Goal, Code, Mask),
    solutions(Template, Code, Mask, Solutions).

%!  goal_code(+Method, ?Template, :Goal, -Code, -Mask) is det.
%
%   Each solution of Code binds Template, and Mask to some of its worlds.

goal_code(Method, Template, Goal, Code, Mask) :-
    every_world(Every),
    (   Method == at_once,
        \+ declares(Goal),
        mapsubterms(asserted, Goal, Plain),
        lifted(Plain, Template, In, Mask, Lifted)
    ->  In = Every,
        Code = lifting:Lifted
    ;   Code = inference:in_each_world(Every, Template, Goal, Mask)
    ).

%   Lifting would find that what it is about to assert does not exist.

declares(Goal) :-
    sub_term(Term, Goal),
    compound(Term),
    compound_name_arity(Term, Name, 1),
    memberchk(Name, [assert, asserta, assertz, dynamic]).

%   The `true` lets lifting merge the solutions of a presupposition that binds nothing.

asserted(Term, (true, Goal)) :-
    subsumes_term(presuppose(_), Term),
    Term = presuppose(Goal).

%!  looked_up(:Goal, -Facts:list) is det.
%
%   The uncertain facts on which Goal depends in these worlds: all of them, if it
%   cannot be lifted.

looked_up(Goal, Facts) :-
    masks:forget,
    retractall(lookup(_)),
    goal_code(at_once, [], Goal, Code, _),
    (   Code = inference:_
    ->  assertz(lookup(_))
    ;   setup_call_cleanup(assertz(( worlds:on_lookup(Fact) :- note_lookup(Fact) )),
                           forall(Code, true),
                           retractall(worlds:on_lookup(_)))
    ),
    findall(Fact, ( lookup(Fact), worlds:outcome(Fact, _, _, _) ), Facts).

note_lookup(Fact) :-
    (   \+ \+ ( numbervars(Fact), lookup(Fact) )
    ->  true
    ;   assertz(lookup(Fact))
    ).

%   A goal that changes the database cannot be lifted. Here, its changes end with each world.

in_each_world(Every, Template, Goal, Mask) :-
    Last is msb(Every),
    nb_setval(ran_natively, true),
    in_worlds(0, Last, Template, Goal, Mask).

%   Halving keeps the masks in hand few, however many worlds there are.

in_worlds(World, World, Template, Goal, Mask) :-
    !,
    assert_world(World),
    snapshot(findall(Template, Goal, Solutions)),
    member(Template, Solutions),
    Mask is 1 << World.
in_worlds(First, Last, Template, Goal, Mask) :-
    Middle is (First+Last) >> 1,
    Next is Middle+1,
    merged(Template,
           (   in_worlds(First, Middle, Template, Goal, Part)
           ;   in_worlds(Next, Last, Template, Goal, Part)
           ),
           Part, Mask).
