:- module(scanning,
          [ scan/6
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(escapes).
:- use_module(inference).
:- use_module(masks).
:- use_module(worlds).

/** <module> One goal over many scenes

All the scenes share one set of random draws, loaded as variables with no facts.
A scene is then only a list of facts, each of which holds where its draws fall in
given ranges. The caller sends just the facts that the goal turns out to ask for.
*/

:- meta_predicate
    scan(?, 0, +, +, +, -).

:- dynamic
    sent/1,
    wanted/1.

%!  geometry(?Fact) is nondet.
%
%   Hook: a Module:Fact that is the same in all the worlds of a scene.

:- multifile
    geometry/1.

%!  scan(?Template, :Goal, +Sent, +Scenes, +Seconds, -Result) is det.
%
%   Sent lists which facts the Scenes hold: [geometry], [Predicate] or
%   [Predicate, LastArgument]. Result is [done, Tables], with the probability of each
%   Template in each scene, or [wanted, More] if Goal asks for facts not sent.

scan(Template, Goal, Sent, Scenes, Seconds, Result) :-
    setup_call_cleanup(
        watch(Sent),
        catch(( evaluation(Template, Goal, Code, Mask),
                maplist(table_of(Template, Goal, Code, Mask, Seconds), Scenes, Tables),
                Result = [done, Tables]
              ),
              wanted,
              ( findall(Part, wanted(Part), More),
                Result = [wanted, More]
              )),
        unwatch).

evaluation(Template, Goal, Code, Mask) :-
    goal_code(at_once, Template, Goal, Code, Mask),
    (   Code = inference:_
    ->  forall(uncertain(Fact), want_fact(Fact)),   % a world is asserted whole
        want([geometry])
    ;   true
    ),
    stop_if_wanting.

table_of(Template, Goal, Code, Mask, Seconds, Items, Rows) :-
    load_items(Items),
    catch(within(Seconds,
                 ( solutions(Template, Code, Mask, Solutions),
                   presupposed(at_once, Goal, Given)
                 )),
          Error,
          ( stop_if_wanting,
            throw(Error)
          )),
    stop_if_wanting,
    weights_within(Given, Weights),
    findall([Value, Probability],
            ( member(Solution, Solutions),
              weighed(Weights, Solution, Value-Probability)
            ),
            Rows).

stop_if_wanting :-
    (   wanted(_)
    ->  throw(wanted)
    ;   true
    ).

load_items(Items) :-
    masks:forget,
    retractall(worlds:masked(_, _)),
    (   sent([geometry])
    ->  forget_geometry
    ;   true
    ),
    msort(Items, Ordered),
    maplist(load_item, Ordered).

load_item(geometry(Facts)) :-
    forall(( member(Fact, Facts),
             geometry(Module:Fact)
           ),
           assertz(Module:Fact)).
load_item(fact(_Order, Fact, InBestWorld, Ranges)) :-
    every_world(Every),
    (   Every =:= 1
    ->  Mask = InBestWorld
    ;   foldl(drawn_within, Ranges, Every, Mask)
    ),
    assertz(worlds:masked(Fact, Mask)).

forget_geometry :-
    forall(geometry(Head), retractall(Head)).

watch(Sent) :-
    forall(member(Part, Sent), assertz(sent(Part))),
    assertz(( worlds:on_lookup(Fact) :- want_fact(Fact) )),
    (   sent([geometry])
    ->  true
    ;   forall(geometry(Head), assertz(( Head :- want([geometry]), fail )))
    ).

unwatch :-
    retractall(sent(_)),
    retractall(wanted(_)),
    retractall(worlds:masked(_, _)),
    retractall(worlds:on_lookup(_)),
    forget_geometry.

want_fact(Fact) :-
    functor(Fact, Predicate, Arity),
    arg(Arity, Fact, Value),
    (   sent([Predicate])
    ->  true
    ;   atom(Value)
    ->  want([Predicate, Value])
    ;   want([Predicate])
    ).

want(Part) :-
    (   ( sent(Part) ; wanted(Part) )
    ->  true
    ;   assertz(wanted(Part))
    ).
