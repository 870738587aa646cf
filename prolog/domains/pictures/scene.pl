:- module(scene,
          [ image/1,
            segment/1,
            box/4,
            view/4,
            touches/3,
            base/3,
            photographed/0
          ]).

/** <module> What is the same in every world of a scene

Each axis is span(Min, Max, Mean). x points to the right, y down and z away
from the viewer.
*/

%!  image(?Name) is semidet.
%!  box(?Id, ?X, ?Y, ?Z) is nondet.
%
%   The box of a segment, in metres.

%!  view(?Id, ?X, ?Y, ?Area) is nondet.
%
%   Where a segment appears, in fractions of the picture.

%!  touches(?A, ?B, ?Share) is nondet.
%!  base(?A, ?B, ?Share) is nondet.
%
%   In the picture, Share of A's outline, or of its lower edge, borders B.

%!  photographed is semidet.
%
%   The views come from masks. Otherwise they are the boxes seen from straight
%   ahead, and nothing touches.

:- dynamic
    image/1,
    box/4,
    view/4,
    touches/3,
    base/3,
    photographed/0.

%!  segment(?Id) is nondet.

segment(Id) :-
    box(Id, _, _, _).
