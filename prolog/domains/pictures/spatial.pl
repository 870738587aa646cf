:- module(spatial,
          [ leftOf/2, rightOf/2,
            above/2, below/2,
            inFrontOf/2, behind/2,
            closeLeftOf/2, closeRightOf/2,
            closeAbove/2, closeBelow/2,
            closeInFrontOf/2, closeBehind/2,
            on/2
          ]).
:- use_module(scene).
:- set_prolog_flag(optimise, true).

/** <module> Table 1 of Malinowski and Fritz (2014), to the letter

Every relation is nondet, takes (?A, ?B), and never relates a segment to itself.

close/2 has the name of an ISO built-in, so it cannot be exported. Call it as
spatial:close/2; goals and rules files get it under its plain name.
*/

:- redefine_system_predicate(close(_, _)).

:- multifile
    goals:replaced/2.

goals:replaced(close(A, B), spatial:close(A, B)).

epsilon(0.1).

%!  leftOf(?A, ?B) is nondet.
%!  above(?A, ?B) is nondet.
%!  inFrontOf(?A, ?B) is nondet.
%
%   A's mean comes before B's on the x, y or z axis.

leftOf(A, B) :-
    box(A, span(_, _, MeanA), _, _),
    box(B, span(_, _, MeanB), _, _),
    MeanA < MeanB.

above(A, B) :-
    box(A, _, span(_, _, MeanA), _),
    box(B, _, span(_, _, MeanB), _),
    MeanA < MeanB.

inFrontOf(A, B) :-
    box(A, _, _, span(_, _, MeanA)),
    box(B, _, _, span(_, _, MeanB)),
    MeanA < MeanB.

%!  closeLeftOf(?A, ?B) is nondet.
%!  closeAbove(?A, ?B) is nondet.
%!  closeInFrontOf(?A, ?B) is nondet.
%
%   Moreover, B begins less than epsilon after A ends on that axis.

closeLeftOf(A, B) :-
    leftOf(A, B),
    box(A, SpanA, _, _),
    box(B, SpanB, _, _),
    reaches(SpanA, SpanB).

closeAbove(A, B) :-
    above(A, B),
    box(A, _, SpanA, _),
    box(B, _, SpanB, _),
    reaches(SpanA, SpanB).

closeInFrontOf(A, B) :-
    inFrontOf(A, B),
    box(A, _, _, SpanA),
    box(B, _, _, SpanB),
    reaches(SpanA, SpanB).

reaches(span(_, MaxA, _), span(MinB, _, _)) :-
    epsilon(Epsilon),
    MinB < MaxA+Epsilon.

%!  rightOf(?A, ?B) is nondet.
%!  below(?A, ?B) is nondet.
%!  behind(?A, ?B) is nondet.
%!  closeRightOf(?A, ?B) is nondet.
%!  closeBelow(?A, ?B) is nondet.
%!  closeBehind(?A, ?B) is nondet.
%
%   The converses.

rightOf(A, B) :- leftOf(B, A).
below(A, B) :- above(B, A).
behind(A, B) :- inFrontOf(B, A).
closeRightOf(A, B) :- closeLeftOf(B, A).
closeBelow(A, B) :- closeAbove(B, A).
closeBehind(A, B) :- closeInFrontOf(B, A).

%!  on(?A, ?B) is nondet.
%
%   A is close above B, and its mean lies strictly within B on x and on z.

on(A, B) :-
    box(A, span(_, _, X), span(_, Bottom, Y), span(_, _, Z)),
    box(B, span(Left, Right, _), span(Top, _, MeanB), span(Near, Far, _)),
    Left < X, X < Right,
    Near < Z, Z < Far,
    Y < MeanB,
    epsilon(Epsilon),
    Top < Bottom+Epsilon.

%!  close(?A, ?B) is nondet.
%
%   A and B are close on any one axis, which is true of nearly every pair.

close(A, B) :-
    segment(A),
    segment(B),
    once(( closeAbove(A, B) ; closeBelow(A, B)
         ; closeLeftOf(A, B) ; closeRightOf(A, B)
         ; closeInFrontOf(A, B) ; closeBehind(A, B)
         )).
