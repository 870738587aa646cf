:- module(scene,
          [ image/1,
            segment/1,
            box/4,
            view/4,
            touches/3,
            base/3,
            photographed/0
          ]).

:- use_module('../../engine/worlds', [declare_uncertain/1]).

/** <module> The facts of a scene

Each axis is span(Min, Max, Mean). x points to the right, y down and z away
from the viewer.
*/

%!  class(?Id, ?Class) is nondet.
%!  attribute(?Id, ?Name, ?Value) is nondet.
%!  relation(?Name, ?From, ?To) is nondet.
%!  room(?Type) is nondet.
%
%   These differ between worlds. A segment has at most one class, and one value
%   of each attribute. The facts below are the same in all.

:- declare_uncertain([class/2, attribute/3, relation/3, room/1]).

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

:- multifile
    scanning:geometry/1.

scanning:geometry(scene:image(_)).
scanning:geometry(scene:photographed).
scanning:geometry(scene:box(_, _, _, _)).
scanning:geometry(scene:view(_, _, _, _)).
scanning:geometry(scene:touches(_, _, _)).
scanning:geometry(scene:base(_, _, _)).

%!  segment(?Id) is nondet.

segment(Id) :-
    box(Id, _, _, _).
