:- module(relations,
          [ toLeftOf/2, toRightOf/2,
            over/2, under/2,
            restsOn/2, inside/2, near/2, farFrom/2, amid/3,
            largerThan/2, tallerThan/2, widerThan/2,
            atLeft/1, atRight/1, atTop/1, atBottom/1, atCenter/1,
            size/2, height/2, width/2, depth/2, rightness/2, elevation/2,
            distance/3
          ]).
:- use_module(scene).
:- set_prolog_flag(optimise, true).

/** <module> Spatial relations and measures as people use the words

They work from boxes alone. In a photographed scene depth is an estimate, so
they lean on what borders what in the picture.
*/

%!  toLeftOf(?A, ?B) is nondet.
%!  toRightOf(?A, ?B) is nondet.
%
%   As the viewer sees it: the middle of A is to that side of the middle of B.

toLeftOf(A, B) :-
    rightness(A, XA),
    rightness(B, XB),
    XA < XB.

toRightOf(A, B) :-
    toLeftOf(B, A).

%!  over(?A, ?B) is nondet.
%!  under(?A, ?B) is nondet.
%
%   A is higher than B and roughly in the same column, touching it or not.

over(A, B) :-
    box(A, XA, span(_, _, YA), ZA),
    box(B, XB, span(_, _, YB), ZB),
    YA < YB,
    gap(ZA, ZB, Apart),
    Apart < 0.8,
    (   photographed
    ->  view(A, ViewA, _, _),
        view(B, ViewB, _, _),
        overlap(ViewA, ViewB)
    ;   overlap(XA, XB)
    ).

under(A, B) :-
    over(B, A).

%!  restsOn(?A, ?B) is nondet.
%
%   A stands, lies or hangs on B.

restsOn(A, B) :-
    pair(A, B),
    (   photographed
    ->  once(( stands_on(A, B)
             ; framed_by(A, B)
             ; lies_on(A, B), in_view_of(A, B)
             ))
    ;   once(( lies_on(A, B)
             ; hangs_on(A, B)
             ))
    ).

stands_on(A, B) :-
    base(A, B, Share),
    Share >= 0.15,
    \+ framed_by(B, A),
    box(A, _, _, span(NearA, _, _)),
    box(B, _, _, span(_, FarB, _)),
    NearA < 1.05*FarB.

framed_by(A, B) :-
    touches(A, B, Share),
    Share >= 0.4,
    in_view_of(A, B),
    box(A, _, span(_, BottomA, _), _),
    box(B, _, span(_, BottomB, _), _),
    BottomA < BottomB.

in_view_of(A, B) :-
    view(A, XA, span(_, BottomA, _), AreaA),
    view(B, XB, span(TopB, BottomB, _), AreaB),
    centered(XA, XB, 0),
    AreaA < 2*AreaB,
    BottomA > TopB-0.02,
    BottomA < BottomB.

%   A's underside is at B's top, or on a surface within B, like a sofa's seat.

lies_on(A, B) :-
    box(A, XA, span(_, BottomA, MiddleA), ZA),
    box(B, XB, span(TopB, BottomB, MiddleB), ZB),
    centered(XA, XB, 0.05),
    centered(ZA, ZB, 0.1),
    BottomA > TopB-0.1,
    (   BottomA < TopB+0.1
    ->  MiddleA < MiddleB
    ;   BottomA < BottomB-0.15,
        \+ photographed,
        largerThan(B, A)
    ).

hangs_on(A, B) :-
    box(A, XA, YA, ZA),
    box(B, XB, YB, ZB),
    YA = span(_, BottomA, _),
    YB = span(_, BottomB, _),
    BottomA < BottomB-0.15,
    centered(YA, YB, 0),
    (   flat_against(ZA, ZB),
        centered(XA, XB, 0)
    ;   flat_against(XA, XB),
        centered(ZA, ZB, 0)
    ),
    largerThan(B, A).

flat_against(SpanA, SpanB) :-
    length_of(SpanB, Thickness),
    Thickness < 0.25,
    centered(SpanA, SpanB, 0.2),
    gap(SpanA, SpanB, Gap),
    Gap < 0.1.

%!  inside(?A, ?B) is nondet.
%
%   A is smaller than B, and its middle lies in B's box or B frames it in the picture.

inside(A, B) :-
    pair(A, B),
    (   photographed
    ->  once(( within_box(A, B, 0.15) ; framed_by(A, B) ))
    ;   within_box(A, B, 0)
    ),
    largerThan(B, A).

within_box(A, B, Slack) :-
    box(A, XA, YA, ZA),
    box(B, XB, YB, ZB),
    centered(XA, XB, Slack),
    centered(YA, YB, Slack),
    centered(ZA, ZB, 2*Slack).

%!  near(?A, ?B) is nondet.
%!  farFrom(?A, ?B) is nondet.
%
%   Their boxes are at most half a metre apart, or more than a metre.

near(A, B) :-
    distance(A, B, Metres),
    Metres =< 0.5.

farFrom(A, B) :-
    distance(A, B, Metres),
    Metres > 1.

%!  amid(?A, ?B, ?C) is nondet.
%
%   A is between B and C: closer to each than they are to each other, and not
%   far off the line that joins them. What is on top of one is not beside it.

amid(A, B, C) :-
    box(B, span(_, _, XB), span(_, _, YB), span(_, _, ZB)),
    box(C, span(_, _, XC), span(_, _, YC), span(_, _, ZC)),
    Span is (XC-XB)*(XC-XB) + (YC-YB)*(YC-YB) + (ZC-ZB)*(ZC-ZB),
    box(A, span(_, _, X), span(_, _, Y), span(_, _, Z)),
    ToB is (X-XB)*(X-XB) + (Y-YB)*(Y-YB) + (Z-ZB)*(Z-ZB),
    ToB < Span,
    ToC is (X-XC)*(X-XC) + (Y-YC)*(Y-YC) + (Z-ZC)*(Z-ZC),
    ToC < Span,
    ToB+ToC < 1.3*Span,
    \+ ( \+ photographed,
         member(Flank, [B, C]),
         restsOn(A, Flank)
       ).

%!  largerThan(?A, ?B) is nondet.
%!  tallerThan(?A, ?B) is nondet.
%!  widerThan(?A, ?B) is nondet.

largerThan(A, B) :- size(A, OfA), size(B, OfB), OfA > OfB.
tallerThan(A, B) :- height(A, OfA), height(B, OfB), OfA > OfB.
widerThan(A, B) :- width(A, OfA), width(B, OfB), OfA > OfB.

%!  atLeft(?A) is nondet.
%!  atRight(?A) is nondet.
%!  atTop(?A) is nondet.
%!  atBottom(?A) is nondet.
%!  atCenter(?A) is nondet.
%
%   The middle of A is in that half of the picture.

atLeft(A) :- rightness(A, X), X < 0.5.
atRight(A) :- rightness(A, X), X > 0.5.
atTop(A) :- view(A, _, span(_, _, Y), _), Y < 0.5.
atBottom(A) :- view(A, _, span(_, _, Y), _), Y > 0.5.
atCenter(A) :- rightness(A, X), abs(X-0.5) < 0.25.

%!  size(?A, -Size) is nondet.
%
%   The share of the picture that A covers, or with boxes alone, the mean area of
%   a face in square metres.

size(A, Size) :-
    (   photographed
    ->  view(A, _, _, Size)
    ;   box(A, X, Y, Z),
        length_of(X, Width),
        length_of(Y, Height),
        length_of(Z, Length),
        Size is (Width*Height + Height*Length + Length*Width)/3
    ).

%!  height(?A, -Metres) is nondet.
%!  width(?A, -Metres) is nondet.
%!  depth(?A, -Metres) is nondet.
%!  elevation(?A, -Metres) is nondet.
%!  rightness(?A, -Fraction) is nondet.
%
%   How tall and how wide A is, and how far its middle is from the viewer, above
%   the viewer, and across the picture.

height(A, Metres) :-
    box(A, _, Y, _),
    length_of(Y, Metres).

width(A, Metres) :-
    box(A, X, _, Z),
    length_of(X, Across),
    length_of(Z, Along),
    Metres is max(Across, Along).

depth(A, Metres) :-
    box(A, _, _, span(_, _, Metres)).

elevation(A, Metres) :-
    box(A, _, span(_, _, Y), _),
    Metres is -Y.

rightness(A, Fraction) :-
    view(A, span(_, _, Fraction), _, _).

%!  distance(?A, ?B, -Metres) is nondet.
%
%   The gap between the boxes of two segments: 0 if they meet.

distance(A, B, Metres) :-
    box(A, XA, YA, ZA),
    box(B, XB, YB, ZB),
    A \== B,
    gap(XA, XB, X),
    gap(YA, YB, Y),
    gap(ZA, ZB, Z),
    Metres is sqrt(X*X + Y*Y + Z*Z).

pair(A, B) :-
    segment(A),
    segment(B),
    A \== B.

length_of(span(Min, Max, _), Length) :-
    Length is Max-Min.

gap(span(MinA, MaxA, _), span(MinB, MaxB, _), Gap) :-
    Gap is max(0, max(MinA-MaxB, MinB-MaxA)).

overlap(span(MinA, MaxA, _), span(MinB, MaxB, _)) :-
    MinA < MaxB,
    MinB < MaxA.

centered(span(_, _, Mean), span(Min, Max, _), Slack) :-
    Mean >= Min-Slack,
    Mean =< Max+Slack.
