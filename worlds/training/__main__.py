"""`python -m worlds.training`: rebuilds the networks that perception ships with."""

from tqdm import tqdm

from worlds.readers.perception import WEIGHTS
from worlds.training import nyu
from worlds.training.dense import export_backbone, export_dense_head, train_dense_head
from worlds.training.familiar import save_prototypes
from worlds.training.scenes import fold_file
from worlds.training.segments import train_segmenters
from worlds.training.views import views


def main() -> None:
    everything = views(nyu.frames("train"))
    for view in tqdm(everything, "Backbone"):
        view.tokens()
    WEIGHTS.mkdir(exist_ok=True)
    export_backbone(WEIGHTS / "backbone.onnx")
    save_prototypes(everything, WEIGHTS / "familiar.safetensors")
    head = train_dense_head([view for view in everything if not view.frame.held_out])
    export_dense_head(head, WEIGHTS / "dense.onnx")
    segmenter, without_fold = train_segmenters(everything)
    segmenter.save(WEIGHTS / "segments.safetensors")
    for fold, blind in without_fold.items():
        blind.save(fold_file(fold))


if __name__ == "__main__":
    main()
