:- module(descriptions,
          [ entity/1,
            is_a/2
          ]).
:- reexport('../../engine/core').
:- use_module(library(lists)).

/** <module> The domain of the Scene data set, where nothing is known about any word

Whether a word is true of an object, or of a pair, is a choice.
*/

:- dynamic
    entity/1.

is_a(X, Word) :-
    entity(X),
    choose(holds(Word, X), [true, false], true).

related(Word, A, B) :-
    entity(A),
    entity(B),
    A \== B,
    choose(holds(Word, A, B), [true, false], true).

term_expansion(relations(Words), Clauses) :-
    findall(Clause,
            ( member(Word, Words),
              Head =.. [Word, A, B],
              member(Clause, [(:- export(Word/2)), (Head :- related(Word, A, B))])
            ),
            Clauses).

relations([on, left, right, front, behind, near, beside, under]).
