% Predicates of your own: mwqa query examples/living_room.json 'reading_spot(X)' --rules examples/rules.pl

lit(Surface) :-
    is_a(Lamp, lamp),
    restsOn(Lamp, Surface).

reading_spot(Seat) :-
    is_a(Seat, seat),
    near(Seat, Surface),
    lit(Surface).
