:- module(kinds,
          [ kind_of/2,
            passes_for/2,
            surface/1
          ]).
:- use_module(library(lists)).

/** <module> What the classes of things have to do with each other
*/

%!  kind_of(?Class, ?Kind) is nondet.
%
%   Every Class is a Kind.

%!  passes_for(?Class, ?Name) is nondet.
%
%   People often say Name of what a segmenter calls Class, though not every Class
%   is a Name.

term_expansion(kinds(Kind, Classes), Facts) :-
    findall(kind_of(Class, Kind), member(Class, Classes), Facts).
term_expansion(names(Class, Names), Facts) :-
    findall(passes_for(Class, Name), member(Name, Names), Facts).

%!  surface(?Class) is nondet.
%
%   The shell of a room, which nobody counts among the objects in it.

surface(wall).
surface(floor).
surface(ceiling).

kinds(bag, [backpack, purse, garbage_bag, briefcase]).
kinds(basket, [laundry_basket]).
kinds(bed, [bunk_bed]).
kinds(bench, [piano_bench]).
kinds(bin, [garbage_bin]).
kinds(blanket, [comforter]).
kinds(board, [whiteboard, blackboard, cork_board, poster_board, flipboard]).
kinds(book, [books]).
kinds(bowl, [dog_bowl]).
kinds(box, [tissue_box, carton]).
kinds(candlestick, [candelabra]).
kinds(chair, [baby_chair, toy_chair]).
kinds(clock, [alarm_clock]).
kinds(clothes, [jacket, jersey, shirts_in_hanger]).
kinds(computer, [laptop]).
kinds(counter, [kitchen_island]).
kinds(curtain, [shower_curtain]).
kinds(exercise_equipment, [treadmill]).
kinds(fruit, [apple, banana, orange]).
kinds(glass, [wine_glass]).
kinds(light, [lamp, chandelier]).
kinds(oven, [toaster_oven]).
kinds(plate, [decorative_plate, platter]).
kinds(rug, [floor_mat]).
kinds(shelves, [bookshelf, mail_shelf, window_shelf]).
kinds(stool, [step_stool]).
kinds(table, [coffee_table, foosball_table, ping_pong_table, pool_table]).
kinds(telephone, [cell_phone]).
kinds(toothbrush, [electric_toothbrush]).
kinds(toy, [doll, doll_house, stuffed_animal, toy_chair]).

kinds(animal, [bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe]).
kinds(appliance, [refrigerator, stove, oven, microwave, dishwasher, toaster, toaster_oven, coffee_machine, blender,
                  electric_mixer, tea_kettle, washing_machine, clothing_dryer, air_conditioner, fan, heater,
                  water_heater, range_hood, clothing_iron]).
kinds(bedding, [pillow, blanket, comforter, sheet]).
kinds(container, [box, tissue_box, carton, crate, bin, garbage_bin, basket, laundry_basket, bucket, jar, canister,
                  bottle, can, barrel, utensil_container, oil_container]).
kinds(decoration, [picture, wall_decoration, sculpture, vase, decorative_plate, decorative_egg, candlestick,
                   candelabra]).
kinds(dish, [plate, bowl, cup, platter, baking_dish]).
kinds(drinking_vessel, [cup, glass, wine_glass, bottle]).
kinds(electronics, [television, monitor, computer, laptop, printer, telephone, cell_phone, speaker, stereo, keyboard,
                    mouse, dvd_player, cable_box, modem, projector, fax_machine, remote_control, camera, wii]).
kinds(food, [apple, banana, orange, sandwich, broccoli, carrot, hot_dog, pizza, donut, cake, fruit, muffins]).
kinds(furniture, [bed, bunk_bed, crib, sofa, chair, stool, bench, piano_bench, ottoman, table, coffee_table, desk,
                  night_stand, dresser, cabinet, wardrobe, bookshelf, shelves, tv_stand, chest]).
kinds(instrument, [piano, guitar, drum]).
kinds(rack, [drying_rack, knife_rack, spice_rack, wine_rack, towel_rod, shelves, bookshelf]).
kinds(reading_matter, [book, books, magazine, paper]).
kinds(screen, [television, monitor, projector_screen]).
kinds(seat, [chair, sofa, stool, bench, piano_bench, ottoman]).
kinds(sleeping_place, [bed, bunk_bed, crib, mattress]).
kinds(storage, [cabinet, dresser, wardrobe, bookshelf, shelves, drawer, chest]).
kinds(vehicle, [bicycle, car, motorcycle, airplane, bus, train, truck, boat]).
kinds(window_covering, [curtain, blinds]).
kinds(work_surface, [table, desk, counter, kitchen_island]).

names(alarm_clock, [clock]).
names(backpack, [bag]).
names(basket, [laundry_basket, garbage_bin]).
names(bed, [bed_sheets, comforter, blanket, mattress]).
names(bin, [garbage_bin, plastic_box, container]).
names(blanket, [comforter, bed_sheets]).
names(blinds, [window]).
names(book, [books]).
names(books, [book]).
names(bookshelf, [shelves, cabinet]).
names(bottle, [bottle_of_liquid, bottle_of_hand_wash_liquid, bottle_of_soap, hand_sanitizer]).
names(box, [carton, plastic_box]).
names(cabinet, [wardrobe, drawer, shelves]).
names(candlestick, [candle, candelabra, decorative_item]).
names(chandelier, [light, lamp]).
names(clothing_iron, [iron_box]).
names(clothes, [jacket]).
names(coffee_table, [table]).
names(computer, [monitor]).
names(cork_board, [poster_board, board]).
names(counter, [table]).
names(cup, [glass]).
names(curtain, [window]).
names(desk, [table]).
names(doll, [toy, toy_doll]).
names(door_knob, [knob]).
names(door, [doorway]).
names(dresser, [cabinet, drawer, table, wardrobe]).
names(exercise_equipment, [exercise_machine, treadmill]).
names(floor_mat, [rug]).
names(flower, [vase, plant]).
names(flower_pot, [vase, plant_pot, plant]).
names(frying_pan, [cooking_pan]).
names(garbage_bin, [bin]).
names(jar, [container, bottle]).
names(lamp, [light]).
names(light, [lamp, spot_light, light_bulb]).
names(magazine, [book, books, newspapers]).
names(monitor, [computer]).
names(night_stand, [table, drawer, cabinet]).
names(ottoman, [stool]).
names(paper, [papers]).
names(paper_towel, [tissue_roll, tissue]).
names(pen_holder, [pen_stand, pen_cup]).
names(picture, [photo, wall_decoration, framed_certificate]).
names(plant, [ornamental_plant, flower_pot]).
names(plate, [decorative_plate]).
names(purse, [bag]).
names(rug, [floor_mat]).
names(sculpture, [decorative_item, decoration_item]).
names(sheet, [bed_sheets]).
names(shelves, [bookshelf, storage_rack, cabinet]).
names(shower_curtain, [curtain]).
names(stove, [oven]).
names(stuffed_animal, [toy, soft_toy, doll, toy_doll]).
names(table, [desk, night_stand, game_table]).
names(telephone, [cordless_phone]).
names(tissue_box, [tissue]).
names(toilet_paper, [tissue_roll, tissue]).
names(tv_stand, [table, cabinet, stand]).
names(utensils, [kitchen_utensils]).
names(vase, [decorative_item, flower_pot]).
names(wall_decoration, [decorative_item, picture]).
names(water_heater, [hot_water_heater]).
names(whiteboard, [board, projector_screen]).
names(wire, [cables]).
