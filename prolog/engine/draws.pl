:- module(draws,
          [ forget_draws/0,
            add_draw/3,
            ranked_within/4,
            at_least/4
          ]).
:- use_module(library(lists)).
:- set_prolog_flag(optimise, true).

/** <module> Random orders of the worlds, which outlive a scene

A _draw_ gives each of up to 4,096 worlds a rank. An outcome of a sampled variable
holds where the rank falls in a range, so a new scene needs to send only ranges.
A rank is two digits in base 64, with a table of masks for each.
*/

:- dynamic
    high/3,                             % Draw << 7 \/ Digit, worlds with at least it, and with more
    low/2.                              % the same, and the worlds with at least it

forget_draws :-
    retractall(high(_, _, _)),
    retractall(low(_, _)).

%!  add_draw(+Draw:integer, +Planes:list, +Every) is det.
%
%   The twelve Planes hold each world's rank.

add_draw(Draw, Planes, Every) :-
    length(Lows, 6),
    append(Lows, Highs, Planes),
    forall(( between(0, 63, Digit), at_least(Lows, Digit, Every, Mask) ),
           ( Key is Draw << 7 \/ Digit,
             assertz(low(Key, Mask))
           )),
    findall(Digit-Mask, ( between(0, 65, Digit), at_least(Highs, Digit, Every, Mask) ), Masks),
    forall(nextto(Digit-From, _-Beyond, Masks),
           ( Key is Draw << 7 \/ Digit,
             assertz(high(Key, From, Beyond))
           )).

%!  ranked_within(+Draw, +First, +End, -Mask) is det.
%
%   Mask holds the worlds whose rank is at least First, and less than End.

ranked_within(Draw, First, End, Mask) :-
    HighFirst is Draw << 7 \/ First >> 6,
    LowFirst is Draw << 7 \/ (First /\ 63),
    HighEnd is Draw << 7 \/ End >> 6,
    LowEnd is Draw << 7 \/ (End /\ 63),
    high(HighFirst, From, Beyond),
    low(LowFirst, Rest),
    low(LowEnd, EndRest),
    (   HighFirst =:= HighEnd
    ->  Mask is (From xor Beyond) /\ (Rest xor EndRest)
    ;   high(HighEnd, EndFrom, EndBeyond),
        Mask is (Beyond \/ (From /\ Rest)) xor (EndBeyond \/ (EndFrom /\ EndRest))
    ).

%!  at_least(+Planes, +Bound, +Every, -Mask) is det.
%
%   Mask holds the worlds in which Planes spell Bound or more.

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
