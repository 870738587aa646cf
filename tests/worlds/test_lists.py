import pytest
from hypothesis import given
from hypothesis import strategies as st

from worlds.errors import InputError
from worlds.nouns import plural, singular
from worlds.readers.lists import web_from_text
from worlds.readers.sources import perceive

POND = {("pike", "roach"), ("pike", "newt"), ("roach", "algae")}


def read(text):
    return web_from_text(text.replace(" ¶ ", "\n"), "web.csv", "web")


@pytest.mark.parametrize(
    "text",
    [
        "Species,Predators,Prey ¶ roach,pike,algae ¶ newt,pike, ¶ algae,,",
        "Eaten by;Name;What it eats ¶ ;pike;roach, newt ¶ pike;roach;algae",
        "Animal,What eats it ¶ roach,pike ¶ newt,pike ¶ algae,roach ¶ pike,",
        "ORGANISM\tIs preyed upon by ¶ roach\tpike ¶ newt\tpike ¶ algae\troach",
        "Producer,Primary consumer,Secondary consumer ¶ algae,roach,pike ¶ ,newt,pike",
        "preyId,preyName,predatorId,predatorName ¶ 1,roach,2,pike ¶ 3,newt,2,pike ¶ 4,algae,1,roach",
        "Predator,Main prey,Prey.1,Source ¶ pike,roach,newt,a book ¶ roach,algae,,a survey",
        "Organism,Diet,Eats ¶ pike,carnivore,roach & newt ¶ roach,herbivore,algae",
        "predator,prey ¶ pike,Roach / Newt ¶ roach,algae ¶ algae,N/A",
        'predator,prey ¶ pike,"roach, and newt" ¶ roach,algae',
        "pike;roach, newt ¶ roach;algae, none",
        "Prédateur;Proie ¶ pike;roach ¶ pike;newt ¶ roach;algae",
        "from,to,type ¶ pike,roach,PREYS_ON ¶ newt,pike,is eaten by ¶ roach,algae,grazes ¶ newt,roach,competesWith",
        "species1,relation,species2 ¶ pike,eats,roach and newt ¶ algae,food for,roach",
        "pike,hunts,roach ¶ newt,is eaten by,pike ¶ roach,feeds on,algae",
        "source,target ¶ roach,pike ¶ newt,pike ¶ algae,roach",
        "predator,prey,eats ¶ pike,roach,TRUE ¶ pike,newt,true ¶ roach,algae,TRUE ¶ roach,pike,FALSE",
        "count,prey,predator ¶ 12,roach,pike ¶ 3,newt,pike ¶ 40,algae,roach ¶ 0,algae,pike",
        ",predator,prey,prey mass ¶ 0,pike,roach,0.2 ¶ 1,pike,newt,0.01 ¶ 2,roach,algae,0.001",
        "sourceTaxonId,sourceTaxonName,sourceTaxonSpeciesName,interactionTypeId,interactionTypeName,targetTaxonName"
        " ¶ 1,pike,Esox,RO:1,eats,roach ¶ 2,newt,Triturus,RO:2,preyedUponBy,pike ¶ 3,roach,Rutilus,RO:1,eats,algae"
        " ¶ 3,roach,Rutilus,RO:1,eats,algae ¶ 4,leech,,RO:3,hasHost,pike",
        "interaction.type,con.taxonomy,con.taxonomy.level,con.common,res.taxonomy,res.mass.mean.g.,foodweb.name"
        " ¶ predacious,pike,species,jack,roach,0.5,Pond ¶ NA,pike,species,jack,newt,-999,Pond"
        " ¶ herbivorous,roach,species,NA,algae,0.1,Pond",
        '"","pike","roach" ¶ "roach",1,0 ¶ "newt",1,0 ¶ "algae",0,1',
        "A pond ¶ Species;pike;roach;Total ¶ roach;0,7;;0,7 ¶ newt;0,3;;0,3 ¶ algae;;1;1 ¶ Sum;1;1;2",
        "pike,roach ¶ roach,14,0 ¶ newt,2,NA ¶ algae,0,1.2e+03",
        "pike,roach,newt,algae ¶ 0,0,0,0 ¶ 1,0,0,0 ¶ 1,0,0,0 ¶ 0,1,0,0",
        "Consumer/Resource,roach,newt,algae ¶ pike,x,x, ¶ roach,,,x",
        "Predator,roach,newt,algae ¶ pike,yes,yes,no ¶ roach,no,no,yes",
        ",Prey,, ¶ ,roach,newt,algae ¶ pike,1,1,0 ¶ roach,0,0,1",
        "Great Barrier Reef (Brown & Colt) 2/3,pike,roach ¶ roach,0.99,0 ¶ newt,<0.01,0 ¶ algae,0,+",
        'eater,eaten,observed ¶ pike,"roach, newt, etc.",present ¶ roach,algae,present ¶ newt,pike,absent',
        "rows eat columns,roach,newt,algae ¶ pike,1,1,0 ¶ roach,0,0,1",
        "| prey \\ predator | pike | roach | ¶ |-|-|-| ¶ | roach | 1 | 0 | ¶ | newt | 1 | 0 | ¶ | algae | 0 | 1 |",
    ],
)
def test_each_form_gives_the_same_web(text):
    web = read(text)
    assert web.links == dict.fromkeys(POND, 1)
    assert sorted(web.names) == ["algae", "newt", "pike", "roach"]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("eater,eaten ¶ hawk,black and white warbler", {("hawk", "black and white warbler"): 1}),
        ("con.taxonomy,res.taxonomy ¶ vole,herbs and sedges", {("vole", "herbs and sedges"): 1}),
        ("eater,eaten ¶ owl,vole (young/old)", {("owl", "vole (young/old)"): 1}),
        (
            "owl,field mice ¶ field mouse,fungi ¶ slug,fungus",
            {("owl", "field mouse"): 1, ("field mouse", "fungus"): 1, ("slug", "fungus"): 1},
        ),
        ("carnivore,herbivore ¶ herbivore,plant", {("carnivore", "herbivore"): 1, ("herbivore", "plant"): 1}),
        ("Ythan,1,2,3 ¶ 1,0,1,0 ¶ 2,0,0,1 ¶ 3,0,0,0", {("2", "1"): 1, ("3", "2"): 1}),
        ("Owl,Vole ¶ pike,roach", {("owl", "vole"): 1, ("pike", "roach"): 1}),
        ("a,b ¶ c,d", {("a", "b"): 1, ("c", "d"): 1}),
        ("consumer,resource,p ¶ 1,2,0.5 ¶ 2,3,1", {("1", "2"): 0.5, ("2", "3"): 1}),
        ("owl;vole;0,5 ¶ vole;oat;0,25", {("owl", "vole"): 0.5, ("vole", "oat"): 0.25}),
        ("prey \\ predator (probability),owl ¶ vole,0.5 ¶ shrew,0.25", {("owl", "vole"): 0.5, ("owl", "shrew"): 0.25}),
    ],
)
def test_what_only_looks_like_another_form(text, links):
    assert read(text).links == links


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Species 1,Species 2 ¶ pike,roach", "header “Species 1, Species 2”.*predator and prey"),
        ("A pond ¶ V1,V2 ¶ pike,roach", "header “V1, V2”"),
        ("lower,upper ¶ roach,pike", "header"),
        ("Saalis,Peto ¶ roach,pike ¶ algae,roach", "header"),
        ("saalis,peto ¶ roach,pike", "header"),
        ("Plant,Pollinator ¶ lily,bee", "header"),
        ("predator,prey,observed ¶ pike,roach,x ¶ pike,otter,", "line 3: “observed” must be yes or no"),
        ("laji_1,laji_2 ¶ roach,pike", "header"),
        ("saalis,peto,paino ¶ roach,pike,1", "header"),
        ("Consumer,Eats,Eaten by ¶ roach,algae,pike", "“Consumer” and “Eaten by”"),
        ("source,interaction,target ¶ pike,predation,roach", "line 2: “predation”"),
        ("source,interaction,target ¶ bee,visits,lily", "about visits"),
        ("predator,relation,prey ¶ roach,eaten by,pike", "contradicts"),
        ("sourceTaxonName,targetTaxonName ¶ pike,roach", "interactionTypeName"),
        ("predator,prey,seen in May ¶ pike,roach,yes ¶ pike,newt,no", "seen in May"),
        ("predator,prey,weight ¶ pike,roach,0.4", "“weight” holds probabilities"),
        ("predator,prey ¶ pike,roach ¶ ,newt", "line 3: “predator” is empty"),
        ("predator,prey ¶ pike,roach ¶ 1 link in all", "line 3"),
        ("network,eater,eaten ¶ Pond,pike,roach ¶ Wood,owl,vole", r"2 food webs \(Pond, Wood\)"),
        ("pike;roach,newt ¶ roach;algae,moss", "delimiter"),
        (",roach,algae ¶ pike,1,0 ¶ roach,0,1", "algae would eat"),
        ("big \\ small,roach,newt ¶ pike,1,1", "which way"),
        (",pike,otter ¶ roach,0.4,0.2 ¶ newt,0.1,0.3", "what this matrix holds"),
        (",pike,otter ¶ roach,1,#REF! ¶ newt,1,0", "line 2: “#REF!” in this matrix"),
        ("pike,otter ¶ 12,1 ¶ 3,0 ¶ 0,4", "header"),
        ("0,1,0 ¶ 0,0,1 ¶ 0,0,0", "matrix with no names"),
        (" ¶ ".join(f"owl,vole {number}" for number in range(500)), "501 organisms"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_unclear_is_refused_by_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_spreadsheets_unicode_text_opens(tmp_path):
    (tmp_path / "web.txt").write_text("Predator\tPrey\r\nštika\tplotice\r\n", "utf-16")
    assert perceive(tmp_path / "web.txt").links == {("štika", "plotice"): 1}


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["", "0", "1", "0.5", "pike", "a/b", "prey", "eater", "eats", "\\", "Total", "species", "link", "."]
            ),
            max_size=4,
        ),
        max_size=5,
    )
)
def test_any_table_is_read_or_refused(rows):
    try:
        web = read("\n".join(map(",".join, rows)))
    except InputError as error:
        assert str(error).startswith("web.csv")
    else:
        assert web.names


@pytest.mark.parametrize(
    ("one", "many"),
    [("goose", "geese"), ("leaf", "leaves"), ("ottoman", "ottomans"), ("magpie", "magpies"), ("ibis", "ibises")],
)
def test_a_noun_shares_its_stem_with_its_plural(one, many):
    assert plural(f"small {one}") == f"small {many}"
    assert singular(one) == singular(many)
