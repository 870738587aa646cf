:- module(pictures,
          [ object/5,
            color/2,
            is_a/2,
            called/2,
            seen/1,
            thing/1,
            sameColor/2,
            whereabouts/2,
            side/2,
            onFloor/1
          ]).
:- reexport(scene).
:- reexport(spatial).
:- reexport(relations).
:- reexport('../../engine/core').
:- reexport(kinds).
:- reexport('../../engine/worlds', [class/2, attribute/3, relation/3, room/1]).
:- reexport(salience).

/** <module> The domain of photos of rooms

Everything that this module exports is at hand in goals and rules files.
*/

:- dynamic
    color/2.                            % so that a goal may assert it, as it may class/2

:- multifile
    lifting:pure/1,
    lifting:shared/1,
    places:scope/1,
    proofs:basic/1,
    proofs:helper/1.

places:scope(room(_)).

proofs:basic(pictures:color(_, _)).
proofs:basic(pictures:thing(_)).
proofs:basic(pictures:seen(_)).

proofs:helper(pictures:Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [is_a, called, phrased, unsupported_place]).

lifting:pure(spatial).
lifting:pure(relations).

lifting:shared(pictures:is_a(_, _)).
lifting:shared(pictures:called(_, _)).
lifting:shared(pictures:seen(_)).
lifting:shared(pictures:thing(_)).
lifting:shared(relations:restsOn(_, _)).
lifting:shared(spatial:on(_, _)).

%!  object(?Class, ?Id, ?Image, ?Color, ?Location) is nondet.
%
%   The paper's tuple. Location is [Xmin, Xmax, Xmean, Ymin, ..., Zmean]. Color is
%   `none` where the segment has no colour.

object(Class, Id, Image, Color, [X0, X1, X, Y0, Y1, Y, Z0, Z1, Z]) :-
    class(Id, Class),
    image(Image),
    (   color(Id, Color)
    ;   \+ color(Id, _),
        Color = none
    ),
    box(Id, span(X0, X1, X), span(Y0, Y1, Y), span(Z0, Z1, Z)).

%!  color(?Id, ?Color) is nondet.

color(Id, Color) :-
    attribute(Id, color, Color).

%!  is_a(?Id, ?Kind) is nondet.
%
%   Kind is the segment's class, or a kind that includes it.

is_a(Id, Kind) :-
    class(Id, Kind).
is_a(Id, Kind) :-
    kind_of(Class, Kind),
    class(Id, Class).

%!  called(?Id, ?Name) is nondet.
%
%   Someone might refer to the segment as a Name.

called(Id, Name) :-
    is_a(Id, Name).
called(Id, Name) :-
    passes_for(Class, Name),
    class(Id, Class).

%!  seen(?Id) is nondet.
%!  thing(?Id) is nondet.
%
%   The segment has a class; for thing/1, one other than wall, floor or ceiling.

seen(Id) :-
    class(Id, _).

thing(Id) :-
    seen(Id),
    \+ ( surface(Class),
         class(Id, Class)
       ).

%!  onFloor(?Id) is nondet.
%
%   It rests on the floor, or reaches as low as anything else in the scene.

onFloor(Id) :-
    restsOn(Id, Floor),
    class(Floor, floor).
onFloor(Id) :-
    box(Id, _, span(_, Foot, _), _),
    \+ photographed,
    \+ ( box(_, _, span(_, Lower, _), _),
         Lower > Foot+0.15
       ).

%!  sameColor(?A, ?B) is nondet.

sameColor(A, B) :-
    color(A, Color),
    color(B, Color),
    A \== B.

%!  whereabouts(?Id, -Place:atom) is nondet.
%
%   A few words that tell someone where to look: the thing that the segment is on,
%   else the wall if it hangs there, else the largest thing next to it, else the
%   part of the picture.

whereabouts(Id, Place) :-
    (   most(Size, ( restsOn(Id, Support), thing(Support), size(Support, Size) )),
        phrased('on the', Support, Place)
    ;   \+ ( restsOn(Id, Support), thing(Support) ),
        unsupported_place(Id, Place)
    ).

unsupported_place(Id, 'on the wall') :-
    on_wall(Id).
unsupported_place(Id, Place) :-
    \+ on_wall(Id),
    (   most(Size, ( landmark(Id, Other), size(Other, Size) )),
        phrased('next to the', Other, Place)
    ;   \+ landmark(Id, _),
        third(Id, Place)
    ).

on_wall(Id) :-
    restsOn(Id, Wall),
    class(Wall, wall),
    \+ ( restsOn(Id, Floor),
         class(Floor, floor)
       ).

landmark(Id, Other) :-
    near(Id, Other),
    \+ restsOn(Other, Id),
    thing(Other),
    \+ ( class(Id, Class),
         class(Other, Class)
       ).

%!  side(?Id, ?Side) is nondet.
%
%   The half of the picture that the segment is in: `left` or `right`.

side(Id, left) :-
    atLeft(Id).
side(Id, right) :-
    atRight(Id).

third(Id, Place) :-
    rightness(Id, X),
    (   X < 0.35
    ->  Place = 'on the left'
    ;   X > 0.65
    ->  Place = 'on the right'
    ;   Place = 'in the middle'
    ).

phrased(Preposition, Id, Place) :-
    class(Id, Class),
    atomic_list_concat(Words, '_', Class),
    atomic_list_concat([Preposition|Words], ' ', Place).
