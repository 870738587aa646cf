:- module(worlds,
          [ chosen/2,
            declare_uncertain/1,
            load_worlds/3,
            load_draws/3,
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
:- use_module(draws).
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
    outcome/4,                          % Fact, Variable, Index, and `planes` or ranks(Draw, First, End)
    planeless/1,                        % Variable that is given by ranks alone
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
%   A variable may also be Facts-ranks(Draw, Ends), where each fact holds from the
%   end of the one before. A plane is written as a list of 1024-bit chunks, highest first.

load_worlds(Certain, Variables, Weights) :-
    forall(( retract(loaded(Head)), retract(Head) ), true),
    forall(( member(Module:Facts, Certain),
             member(Fact, Facts)
           ),
           load_fact(Module, Fact)),
    retractall(variable(_, _)),
    retractall(outcome(_, _, _, _)),
    retractall(planeless(_)),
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

load_variable(Facts-Given, Variable, Next) :-
    (   Given = ranks(Draw, Ends)
    ->  assertz(planeless(Variable)),
        load_ranges(Facts, Ends, Variable, 0, Draw, 0)
    ;   maplist(joined, Given, Planes),
        assertz(variable(Variable, Planes)),
        forall(nth0(Index, Facts, Fact), assertz(outcome(Fact, Variable, Index, planes)))
    ),
    Next is Variable+1.

load_ranges([], _, _, _, _, _).
load_ranges([Fact|Facts], [End|Ends], Variable, Index, Draw, First) :-
    assertz(outcome(Fact, Variable, Index, ranks(Draw, First, End))),
    Next is Index+1,
    load_ranges(Facts, Ends, Variable, Next, Draw, End).

%!  load_draws(+First:integer, +Count:integer, +Draws:list) is det.
%
%   Draws are the planes of the ranks of Count worlds, and are numbered from First.

load_draws(First, Count, Draws) :-
    (   First =:= 0
    ->  forget_draws
    ;   true
    ),
    Every is (1 << Count)-1,
    forall(nth0(Offset, Draws, Chunked),
           ( maplist(joined, Chunked, Planes),
             Draw is First+Offset,
             add_draw(Draw, Planes, Every)
           )).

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
    Mask is High << 1024 \/ Chunk.

either(A, B, Mask) :-
    Mask is A \/ B.

%!  assert_world(+World:integer) is det.
%!  assert_facts(+Facts:list) is det.
%
%   Make the facts of World, or Facts, the only ones that hold.

assert_world(World) :-
    (   planeless(_)
    ->  sig_atomic(make_planes)
    ;   true
    ),
    Bit is 1 << World,
    findall(Fact,
            (   variable(Variable, Planes),
                value_in(Planes, Bit, Index),
                once(outcome(Fact, Variable, Index, _))
            ;   masked(Fact, Mask),
                Mask /\ Bit =\= 0
            ),
            Facts),
    assert_facts(Facts).

%   Facts are asserted in the order of their variables, however those were given.

make_planes :-
    findall(Variable-Planes,
            (   retract(variable(Variable, Planes))
            ;   retract(planeless(Variable)),
                index_planes(Variable, Planes)
            ),
            Pairs),
    keysort(Pairs, Ordered),
    forall(member(Variable-Planes, Ordered), assertz(variable(Variable, Planes))).

index_planes(Variable, Planes) :-
    findall(Mask, ( outcome(_, Variable, _, How), outcome_mask(How, Variable, _, Mask) ), Masks),
    every_world(Every),
    foldl(either, Masks, 0, Some),
    None is Every xor Some,
    append(Masks, [None], All),
    length(Masks, Last),
    Top is msb(Last),
    findall(Plane,
            ( between(0, Top, Bit),
              findall(Mask, ( nth0(Index, All, Mask), (Index >> Bit) /\ 1 =:= 1 ), Ones),
              foldl(either, Ones, 0, Plane)
            ),
            Planes).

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
    ( masked(Fact, _) ; outcome(Fact, _, _, _) ),
    !.

assume(Fact) :-
    every_world(Every),
    assertz(masked(Fact, Every)),
    assertz(Fact).

forget_assumptions :-
    forall(retract(masked(Fact, _)), retractall(Fact)).

value_in([], _, 0).
value_in([Plane|Planes], Bit, Value) :-
    value_in(Planes, Bit, High),
    Value is High << 1 \/ sign(Plane /\ Bit).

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
    outcome(Fact, Variable, Index, How),
    outcome_mask(How, Variable, Index, Mask).

outcome_mask(planes, Variable, Index, Mask) :-
    every_world(Every),
    variable(Variable, Planes),
    equal_to(Planes, Index, Every, Mask).
outcome_mask(ranks(Draw, First, End), _, _, Mask) :-
    (   First =:= End
    ->  Mask = 0
    ;   ranked_within(Draw, First, End, Mask)
    ).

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
