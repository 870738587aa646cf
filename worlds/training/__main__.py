"""`python -m worlds.training`: rebuilds the networks that perception ships with."""

from tqdm import tqdm

from worlds.readers.perception import WEIGHTS, backbone, detector
from worlds.training import nyu
from worlds.training.dense import export_dense_head, train_dense_head
from worlds.training.detector import Detr, save_calibration
from worlds.training.familiar import save_prototypes
from worlds.training.graphs import export_graph
from worlds.training.networks import Backbone
from worlds.training.segments import train_segmenter
from worlds.training.views import views


def main() -> None:
    everything = views(nyu.frames("train"))
    for view in tqdm(everything, "Backbone"):
        view.tokens()
    WEIGHTS.mkdir(exist_ok=True)
    export_graph(Backbone(), backbone.NETWORK, ["tokens"])
    export_graph(Detr(), detector.NETWORK, ["scores", "boxes"])
    save_calibration(WEIGHTS / "detector.safetensors")
    save_prototypes(everything, WEIGHTS / "familiar.safetensors")
    head = train_dense_head([view for view in everything if not view.frame.held_out])
    export_dense_head(head, WEIGHTS / "dense.onnx")
    train_segmenter(everything).save(WEIGHTS / "segments.safetensors")


if __name__ == "__main__":
    main()
