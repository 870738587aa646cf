:- module(organisms,
          [ named_like/2
          ]).
:- use_module(library(lists)).
:- use_module(library(readutil)).

/** <module> What arrows cannot tell about an entity, but its name can
*/

%!  named_like(+Name, ?Kind) is nondet.
%
%   The longest ending of the name that is known says that it is the `sun`, lifeless
%   `matter` (of which a `nutrient` feeds plants), a `microbe` or fungus, a
%   `detritivore`, a `plant` or an `animal`. So a grass snake is no grass, and a red sea
%   cucumber no cucumber. The words below come before those from WordNet.

named_like(Name, Kind) :-
    split_string(Name, " _-", " ()", Words),
    (   append(_, [First|Rest], Words),
        atomic_list_concat([First|Rest], ' ', Written),
        member(Source, [listed, wordnet]),
        singular(Written, Word),
        word(Word, Source, _)
    ->  word(Word, Source, Kind)
    ).

singular(Word, Word).
singular(Plural, Word) :-
    member(Many-One, [s-'', es-'', ies-y]),
    atom_concat(Stem, Many, Plural),
    atom_concat(Stem, One, Word).

term_expansion(words(Kinds, Words), Facts) :-
    findall(word(Word, listed, Kind), ( member(Word, Words), member(Kind, Kinds) ), Facts).
term_expansion(words_in(File), Facts) :-
    prolog_load_context(directory, Folder),
    read_file_to_string(File, Text, [relative_to(Folder), encoding(utf8)]),
    split_string(Text, "\n", "\r", Lines),
    findall(word(Word, wordnet, Kind), ( member(Line, Lines), atomic_list_concat([Word, Kind], '\t', Line) ), Facts).

words([sun], [sun, sunlight, sunshine, light, 'solar energy', 'light energy', 'sun energy', energy]).
words([matter, nutrient], [nutrient, mineral, water, soil, 'carbon dioxide', co2, air]).
words([matter], [detritus, matter, material, litter, debris, waste, heat, carrion, dung]).
words([microbe], [bacteria, bacterium, fungus, fungi, mushroom, toadstool, mold, mould, microbe, decomposer]).
words([detritivore], [detritivore, earthworm, worm]).
words([plant], [plant, producer, phytoplankton, vegetation, crop, grain, hay, bark, nectar, pollen, sap, elodea]).
words([animal], [animal, consumer, herbivore, carnivore, omnivore, predator, scavenger, grazer, zooplankton, people,
                 tuna, tilapia]).
words_in('wordnet.tsv').
