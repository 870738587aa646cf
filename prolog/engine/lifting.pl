:- module(lifting,
          [ lifted/5,
            forget_rules/0
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_code)).
:- use_module(masks, []).
:- use_module(worlds).

/** <module> Rewrites ordinary goals and rules to run over all worlds at once

As a grammar rule threads a list, a lifted goal threads a mask: In holds the
worlds still in question, and Out those in which this solution holds.
Conjunction narrows the mask, and negation complements it. A goal that is the
same in every world, such as geometry, runs as it is.
*/

%!  shared(?Goal) is nondet.
%
%   Hook: the solutions of Goal, a finite relation, are worth keeping for as long
%   as the worlds are loaded.

%!  pure(?Module) is nondet.
%
%   Hook: Module holds only finite relations, which work in any order and mode.

%!  certain(?Goal) is nondet.
%
%   Hook: Goal is the same in every world, whatever it calls.

:- multifile
    certain/1,
    shared/1,
    pure/1.

:- dynamic
    varies_cached/2,                    % Module:Head, Boolean
    lifted_as/2.                        % Module:Head, Name in module `lifted`

%!  lifted(:Goal, +Wanted, ?In, ?Out, -Code) is semidet.
%
%   Code runs Goal over the worlds In, and binds the variables of Wanted. Fails
%   where order matters to Goal's meaning (a cut, findall/3, an uncertain
%   condition) or where it calls a tabled rule about uncertain facts.

lifted(Module:Goal, Wanted, In, Out, Code) :-
    (   catch(lift(Goal, Module, Wanted, In, Out, Code), Error, true)
    ->  (   var(Error)
        ->  true
        ;   forget_rules,
            throw(Error)
        )
    ;   forget_rules,                   % some may be half done
        fail
    ).

%!  forget_rules is det.
%
%   Drop what was worked out from rules, which may have changed.

forget_rules :-
    retractall(varies_cached(_, _)),
    forall(retract(lifted_as(_:Head, Name)),
           ( lifted_head(Head, Name, _, _, Lifted),
             retractall(lifted:Lifted)
           )).

%   Outside holds the variables that are used beyond Goal.

lift(Goal, _, _, _, _, _) :-
    ( var(Goal) ; Goal == ! ),
    !,
    fail.
lift(Module:Goal, _, Outside, In, Out, Code) :-
    !,
    atom(Module),
    lift(Goal, Module, Outside, In, Out, Code).
lift((First, Rest), Module, Outside, In, Out, Code) :-
    !,
    conjuncts((First, Rest), Goals, []),
    lift_conjuncts(Goals, Module, Outside, [], true, In, Out, Code).
lift((Branch ; Else), Module, Outside, In, Out, ((Module:If -> ThenCode) ; ElseCode)) :-
    subsumes_term((_ -> _), Branch),
    !,
    Branch = (If -> Then),
    \+ varies(If, Module),
    lift_branch(Then, Module, Outside-If, In, Out, ThenCode),
    lift_branch(Else, Module, Outside, In, Out, ElseCode).
lift((Left ; Right), Module, Outside, In, Out, (LeftCode ; RightCode)) :-
    !,
    \+ subsumes_term((_ *-> _), Left),
    lift_branch(Left, Module, Outside, In, Out, LeftCode),
    lift_branch(Right, Module, Outside, In, Out, RightCode).
lift((If -> Then), Module, Outside, In, Out, Code) :-
    !,
    lift((If -> Then ; fail), Module, Outside, In, Out, Code).
lift((_ *-> _), _, _, _, _, _) :-
    !,
    fail.
lift(Goal, Module, Outside, In, Out, Code) :-
    home(Goal, Module, Home),
    (   shared(Home:Goal)
    ->  Code = masks:shared(Goal, lifting:Direct, Every, Mask, In, Out),
        lift_call(Goal, Home, Module, Goal, Every, Mask, Direct)
    ;   lift_call(Goal, Home, Module, Outside, In, Out, Code)
    ).

lift_branch(Goal, Module, Outside, In, Out, (Code, Out = Mask)) :-
    lift(Goal, Module, Outside, In, Mask, Code).

lift_call(Goal, _, Module, _, In, In, Module:Goal) :-
    \+ varies(Goal, Module),
    !.
lift_call(Fact, worlds, _, _, In, Out, masks:fact(Fact, In, Out)) :-
    uncertain(Fact),
    !.
lift_call(Goal, Home, Module, Outside, In, Out, masks:Code) :-
    quantifier(Home:Goal, Inner, Wanted, lifting:InnerCode, Mask, In, Out, Code),
    !,
    lift(Inner, Module, Outside-Wanted, In, Mask, InnerCode).
lift_call(Goal, Home, _, _, In, Out, lifted:Code) :-
    own_rule(Home:Goal),
    \+ predicate_property(Home:Goal, tabled),
    \+ predicate_property(Home:Goal, transparent),
    \+ predicate_property(Home:Goal, ssu),
    lifted_rule(Home:Goal, Name),
    lifted_head(Goal, Name, In, Out, Code).

%   quantifier(+Goal, -Inner, -Wanted, ?InnerCode, ?Mask, ?In, ?Out, -Code)

quantifier(_:(\+ G), G, [], C, M, In, Out, negation(C, M, In, Out)).
quantifier(_:not(G), G, [], C, M, In, Out, negation(C, M, In, Out)).
quantifier(_:forall(If, Then), (If, \+ Then), [], C, M, In, Out, negation(C, M, In, Out)).
quantifier(quantifiers:whether(G, A), G, A, C, M, In, Out, whether(C, M, A, In, Out)).
quantifier(quantifiers:count(X, G, N), G, X-N, C, M, In, Out, count(X, C, M, N, In, Out)).
quantifier(quantifiers:distinct_values(X, G, S), G, X-S, C, M, In, Out, distinct_values(X, C, M, S, In, Out)).
quantifier(quantifiers:reachable(S, G, From, To, N), G, S, C, M, In, Out, reachable(S, C, M, From, To, N, In, Out)).
quantifier(quantifiers:most(V, G), G, V, C, M, In, Out, extreme(-1, V, V-G, C, M, In, Out)).
quantifier(quantifiers:least(V, G), G, V, C, M, In, Out, extreme(1, V, V-G, C, M, In, Out)).

conjuncts(Goal, Goals, Tail) :-
    (   subsumes_term((_, _), Goal)
    ->  Goal = (First, Rest),
        conjuncts(First, Goals, Middle),
        conjuncts(Rest, Middle, Tail)
    ;   Goals = [Goal|Tail]
    ).

%   Where a variable is used for the last time, the solutions so far are merged
%   without it. A chain of joins then costs their sum and not their product.

lift_conjuncts([], _, _, _, Code, Out, Out, Code).
lift_conjuncts([Fact, Relation|Goals], Module, Outside, Live, Before, In, Out, Code) :-
    narrows(Relation, Fact, Module, Live),
    !,
    lift_conjuncts([Relation, Fact|Goals], Module, Outside, Live, Before, In, Out, Code).
lift_conjuncts([Goal|Goals], Module, Outside, Live, Before, In, Out, Code) :-
    lift(Goal, Module, Outside-Live-Goals, In, Mask, GoalCode),
    term_variables(Live-Goal, Seen),
    include(occurs_in(Outside-Goals), Seen, Kept),
    (   Goals \== [],
        Kept \== Seen,
        Before \== true
    ->  SoFar = masks:merged(Kept, lifting:(Before, GoalCode), Mask, Next)
    ;   SoFar = (Before, GoalCode),
        Next = Mask
    ),
    lift_conjuncts(Goals, Module, Outside, Kept, SoFar, Next, Out, Code).

%   Geometry needs no masks, so it goes ahead of a fact that it joins to what is known.
%   A shared relation also goes ahead of a test such as thing/1, or it would be kept pair by pair.

narrows(Relation, Fact, Module, Live) :-
    maplist(compound, [Fact, Relation]),
    Fact \= _:_,
    Relation \= _:_,
    home(Relation, Module, Home),
    pure(Home),
    home(Fact, Module, Source),
    (   Source == worlds
    ->  uncertain(Fact)
    ;   functor(Fact, _, 1),
        shared(Source:Fact),
        shared(Home:Relation)
    ),
    term_variables(Relation, Variables),
    partition(occurs_in(Live), Variables, [_|_], [New]),
    occurs_in(Fact, New).

occurs_in(Term, Variable) :-
    contains_var(Variable, Term).

lifted_rule(Rule, Name) :-
    lifted_as(Rule, Name),
    !.
lifted_rule(Home:Goal, Name) :-
    most_general_goal(Goal, Head),
    functor(Head, Plain, _),
    atomic_list_concat([Home, Plain], :, Name),
    assertz(lifted_as(Home:Head, Name)),
    lifted_head(Head, Name, In, Out, Lifted),
    functor(Lifted, _, Arity),
    dynamic(lifted:Name/Arity),
    forall(clause(Home:Head, Body),
           ( lift_branch(Body, Home, Head, In, Out, Code),
             assertz(lifted:(Lifted :- Code))
           )).

lifted_head(Goal, Name, In, Out, Lifted) :-
    Goal =.. [_|Arguments],
    append(Arguments, [In, Out], All),
    Lifted =.. [Name|All].

home(Goal, Module, Home) :-
    must_be(callable, Goal),
    (   predicate_property(Module:Goal, defined)
    ->  predicate_property(Module:Goal, implementation_module(Home))
    ;   functor(Goal, Name, Arity),
        existence_error(procedure, Name/Arity)
    ).

own_rule(Home:Goal) :-
    module_property(Home, class(Class)),
    memberchk(Class, [user, temporary]),
    \+ predicate_property(Home:Goal, foreign).

%!  varies(@Goal, +Module) is semidet.
%
%   Goal may reach an uncertain fact. A goal that is not known yet may.

varies(Goal, Module) :-
    called(Goal, Module, Callee),
    rule_varies(Callee),
    !.

rule_varies(unknown).
rule_varies(Rule) :-
    Rule = _:_,
    (   varies_cached(Rule, Varies)
    ->  true
    ;   (   reaches_uncertain([Rule], [Rule])
        ->  Varies = true
        ;   Varies = false
        ),
        assertz(varies_cached(Rule, Varies))
    ),
    Varies == true.

reaches_uncertain([Rule|Rules], Seen) :-
    (   ( Rule == unknown ; Rule = worlds:Fact, uncertain(Fact) )
    ->  true
    ;   findall(Callee, rule_calls(Rule, Callee), Callees),
        foldl(if_new, Callees, Rules-Seen, Queue-Visited),
        reaches_uncertain(Queue, Visited)
    ).

if_new(Rule, Queue-Seen, Next) :-
    (   memberchk(Rule, Seen)
    ->  Next = Queue-Seen
    ;   Next = [Rule|Queue]-[Rule|Seen]
    ).

rule_calls(Home:Head, Callee) :-
    \+ certain(Home:Head),
    \+ predicate_property(Home:Head, number_of_rules(0)),
    rule(Home:Head, Rule),
    (   Rule = (_ :- Body)
    ;   Rule = (Left => Right),
        (   subsumes_term((_, _), Left)
        ->  Left = (_, Guard),
            Body = (Guard, Right)
        ;   Body = Right
        )
    ),
    called(Body, Home, Callee).

%   Callee is a rule of ours or the user's that Goal calls, or `unknown`.

called(Goal, _, unknown) :-
    ( var(Goal) ; Goal = Module:_, var(Module) ),
    !.
called(Module:Goal, _, Callee) :-
    !,
    called(Goal, Module, Callee).
called(Goal, Module, Callee) :-
    home(Goal, Module, Home),
    (   Home \== quantifiers,
        own_rule(Home:Goal),
        most_general_goal(Goal, Head),
        Callee = Home:Head
    ;   predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Position, Modes, Mode),
        arg(Position, Goal, Argument),
        argument_goal(Mode, Argument, Inner),
        called(Inner, Module, Callee)
    ).

argument_goal(Mode, Argument, Goal) :-
    (   integer(Mode),
        strip_module(Argument, _, Closure),
        callable(Closure)
    ->  length(Extra, Mode),
        extend_goal(Argument, Extra, Goal)
    ;   Mode == (^),
        nonvar(Argument)
    ->  (   Argument = _^Inner
        ->  argument_goal(^, Inner, Goal)
        ;   Goal = Argument
        )
    ;   ( integer(Mode) ; memberchk(Mode, [:, //, ^]) )
    ->  true
    ).
