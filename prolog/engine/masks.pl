:- module(masks,
          [ merged/4,
            solutions/4
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(worlds).
:- set_prolog_flag(optimise, true).

/** <module> Negation and the quantifiers, over many worlds at once

Code that lifting.pl writes calls these. In each, Code is a lifted goal that
binds Mask to the worlds of a solution, In holds the worlds still in question,
and Out, never 0, holds those of the result.
*/

:- meta_predicate
    merged(?, 0, ?, -),
    solutions(?, 0, ?, -).

:- dynamic
    known/1,                            % Hash of a shared goal
    known/3.                            % Hash, Solution, Mask

%!  merged(?Template, :Code, ?Mask, -Out) is nondet.
%!  solutions(?Template, :Code, ?Mask, -Pairs) is det.
%
%   Each distinct Template once, with all the worlds in which it is a solution.

merged(Template, Code, Mask, Out) :-
    solutions(Template, Code, Mask, Solutions),
    member(Template-Out, Solutions).

solutions(Template, Code, Mask, Solutions) :-
    findall(Template-Mask, Code, Found),
    keysort(Found, Sorted),
    united(Sorted, Solutions).

united([], []).
united([Key-Mask|Rest], Solutions) :-
    united(Rest, Key, Mask, Solutions).

united([], Key, Mask, [Key-Mask]).
united([Next-More|Rest], Key, Mask, Solutions) :-
    (   Next =@= Key
    ->  Union is Mask \/ More,
        united(Rest, Key, Union, Solutions)
    ;   Solutions = [Key-Mask|Others],
        united(Rest, Next, More, Others)
    ).

fact(Fact, In, Out) :-
    fact_mask(Fact, Mask),
    restricted(In, Mask, Out).

restricted(In, Mask, Out) :-
    Out is In /\ Mask,
    Out =\= 0.

%   A goal whose solutions are worked out once for all worlds, and kept.

shared(Goal, Code, Every, Mask, In, Out) :-
    copy_term_nat(Goal, Plain),
    variant_sha1(Plain, Hash),
    (   known(Hash)
    ->  true
    ;   copy_term_nat(Goal-Code-Every-Mask, Fresh-FreshCode-All-Part),
        every_world(All),
        solutions(Fresh, FreshCode, Part, Solutions),
        retractall(known(Hash, _, _)),
        forall(member(Solution-Worlds, Solutions),
               assertz(known(Hash, Solution, Worlds))),
        assertz(known(Hash))
    ),
    known(Hash, Goal, Worlds),
    restricted(In, Worlds, Out).

forget :-
    retractall(known(_)),
    retractall(known(_, _, _)).

%   Union holds the worlds in which Code has any solution.

union(Code, Mask, In, Union) :-
    State = worlds(0),
    \+ \+ (   call(Code),
              arg(1, State, Before),
              After is Before \/ Mask,
              nb_setarg(1, State, After),
              After =:= In
          ->  true
          ;   true
          ),
    arg(1, State, Union).

negation(Code, Mask, In, Out) :-
    union(Code, Mask, In, Union),
    Out is In xor Union,
    Out =\= 0.

whether(Code, Mask, Answer, In, Out) :-
    union(Code, Mask, In, Union),
    (   Answer = yes,
        Out = Union
    ;   Answer = no,
        Out is In xor Union
    ),
    Out =\= 0.

count(X, Code, Mask, N, In, Out) :-
    solutions(X, Code, Mask, Solutions),
    pairs_values(Solutions, Masks),
    foldl(incremented, Masks, [], Planes),
    planes_value(Planes, In, Value, Out),
    N = Value.

%   Binary addition of 1, in the worlds of Carry.

incremented(0, Planes, Planes) :-
    !.
incremented(Carry, [], [Carry]) :-
    !.
incremented(Carry, [Plane|Planes], [Sum|Sums]) :-
    Sum is Plane xor Carry,
    Next is Plane /\ Carry,
    incremented(Next, Planes, Sums).

distinct_values(X, Code, Mask, Set, In, Out) :-
    solutions(X, Code, Mask, Solutions),
    split(Solutions, In, Found, Out),
    Set = Found.

split([], Out, [], Out).
split([X-Mask|Solutions], In, Set, Out) :-
    With is In /\ Mask,
    (   Set = [X|Rest],
        Within = With
    ;   Set = Rest,
        Within is In xor With
    ),
    Within =\= 0,
    split(Solutions, Within, Rest, Out).

%   Breadth first. Seen holds the worlds in which each place has been reached.

reachable(Step, Code, Mask, Start, End, Length, In, Out) :-
    empty_assoc(Seen),
    reached([Start-In], Seen, 1, Step-Code-Mask, End, Length, Out).

reached(Front, Seen, Steps, Way, End, Length, Out) :-
    Way = (From-To)-Code-Mask,
    solutions(To,
              ( member(From-Here, Front),
                call(Code),
                seen_in(Seen, To, Old),
                New is Here /\ Mask /\ \Old,
                New =\= 0
              ),
              New, Next),
    Next \== [],
    (   Length = Steps,
        member(End-Out, Next)
    ;   foldl(see, Next, Seen, Wider),
        More is Steps+1,
        reached(Next, Wider, More, Way, End, Length, Out)
    ).

seen_in(Seen, Place, Mask) :-
    (   get_assoc(Place, Seen, Found)
    ->  Mask = Found
    ;   Mask = 0
    ).

see(Place-New, Seen, Wider) :-
    seen_in(Seen, Place, Old),
    Mask is Old \/ New,
    put_assoc(Place, Seen, Mask, Wider).

%   Sign is -1 for the greatest Value and 1 for the smallest.

extreme(Sign, Value, Template, Code, Mask, In, Out) :-
    findall(Rank-(Template-Mask),
            ( call(Code),
              Rank is Sign*float(Value)+0.0
            ),
            Found),
    keysort(Found, Sorted),
    group_pairs_by_key(Sorted, Ranks),
    unbeaten(Ranks, In, Template, Out).

unbeaten([_-Tied|Ranks], Open, Template, Out) :-
    (   member(Template-Mask, Tied),
        restricted(Open, Mask, Out)
    ;   foldl(without, Tied, Open, Left),
        Left =\= 0,
        unbeaten(Ranks, Left, Template, Out)
    ).

without(_-Mask, Open, Left) :-
    Left is Open xor (Open /\ Mask).
