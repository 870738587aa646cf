:- module(salience,
          [ hint/3
          ]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module('../../engine/worlds', [possible/1]).
:- use_module(relations).
:- use_module(scene).
:- set_prolog_flag(optimise, true).

/** <module> What makes one of several solutions the one that a person means
*/

%!  hint(+Topic, +Anchors:list, -Hint) is nondet.
%
%   Topic is a class, or a segment that a question locates by one of Anchors. A
%   model weighs each Hint. Measures come in bands, so that any shape can be learned.

hint(Class, _, class(Class)) :-
    possible(class(_, Class)).
hint(Id, _, Hint) :-
    segment(Id),
    prominence(Id, Hint).
hint(Id, Anchors, Hint) :-
    aggregate_all(min(Gap, Anchor), ( member(Anchor, Anchors), apart(Id, Anchor, Gap) ), min(_, Nearest)),
    bearing(Id, Nearest, Hint).

prominence(Id, Hint) :-
    view(Id, span(Left, Right, X), span(_, _, Y), Area),
    (   Band is round(log(Area+1.0e-4)*1.5),
        Hint = area(Band)
    ;   Band is floor(6*X),
        Hint = across(Band)
    ;   Band is floor(5*Y),
        Hint = down(Band)
    ;   min(Left, 1-Right) < 0.03,
        Hint = cut_off
    ;   depth(Id, Depth),
        Band is round(2*log(max(Depth, 0.2))),
        Hint = depth(Band)
    ;   height(Id, Height),
        Band is round(log(Height+0.02)),
        Hint = height(Band)
    ).

apart(A, B, Gap) :-
    distance(A, B, Metres),
    view(A, XA, YA, _),
    view(B, XB, YB, _),
    gap(XA, XB, X),
    gap(YA, YB, Y),
    Gap is Metres/10 + max(X, 0) + max(Y, 0).

bearing(A, B, Hint) :-
    view(A, XA, YA, AreaA),
    view(B, XB, YB, AreaB),
    box(A, WideA, HighA, DeepA),
    box(B, WideB, HighB, DeepB),
    (   member(Axis-Scale-SpanA-SpanB,
               [u-25-XA-XB, v-25-YA-YB, x-6-WideA-WideB, y-6-HighA-HighB, z-5-DeepA-DeepB]),
        along(Axis, Scale, SpanA, SpanB, Hint)
    ;   Band is round(log((AreaA+1.0e-4)/(AreaB+1.0e-4))),
        Hint = larger(Band)
    ;   distance(A, B, Metres),
        Band is round(asinh(10*Metres)),
        Hint = distance(Band)
    ;   border(Name, A, B, Share),
        Band is floor(4*sqrt(Share)),
        Hint = border(Name, Band)
    ).

border(touches, A, B, Share) :- touches(A, B, Share).
border(stands, A, B, Share) :- base(A, B, Share).
border(bears, A, B, Share) :- base(B, A, Share).

along(Axis, Scale, A, B, gap(Axis, Band)) :-
    gap(A, B, Gap),
    Band is round(1.5*asinh(Scale*Gap)).
along(Axis, Scale, span(_, _, A), span(_, _, B), offset(Axis, Band)) :-
    Band is round(asinh(Scale*(A-B))).

%   Negative where the spans overlap.

gap(span(MinA, MaxA, _), span(MinB, MaxB, _), Gap) :-
    Gap is max(MinA-MaxB, MinB-MaxA).
