:- dynamic
    state/5,                            % Name, Abbreviation, Capital, Population, Area
    city/3,                             % Name, State, Population
    river/2,                            % Name, Length
    traverses/2,                        % River, State
    borders/2,                          % State, State
    high_point/3,                       % State, Place, Elevation
    low_point/3,                        % State, Place, Elevation
    mountain/3.                         % Name, State, Height

% Names are shared, so an entity is a term: state(colorado) or river(colorado).
entity(X) :- distinct_values(Y, is_a(Y, _), All), member(X, All).

is_a(state(S), state) :- state(S, _, _, _, _).
is_a(city(C, S), city) :- city(C, S, _).
is_a(C, capital) :- capital_of(C, _).
is_a(river(R), river) :- river(R, _).
is_a(place(P), place) :- high_point(_, P, _) ; low_point(_, P, _).
is_a(place(M), mountain) :- mountain(M, _, _).
is_a(country(usa), country).
is_a(city(C, S), major) :- city(C, S, People), People > 150000.
is_a(river(R), major) :- river(R, Length), Length > 750.

called(X, Name) :- member(X, [state(Name), city(Name, _), river(Name), place(Name), country(Name)]), is_a(X, _).

within(city(C, S), state(S)) :- city(C, S, _) ; state(S, _, C, _, _).
within(river(R), state(S)) :- traverses(R, S).
within(place(P), state(S)) :- high_point(S, P, _) ; low_point(S, P, _) ; mountain(P, S, _).
within(X, country(usa)) :- is_a(X, _), X \= country(_).

location(X, Name) :- within(X, state(Name)).
runs_through(river(R), Region) :- within(river(R), Region).
next_to(state(A), state(B)) :- borders(A, B).
capital_of(city(C, S), state(S)) :- state(S, _, C, _, _).
summit_of(place(P), state(S)) :- high_point(S, P, _).
bottom_of(place(P), state(S)) :- low_point(S, P, _).

population(state(S), N) :- state(S, _, _, N, _).
population(city(C, S), N) :- city(C, S, N).
population(country(usa), N) :- aggregate_all(sum(Each), state(_, _, _, Each, _), N).
area(state(S), N) :- state(S, _, _, _, N).
area(country(usa), N) :- aggregate_all(sum(Each), state(_, _, _, _, Each), N).
density(X, N) :- area(X, Area), population(X, People), N is People/Area.
river_length(river(R), N) :- river(R, N).
elevation(place(P), N) :- high_point(_, P, N) ; low_point(_, P, N) ; mountain(P, _, N).

size(X, N) :- area(X, N) ; X = city(_, _), population(X, N) ; river_length(X, N) ; elevation(X, N).
