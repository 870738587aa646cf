:- module(worlds,
          [ chosen/2,
            declare_uncertain/1,
            load_worlds/3,
            uncertain/1,
            assert_world/1,
            assert_facts/1,
            possible/1,
            assume/1,
            forget_assumptions/0,
            every_world/1,
            fact_mask/2,
            drawn_within/3,
            world_weights/1,
            weights_within/2,
            mask_weight/3,
            planes_value/4
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- set_prolog_flag(optimise, true).

/** <module> A weighted set of possible worlds

Worlds are numbered from 0. A _mask_ is an integer whose bit W stands for world
W. A whole number that differs between worlds is kept as _planes_: a list of
masks, one for each of its bits, lowest first.
*/

%!  chosen(?Name, ?Value) is nondet.
%
%   Like every uncertain fact, it holds as in the world that was asserted last.

:- dynamic
    chosen/2,
    uncertain/1,
    variable/2,                         % Number, Planes of the outcome's index
    outcome/3,                          % Fact, Variable, Index
    masked/2,                           % Fact, Mask: a fact given by its worlds
    on_lookup/1,                        % Hook, told of each fact that is looked up
    world_weights/1,
    every_world/1,
    loaded/1.                           % Head of facts that came with the worlds

%!  uncertain(?Fact) is nondet.
%
%   Fact may hold in some worlds and not in others.

uncertain(chosen(_, _)).

%!  declare_uncertain(+Indicators:list) is det.
%
%   A domain's directive, after which this module exports those facts.

declare_uncertain(Indicators) :-
    forall(member(Name/Arity, Indicators),
           ( dynamic(Name/Arity),
             export(worlds:Name/Arity),
             functor(Fact, Name, Arity),
             assertz(uncertain(Fact))
           )).

%!  load_worlds(+Certain:list, +Variables:list, +Weights) is det.
%
%   Replace the worlds. Certain holds Module:Facts pairs. Each variable is
%   Facts-Planes, where Planes give the index in Facts of the one that holds; an
%   index past the end means none. Weights are planes of positive numbers.
%   A plane is written as a list of 4096-bit chunks, highest first.

load_worlds(Certain, Variables, Weights) :-
    forall(( retract(loaded(Head)), retract(Head) ), true),
    forall(( member(Module:Facts, Certain),
             member(Fact, Facts)
           ),
           load_fact(Module, Fact)),
    retractall(variable(_, _)),
    retractall(outcome(_, _, _)),
    foldl(load_variable, Variables, 0, _),
    load_weights(Weights).

load_fact(Module, Fact) :-
    functor(Fact, Name, Arity),
    functor(Head, Name, Arity),
    (   loaded(Module:Head)
    ->  true
    ;   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, dynamic),
        \+ predicate_property(Module:Head, multifile),
        \+ predicate_property(Module:Head, imported_from(worlds))
    ->  assertz(loaded(Module:Head))
    ;   existence_error('dynamic predicate in the domain for', Name/Arity)
    ),
    assertz(Module:Fact).

load_variable(Facts-Chunked, Variable, Next) :-
    maplist(joined, Chunked, Planes),
    assertz(variable(Variable, Planes)),
    forall(nth0(Index, Facts, Fact), assertz(outcome(Fact, Variable, Index))),
    Next is Variable+1.

load_weights(Chunked) :-
    maplist(joined, Chunked, Planes),
    foldl(either, Planes, 0, Every),
    findall(Factor-Plane, ( nth0(Bit, Planes, Plane), Factor is 1 << Bit ), Terms),
    terms_sum(Terms, Every, 0, Total),
    retractall(every_world(_)),
    retractall(world_weights(_)),
    assertz(every_world(Every)),
    assertz(world_weights(weights(Terms, Total))).

joined([Chunk|Chunks], Mask) :-
    foldl(shifted_in, Chunks, Chunk, Mask).

shifted_in(Chunk, High, Mask) :-
    Mask is High << 4096 \/ Chunk.

either(A, B, Mask) :-
    Mask is A \/ B.

%!  assert_world(+World:integer) is det.
%!  assert_facts(+Facts:list) is det.
%
%   Make the facts of World, or Facts, the only ones that hold.

assert_world(World) :-
    findall(Fact,
            (   variable(Variable, Planes),
                value_in(Planes, World, Index),
                outcome(Fact, Variable, Index)
            ;   masked(Fact, Mask),
                (Mask >> World) /\ 1 =:= 1
            ),
            Facts),
    assert_facts(Facts).

assert_facts(Facts) :-
    forall(uncertain(Fact), retractall(Fact)),
    maplist(assertz, Facts),
    abolish_private_tables.

%!  possible(?Fact) is semidet.
%!  assume(+Fact) is det.
%!  forget_assumptions is det.
%
%   The worlds know of Fact. An assumed fact holds in all of them.

possible(Fact) :-
    ( masked(Fact, _) ; outcome(Fact, _, _) ),
    !.

assume(Fact) :-
    every_world(Every),
    assertz(masked(Fact, Every)),
    assertz(Fact).

forget_assumptions :-
    forall(retract(masked(Fact, _)), retractall(Fact)).

value_in([], _, 0).
value_in([Plane|Planes], World, Value) :-
    value_in(Planes, World, High),
    Value is High << 1 \/ ((Plane >> World) /\ 1).

%!  every_world(-Mask) is semidet.
%!  fact_mask(?Fact, -Mask) is nondet.
%
%   Fact holds in the worlds of Mask, which may be none.

fact_mask(Fact, _) :-
    on_lookup(Fact),
    fail.
fact_mask(Fact, Mask) :-
    masked(Fact, Mask).
fact_mask(Fact, Mask) :-
    every_world(Every),
    outcome(Fact, Variable, Index),
    variable(Variable, Planes),
    equal_to(Planes, Index, Every, Mask).

equal_to([], _, Mask, Mask).
equal_to([Plane|Planes], Value, Within, Mask) :-
    (   Value /\ 1 =:= 1
    ->  Rest is Within /\ Plane
    ;   Rest is Within xor (Within /\ Plane)
    ),
    High is Value >> 1,
    equal_to(Planes, High, Rest, Mask).

%!  drawn_within(+Range, +Within, -Mask) is det.
%
%   Range is Variable-Low-High, for a variable that takes each world's number once.
%   Mask holds the worlds Within where its share of the way is from Low to High.

drawn_within(Variable-Low-High, Within, Mask) :-
    variable(Variable, Planes),
    every_world(Every),
    First is round(Low*(msb(Every)+1)),
    End is round(High*(msb(Every)+1)),
    at_least(Planes, First, Every, From),
    at_least(Planes, End, Every, Beyond),
    Mask is Within /\ (From xor Beyond).

at_least([], Rest, SoFar, Mask) :-
    (   Rest =:= 0
    ->  Mask = SoFar
    ;   Mask = 0
    ).
at_least([Plane|Planes], Bound, SoFar, Mask) :-
    (   Bound /\ 1 =:= 1
    ->  Next is SoFar /\ Plane
    ;   Next is SoFar \/ Plane
    ),
    High is Bound >> 1,
    at_least(Planes, High, Next, Mask).

%!  planes_value(+Planes, +Within, -Value, -Mask) is nondet.
%
%   Among the worlds Within, Planes spell Value in those of Mask, which is not 0.

planes_value([], Mask, 0, Mask).
planes_value([Plane|Planes], Within, Value, Mask) :-
    Ones is Within /\ Plane,
    (   Bit = 0,
        Rest is Within xor Ones
    ;   Bit = 1,
        Rest = Ones
    ),
    Rest =\= 0,
    planes_value(Planes, Rest, High, Mask),
    Value is High << 1 \/ Bit.

%!  world_weights(-Weights) is semidet.
%!  weights_within(+Mask, -Weights) is det.
%!  mask_weight(+Weights, +Mask, -Probability:float) is det.
%
%   Weights are a sum of Factor-Mask terms, and their total: over all the worlds,
%   or over those of Mask alone.

weights_within(Mask, weights(Terms, Total)) :-
    world_weights(weights(Terms, _)),
    terms_sum(Terms, Mask, 0, Total).

mask_weight(weights(Terms, Total), Mask, Probability) :-
    terms_sum(Terms, Mask, 0, Sum),
    Probability is float(Sum)/Total.

terms_sum([], _, Sum, Sum).
terms_sum([Factor-Worlds|Terms], Mask, Before, Sum) :-
    After is Before+Factor*popcount(Worlds /\ Mask),
    terms_sum(Terms, Mask, After, Sum).
