:- dynamic fruit/3.  % Name, Softness from 0 to 1, Grams

entity(X) :- fruit(X, _, _).

is_a(X, fruit) :- entity(X).
is_a(X, ripe) :- entity(X), choose(ripe(X), [true, false], true).

heavier(A, B) :- fruit(A, _, More), fruit(B, _, Less), More > Less.

feature(ripe(_), true, ripe, 1).
feature(ripe(X), true, softness, 4*Softness-2) :- fruit(X, Softness, _).
