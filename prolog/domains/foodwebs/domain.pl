:- module(foodwebs,
          [ entity/1,
            eats/2,
            has_role/2,
            cause/2,
            directly/2,
            effect/3,
            matter_from/2,
            energy_from/2,
            lives_off/2,
            starves/2,
            loses_food/2,
            loses_only_food/2,
            loses_predator/2,
            eats_between/3,
            competes/2,
            competes/3,
            role_to/3,
            energy_source/1,
            first_source/1,
            eaten/1,
            uneaten/1,
            prey_count/2,
            predator_count/2,
            more_prey/2,
            more_predators/2,
            chain_height/2,
            trophic_level/2,
            same_level/2,
            world/0,
            feature/4,
            hint/3
          ]).
:- reexport('../../engine/core').
:- use_module(library(lists)).
:- use_module(organisms).

/** <module> The domain of food webs

Everything that this module exports is at hand in goals and rules files.
*/

:- dynamic
    eats/2,                             % so that a goal may assert a link
    entity/1,                           % anything that the web names, the sun included
    place/3,                            % Entity, X, Y in fractions of the picture
    sure/2,                             % Eater, Eaten
    candidate/3,                        % Eater, Eaten, Arrow that may say so
    arrow/3.                            % Arrow, Meanings, Probabilities

:- multifile
    lifting:shared/1,
    proofs:basic/1,
    proofs:helper/1.

proofs:basic(foodwebs:eats(_, _)).

proofs:helper(foodwebs:Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [role, change, starts, lost, spreads, chains, leads_to, opposite, sources]).
proofs:helper(foodwebs:named_like(_, _)).
proofs:helper(foodwebs:least(_, (_, spreads(_, _, _)))).

lifting:shared(foodwebs:eats(_, _)).
lifting:shared(foodwebs:role(_, _)).
lifting:shared(foodwebs:effect(_, _, _)).
lifting:shared(foodwebs:chains(_, _, _)).
lifting:shared(foodwebs:sources(_, _)).
lifting:shared(foodwebs:chain_height(_, _)).

%!  eats(?Eater, ?Eaten) is nondet.

eats(Eater, Eaten) :-
    sure(Eater, Eaten).
eats(Eater, Eaten) :-
    candidate(Eater, Eaten, Arrow),
    means(Arrow, eats(Eater, Eaten)).

means(Arrow, Meaning) :-
    arrow(Arrow, Meanings, Probabilities),
    choose(Arrow, Meanings, Probabilities, Meaning).

%!  world is det.
%
%   Make every choice.

world :-
    forall(arrow(Arrow, _, _), means(Arrow, _)).

%!  has_role(?Entity, ?Role) is nondet.
%
%   Each role of an entity, once.

has_role(X, Role) :-
    entity(X),
    member(Role, [ organism, animal, plant, sun, decomposer, predator, prey, herbivore, carnivore, omnivore,
                   primary_consumer, secondary_consumer, tertiary_consumer, quaternary_consumer, top_predator,
                   producer, consumer
                 ]),
    \+ \+ role(X, Role).

role(X, sun) :-
    named_like(X, sun).
role(X, organism) :-
    \+ named_like(X, sun),
    \+ named_like(X, matter).
role(X, decomposer) :-
    ( named_like(X, microbe) ; named_like(X, detritivore) ).
role(X, plant) :-
    named_like(X, plant).
role(X, plant) :-
    \+ named_like(X, _),
    (   eats(X, Sun),
        named_like(Sun, sun)
    ;   eats(_, X),
        \+ ( eats(X, Food),
             \+ named_like(Food, nutrient)
           )
    ).
role(X, animal) :-
    role(X, organism),
    \+ named_like(X, microbe),
    \+ role(X, plant).
role(X, producer) :-
    role(X, plant).
role(X, consumer) :-
    role(X, animal).
role(X, consumer) :-
    named_like(X, microbe),
    eats(X, Food),
    role(Food, organism).
role(X, predator) :-
    feeds_on(X, animal).
role(X, prey) :-
    role(X, animal),
    eats(Eater, X),
    role(Eater, animal).
role(X, herbivore) :-
    feeds_on(X, plant),
    \+ feeds_on(X, animal).
role(X, carnivore) :-
    feeds_on(X, animal),
    \+ feeds_on(X, plant).
role(X, omnivore) :-
    feeds_on(X, plant),
    feeds_on(X, animal).
role(X, primary_consumer) :-
    feeds_on(X, plant).
role(X, secondary_consumer) :-
    feeds_on(X, primary_consumer).
role(X, tertiary_consumer) :-
    feeds_on(X, secondary_consumer).
role(X, quaternary_consumer) :-
    feeds_on(X, tertiary_consumer).
role(X, top_predator) :-
    role(X, predator),
    \+ ( eats(Eater, X),
         Eater \== X,
         role(Eater, animal)
       ).

feeds_on(X, Role) :-
    role(X, animal),
    eats(X, Food),
    role(Food, Role).

%!  cause(?Change, ?Effect) is nondet.
%!  effect(?Change, ?Entity, ?Direction) is nondet.
%!  directly(?Change, ?Effect) is nondet.
%
%   A change is increase(X), decrease(X) or unchanged(X); affect(X), where it is
%   given, is either of the first two. Eaters follow their food, and food goes
%   against its eaters. The shortest chain to an entity decides, so cycles end; if
%   equally short chains disagree, both effects hold. With no chain it is unchanged.
%   A list of changes, where it is given, stands for all of them at once.

cause(Change, Effect) :-
    change(Effect, X, Direction),
    effect(Change, X, Found),
    Direction = Found.

effect(Change, X, Direction) :-
    starts(Change, Starts),
    entity(X),
    \+ memberchk(_-X, Starts),
    (   least(Steps, ( member(Start, Starts), spreads(Start, Found-X, Steps) )),
        Direction = Found
    ;   \+ ( member(Start, Starts), spreads(Start, _-X, _) ),
        Direction = unchanged
    ).

directly(Change, Effect) :-
    starts(Change, Starts),
    change(Effect, X, Direction),
    \+ memberchk(_-X, Starts),
    member(Start, Starts),
    leads_to(Start, Direction-X).

starts(Change, Starts) :-
    (   is_list(Change)
    ->  findall(Way-Source, ( member(Each, Change), change(Each, Source, Way) ), Starts)
    ;   change(Change, Source, Way),
        Starts = [Way-Source]
    ).

change(Change, X, Direction) :-
    (   subsumes_term(affect(_), Change)
    ->  Change = affect(X),
        member(Direction, [increase, decrease])
    ;   member(Change-Direction, [increase(X)-increase, decrease(X)-decrease, unchanged(X)-unchanged])
    ),
    entity(X).

spreads(Start, End, Steps) :-
    chains(Start, Found, Steps),
    End = Found.

chains(Start, End, Steps) :-
    reachable(A-B, leads_to(A, B), Start, End, Steps).

leads_to(Way-X, Way-Eater) :-
    opposite(Way, _),
    eats(Eater, X).
leads_to(Way-X, Other-Food) :-
    opposite(Way, Other),
    eats(X, Food),
    \+ named_like(Food, sun),
    \+ named_like(X, microbe).

opposite(increase, decrease).
opposite(decrease, increase).

%!  matter_from(?X, ?Source) is nondet.
%!  energy_from(?X, ?Source) is nondet.
%
%   A chain of eating leads from X to Source. The sun gives energy, but no matter.

matter_from(X, Source) :-
    energy_from(X, Source),
    \+ named_like(Source, sun).

energy_from(X, Source) :-
    entity(X),
    sources(X, Found),
    Source = Found.

sources(X, Source) :-
    reachable(A-B, eats(A, B), X, Source, _).

%!  lives_off(?X, ?Source) is nondet.
%
%   Every chain down from X passes through Source, so X would starve without it.

lives_off(X, Source) :-
    entity(Source),
    starves(decrease(Source), X).

%!  starves(+Change, ?X) is nondet.
%!  loses_food(+Change, ?X) is nondet.
%!  loses_only_food(+Change, ?X) is nondet.
%!  loses_predator(+Change, ?X) is nondet.
%
%   What X would lose if all that decreases were gone. It starves if every chain
%   down from it passes through something that is gone.

starves(Change, X) :-
    lost(Change, Lost, X),
    member(Source, Lost),
    energy_from(X, Source),
    \+ ( reachable(A-B, ( eats(A, B), \+ memberchk(B, Lost) ), X, Base, _),
         \+ eats(Base, _)
       ).

loses_food(Change, X) :-
    lost(Change, Lost, X),
    member(Food, Lost),
    eats(X, Food).

loses_only_food(Change, X) :-
    loses_food(Change, X),
    lost(Change, Lost, X),
    forall(eats(X, Food), memberchk(Food, Lost)).

loses_predator(Change, X) :-
    lost(Change, Lost, X),
    member(Eater, Lost),
    eats(Eater, X).

lost(Change, Lost, Survivor) :-
    starts(Change, Starts),
    findall(Source, member(decrease-Source, Starts), Lost),
    entity(Survivor),
    \+ memberchk(Survivor, Lost).

%!  energy_source(?X) is nondet.
%!  first_source(?X) is nondet.
%
%   The sun and the plants; and the sun alone, where there is one.

energy_source(X) :-
    ( has_role(X, sun) ; has_role(X, plant) ).

first_source(X) :-
    has_role(X, sun).
first_source(X) :-
    has_role(X, plant),
    \+ has_role(_, sun).

%!  eaten(?X) is nondet.
%!  uneaten(?X) is nondet.
%
%   Decay does not count.

eaten(X) :-
    entity(X),
    \+ uneaten(X).

uneaten(X) :-
    entity(X),
    \+ ( eats(Eater, X),
         \+ named_like(Eater, microbe)
       ).

%!  role_to(?A, ?B, ?Role) is nondet.
%
%   What A is to B.

role_to(A, B, consumer) :-
    eats(A, B).
role_to(A, B, predator) :-
    eats(A, B),
    role(B, animal).
role_to(A, B, Role) :-
    eats(B, A),
    member(Kind-Role, [animal-prey, plant-producer]),
    role(A, Kind).
role_to(A, B, competitor) :-
    competes(A, B).

%!  competes(?A, ?B) is nondet.
%!  competes(?A, ?B, ?Food) is nondet.

competes(A, B) :-
    competes(A, B, _).

competes(A, B, Food) :-
    eats(A, Food),
    eats(B, Food),
    A \== B.

%!  eats_between(?X, ?A, ?B) is nondet.
%
%   X eats one of A and B, and is eaten by the other.

eats_between(X, A, B) :-
    member(Eater-Food, [A-B, B-A]),
    eats(Eater, X),
    eats(X, Food).

%!  prey_count(?X, -N) is nondet.
%!  predator_count(?X, -N) is nondet.
%!  more_prey(?A, ?B) is nondet.
%!  more_predators(?A, ?B) is nondet.
%
%   X eats N organisms, or is eaten by N.

prey_count(X, N) :-
    entity(X),
    count(Food, ( eats(X, Food), role(Food, organism) ), N).

predator_count(X, N) :-
    entity(X),
    count(Eater, ( eats(Eater, X), role(Eater, organism) ), N).

more_prey(A, B) :-
    prey_count(A, Many),
    prey_count(B, Few),
    Many > Few.

more_predators(A, B) :-
    predator_count(A, Many),
    predator_count(B, Few),
    Many > Few.

%!  chain_height(?X, -N) is nondet.
%!  trophic_level(?X, -Level) is nondet.
%!  same_level(?A, ?B) is nondet.
%
%   The matter of N things reaches the plant or animal X. Plants are on level 1,
%   and an eater is one above the lowest of its food.

chain_height(X, N) :-
    entity(X),
    ( role(X, plant) ; role(X, animal) ),
    count(Source, matter_from(X, Source), N).

trophic_level(X, 1) :-
    has_role(X, plant).
trophic_level(X, Level) :-
    has_role(X, animal),
    least(Steps, ( reachable(A-B, eats(A, B), X, Plant, Steps), role(Plant, plant) )),
    Level is Steps+1.

same_level(A, B) :-
    trophic_level(A, Level),
    trophic_level(B, Other),
    Other == Level,
    A \== B.

%!  feature(+Arrow, +Meaning, -Feature, -Amount) is nondet.
%
%   How a meaning of a detected arrow fits the web that is settled so far.

feature(Arrow, Meaning, detector, Amount) :-
    arrow(Arrow, Meanings, Probabilities),
    nth0(Index, Meanings, Meaning),
    nth0(Index, Probabilities, Probability),
    Amount is log(Probability).
feature(_, eats(Eater, Eaten), Feature, 1) :-
    link_feature(Eater, Eaten, Feature).
feature(_, eats(Eater, Eaten), direction, Amount) :-
    heading(Eater, Eaten, X, Y),
    findall(Agreement, ( settled(A, B), heading(A, B, U, V), Agreement is X*U+Y*V ), Agreements),
    sum_list(Agreements, Sum),
    length(Agreements, Count),
    Amount is Sum/(Count+1).

link_feature(_, _, link).
link_feature(Eater, Eaten, repeats) :-
    \+ \+ settled(Eater, Eaten).
link_feature(Eater, Eaten, reverses) :-
    \+ \+ settled(Eaten, Eater).
link_feature(Eater, Eaten, closes_cycle) :-
    \+ \+ reachable(A-B, settled(A, B), Eaten, Eater, _).
link_feature(Eater, _, first_food) :-
    \+ settled(Eater, _).
link_feature(_, Eaten, first_eater) :-
    \+ settled(_, Eaten).
link_feature(Eater, Eaten, joins_stray) :-
    member(X, [Eater, Eaten]),
    \+ settled(X, _),
    \+ settled(_, X).
link_feature(Eater, Eaten, plant_eats) :-
    \+ named_like(Eaten, sun),
    once(( named_like(Eater, plant) ; named_like(Eater, sun) )).

settled(Eater, Eaten) :-
    sure(Eater, Eaten).
settled(Eater, Eaten) :-
    chosen(_, eats(Eater, Eaten)).

heading(Eater, Eaten, X, Y) :-
    place(Eater, X1, Y1),
    place(Eaten, X0, Y0),
    Length is sqrt((X1-X0)**2+(Y1-Y0)**2)+1.0e-6,
    X is (X1-X0)/Length,
    Y is (Y1-Y0)/Length.

%!  hint(+Answer, +Named:list, -Hint) is nondet.
%
%   What may make one option likelier to be meant than another, in a question that
%   names those entities.

hint(Answer, Named, Hint) :-
    compound(Answer),
    Answer =.. [Direction, X],
    (   Hint = Direction
    ;   bearing(X, Named, Bearing),
        ( Hint = Bearing ; Hint = Direction-Bearing )
    ).
hint(Answer, Named, Hint) :-
    entity(Answer),
    bearing(Answer, Named, Hint).
hint(Answer, [], Hint) :-
    entity(Answer),
    (   has_role(Answer, Hint)
    ;   uneaten(Answer),
        Hint = uneaten
    ;   chain_height(Answer, Height),
        member(Least, [1, 2, 3, 5, 8]),
        Height >= Least,
        Hint = height(Least)
    ).
hint(Answer, Named, Hint) :-
    atom(Answer),
    \+ entity(Answer),
    (   Hint = Answer
    ;   Named = [X],
        has_role(X, Role),
        Hint = Answer-Role
    ).

bearing(X, Named, itself) :-
    memberchk(X, Named).
bearing(X, Named, Bearing) :-
    member(Other, Named),
    (   eats(X, Other),
        ( Bearing = eats ; prey_count(X, 1), Bearing = eats_only )
    ;   eats(Other, X),
        Bearing = is_eaten
    ;   eats(X, Between),
        eats(Between, Other),
        Bearing = two_above
    ;   eats(Other, Between),
        eats(Between, X),
        Bearing = two_below
    ).
