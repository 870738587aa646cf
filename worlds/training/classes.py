"""Which classes perception learns: NYU's, with rare names folded into common ones."""

from collections import Counter
from functools import cache

from worlds.training import nyu
from worlds.training.labelled import labelled_objects

FEWEST_FRAMES = 2
PARTS = (
    "drawer",
    "drawer_handle",
    "door_knob",
    "faucet_handle",
    "stove_burner",
)  # seldom labelled apart from the whole

_SAME = {
    "alarm_clock": "alarm",
    "ball": "basketball football soccer_ball baseball exercise_ball",
    "basket": "wire_basket shopping_baskets toys_basket flower_basket fruit_basket",
    "bin": "storage_bin toy_bin",
    "blackboard": "chalkboard classroom_board",
    "blanket": "throw quilt",
    "bottle": "coke_bottle wine_bottle bottle_of_liquid bottle_of_soap spice_bottle bottle_of_ketchup bottle_of_comet "
    "bottle_of_hand_wash_liquid bottle_of_listerine bottle_of_perfume decorative_bottle contact_lens_solution_bottle",
    "bowl": "plastic_bowl decorative_bowl",
    "cell_phone": "iphone",
    "chest": "storage_chest toy_chest",
    "clothing_iron": "iron_box",
    "container": "glass_container wooden_container kitchen_container_plastic tupperware plastic_tub plastic_box",
    "cup": "tumbler plastic_cup_of_coffee",
    "decorative_plate": "decorative_platter decorative_dish display_platter",
    "detergent": "clothing_detergent laundry_detergent_jug",
    "doll": "toy_doll",
    "doll_house": "toy_house toyhouse",
    "drying_rack": "dish_rack clothing_drying_rack cloth_drying_stand drying_stand",
    "dvd": "dvds",
    "envelope": "manila_envelope envelopes",
    "exercise_equipment": "exercise_machine",
    "flower_pot": "plant_pot ornamental_pot",
    "folder": "folders",
    "file_holder": "file_container file_stand file_box",
    "frying_pan": "cooking_pan pan",
    "hanger": "hangers clothing_hanger coat_hanger",
    "headphones": "head_phones head_phone",
    "jacket": "suit_jacket",
    "laundry_basket": "clothing_hamper",
    "light": "track_light spot_light lighting_track light_bulb bulb",
    "mantel": "mantle",
    "modem": "cable_modem router",
    "paper_towel": "roll_of_paper_towels",
    "pen_holder": "pen_stand pencil_holder pen_cup",
    "plant": "ornamental_plant cactus",
    "sculpture": "figurine showpiece hand_sculpture tree_sculpture butterfly_sculpture",
    "sheet": "sheets bed_sheets",
    "soap": "bar_of_soap",
    "stuffed_animal": "soft_toy soft_toy_group",
    "suitcase": "luggage",
    "tea_kettle": "tea_pot electrical_kettle",
    "telephone": "cordless_phone cordless_telephone",
    "toilet_brush": "toilet_bowl_brush",
    "toilet_paper": "roll_of_toilet_paper tissue_roll",
    "toy": "toy_cube toy_cylinder toy_rectangle toy_triangle toy_cuboid toy_pyramid wooden_toy toy_car toy_truck "
    "toy_trucks toy_plane toy_boat toy_horse horse_toy toy_dog toy_phone plastic_toy_container",
    "tray": "plastic_tray",
    "utensils": "utensil kitchen_utensil kitchen_utensils wooden_utensils wooden_utensil wooden_kitchen_utensils",
    "washing_machine": "clothing_washer",
    "water_heater": "hot_water_heater",
    "wire": "cables telephone_cord",
}
SAME_AS = {rare: common for common, names in _SAME.items() for rare in names.split()}


def class_of(name: str) -> str:
    return SAME_AS.get(name, name)


@cache
def learned_classes() -> list[str]:
    """The classes seen in enough training frames, commonest first."""
    seen = Counter(
        name for frame in nyu.frames("train") for name in sorted(set(map(class_of, labelled_objects(frame).names)))
    )
    return [name for name, frames in seen.most_common() if frames >= FEWEST_FRAMES and name != "unknown"]


def class_numbers(names: list[str]) -> list[int]:
    """Each name's place among the learned classes; one past the last stands for any other class."""
    numbers = {name: number for number, name in enumerate(learned_classes())}
    return [numbers.get(class_of(name), len(numbers)) for name in names]
