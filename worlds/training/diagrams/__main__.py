"""`python -m worlds.training.diagrams`: rebuilds the weights of the diagram reader."""

import numpy as np
from joblib import Parallel, delayed

from worlds.readers.diagrams import WEIGHTS
from worlds.training.diagrams.links import detections, right_readings, train_links
from worlds.training.diagrams.network import targets, train_marker
from worlds.training.diagrams.rendering import LINK_SEEDS, MARKER_SEEDS, rendered
from worlds.weights import save_weights

STEPS = 32_000


def marker_example(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rendering = rendered("train", seed, cluttered=True)
    return np.asarray(rendering.image), targets(rendering)


def link_examples(seed: int) -> list[tuple[np.ndarray, list[bool]]]:
    labels, found = detections(rendering := rendered("train", seed, cluttered=True), seed)
    return [(readings.features, right_readings(rendering, labels, readings)) for readings in found]


def main() -> None:
    train_marker(Parallel(-1)(map(delayed(marker_example), MARKER_SEEDS)), STEPS, WEIGHTS / "arrows.onnx")
    examples = [example for some in Parallel(-1)(map(delayed(link_examples), LINK_SEEDS)) for example in some]
    save_weights(WEIGHTS / "links.safetensors", train_links(examples), {})


if __name__ == "__main__":
    main()
