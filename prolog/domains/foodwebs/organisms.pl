:- module(organisms,
          [ named_like/2
          ]).
:- use_module(library(lists)).

/** <module> What arrows cannot tell about an entity, but its name can
*/

%!  named_like(+Name, ?Kind) is nondet.
%
%   The whole name or its last word says that it is the `sun`, lifeless `matter`
%   (of which a `nutrient` feeds plants), a `microbe` or fungus, a `detritivore`, a
%   `plant` or an `animal`. So a grass snake is no grass.

named_like(Name, Kind) :-
    split_string(Name, " _-", " ()", Words),
    last(Words, Last),
    (   ( Written = Name ; Written = Last ),
        member(Ending, ['', s, es]),
        atom_concat(Word, Ending, Written),
        word(Word, _)
    ->  word(Word, Kind)
    ).

term_expansion(words(Kinds, Words), Facts) :-
    findall(word(Word, Kind), ( member(Word, Words), member(Kind, Kinds) ), Facts).

words([sun], [sun, sunlight, sunshine, light, 'solar energy', 'light energy', 'sun energy', energy]).
words([matter, nutrient], [nutrient, mineral, water, soil, 'carbon dioxide', co2, air]).
words([matter], [detritus, matter, material, litter, debris, waste, heat, carrion, dung]).
words([microbe], [bacteria, bacterium, fungus, fungi, mushroom, toadstool, mold, mould, microbe, decomposer]).
words([detritivore], [detritivore, earthworm, worm]).
words([plant], [plant, producer, grass, tree, shrub, bush, leaf, leaves, flower, wildflower, seed, berry, berries, fruit,
                alga, algae, phytoplankton, diatom, seaweed, seagrass, pondweed, weed, kelp, moss, lichen, fern, cactus,
                cacti, vegetation, crop, wheat, corn, maize, grain, clover, acorn]).
words([animal], [animal, consumer, herbivore, carnivore, omnivore, zooplankton, krill, shrimp, crab, snail, slug,
                 insect, fly, flies, beetle, ant, aphid, grasshopper, cricket, caterpillar, spider, fish, frog, snake,
                 bird, mouse, mice, rat, rabbit, deer]).
