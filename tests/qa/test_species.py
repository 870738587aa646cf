import pytest

from qa import query


def roles(links, name):
    return {s.bindings["Role"] for s in query(links, "has_role(X, Role)") if s.bindings["X"] == name}


@pytest.mark.parametrize("name", ["lemming", "arctic hares", "geese", "mayflies", "red sea cucumber", "midge larvae"])
def test_an_animal_whose_food_is_not_drawn_is_no_plant(name):
    assert roles([("glorp", name)], name) == {"organism", "animal", "consumer", "prey"}
    assert "carnivore" in roles([("glorp", name)], "glorp")


@pytest.mark.parametrize("name", ["sundew", "pitcher plants", "bladderworts", "oak leaves", "reindeer moss"])
def test_a_plant_is_one_whatever_it_feeds_on(name):
    assert roles([(name, "gnat")], name) == {"organism", "plant", "producer"}


def test_a_fungus_is_a_decomposer():
    assert roles([("slug", "chanterelles")], "chanterelles") == {"organism", "decomposer"}


def test_a_fungus_that_feeds_on_an_organism_is_a_consumer_but_no_animal():
    assert roles([("chanterelles", "oak")], "chanterelles") == {"organism", "decomposer", "consumer"}


@pytest.mark.parametrize("name", ["zorbel", "species b", "periwinkle"])
def test_the_arrows_decide_where_the_word_does_not(name):
    assert "plant" in roles([("glorp", name)], name)
    assert "herbivore" in roles([(name, "kelp")], name)
