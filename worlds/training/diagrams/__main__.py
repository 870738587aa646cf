"""`python -m worlds.training.diagrams`: rebuilds the weights of the diagram reader."""

from joblib import Parallel, delayed

from worlds.readers.diagrams import WEIGHTS
from worlds.training.diagrams.names import save_names
from worlds.training.diagrams.network import export_marker, train_marker
from worlds.training.diagrams.samples import SCORER_SEEDS, link_choices, owner_choices, sample
from worlds.training.diagrams.scorers import train_links, train_owners
from worlds.weights import save_weights

STEPS = 20_000


def main() -> None:
    export_marker(train_marker(STEPS), WEIGHTS / "marks.onnx")
    samples = Parallel(-1)(map(delayed(sample), SCORER_SEEDS))
    owners = [choice for _, figures, organisms in samples for choice in owner_choices(figures, organisms)]
    save_weights(WEIGHTS / "owners.safetensors", train_owners(owners), {})
    links = [choice for each in samples for choice in link_choices(*each)]
    save_weights(WEIGHTS / "links.safetensors", train_links(links), {})
    save_names()


if __name__ == "__main__":
    main()
