"""Prototypes of the patches that rooms are made of."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from worlds.readers.perception.familiarity import unit
from worlds.training.networks import WIDTH
from worlds.training.views import View
from worlds.weights import save_weights

PROTOTYPES, PATCHES_A_VIEW = 256, 20


def save_prototypes(views: Sequence[View], path: Path) -> None:
    random = np.random.default_rng(0)
    patches = np.vstack([random.choice(view.tokens()[1:, :WIDTH], PATCHES_A_VIEW) for view in views])
    clusters = MiniBatchKMeans(PROTOTYPES, n_init=1, random_state=0).fit(unit(patches.astype(np.float32)))
    save_weights(path, {"patches": unit(clusters.cluster_centers_).astype(np.float16)}, {})
