"""`python -m worlds.training.diagrams.wordnet`: lists the names of plants, animals and microbes in WordNet."""

from collections import Counter
from itertools import takewhile
from typing import Any

from worlds.readers.diagrams.species import TABLE
from worlds.storage import data_folder

# A sense is of the kind of the first of these that it falls under.
KINDS = {
    "plant": (
        "vascular_plant.n.01",
        "bryophyte.n.01",
        "lichen.n.02",
        "alga.n.01",
        "cyanobacteria.n.01",
        "dinoflagellate.n.01",
    ),
    "microbe": ("fungus.n.01", "bacteria.n.01"),
    "animal": ("chordate.n.01", "invertebrate.n.01", "larva.n.01", "ciliate.n.01", "sarcodinian.n.01"),
}
# Under these are words such as “bay”, “head” and “stock”, which count only where it is their first sense.
LOOSE = {
    "animal": ("domestic_animal.n.01", "horse.n.01", "animal.n.01"),
    "plant": ("plant.n.02", "plant_part.n.01", "edible_fruit.n.01", "vegetable.n.01"),
}


def _kind(sense: Any, first: bool) -> str | None:
    above = {each.name() for path in sense.hypernym_paths() for each in path}
    bred = not above.isdisjoint(LOOSE["animal"][:2])
    tables = (KINDS, LOOSE) if first else () if bred else (KINDS,)
    return next((kind for table in tables for kind, roots in table.items() if above.intersection(roots)), None)


def _spaced(lemma: str) -> str:
    return lemma.replace("_", " ").replace("-", " ")


def kinds(wordnet: Any) -> dict[str, str]:
    """A word for things of two kinds, such as periwinkle, is left out unless WordNet's corpus has only one in use."""
    roots = [wordnet.synset(root) for table in (KINDS, LOOSE) for roots in table.values() for root in roots]
    senses = {sense for root in roots for sense in (root, *root.closure(lambda sense: sense.hyponyms()))}
    found = {}
    for word in {name.lower() for sense in senses for name in sense.lemma_names()}:
        uses: Counter[str] = Counter()
        for rank, lemma in enumerate(wordnet.lemmas(word, "n")):
            if kind := _kind(lemma.synset(), rank == 0):
                uses[kind] += lemma.count()
        if len(word) > 1 and len(meant := [kind for kind in uses if uses[kind] > 1] or list(uses)) == 1:
            found[_spaced(word)] = meant[0]
    for plural, singular, *_ in (map(_spaced, line.split()) for line in wordnet.open("noun.exc")):
        if singular in found:
            found.setdefault(plural, found[singular])
    return {name: kind for name, kind in found.items() if " " not in name or found.get(name.split()[-1]) != kind}


def main() -> None:
    import nltk
    from nltk.corpus import wordnet

    nltk.data.path.append(str((data_folder() / "nltk_data").absolute()))
    licence = [
        line.strip().partition(" ")[2] for line in takewhile(lambda line: line[0] == " ", wordnet.open("data.noun"))
    ]
    notice = ["Made from WordNet by `python -m worlds.training.diagrams.wordnet`.", *licence]
    rows = [f"{name}\t{kind}" for name, kind in sorted(kinds(wordnet).items())]
    TABLE.write_text("".join(f"{line.strip()}\n" for line in (*(f"# {line}" for line in notice), *rows)), "utf-8")


if __name__ == "__main__":
    main()
