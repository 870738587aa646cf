"""Trains the dense head, and exports it to ONNX."""

from pathlib import Path

import numpy as np
import onnx
import torch
from skimage.segmentation import find_boundaries
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from worlds.readers.perception import backbone
from worlds.readers.perception.networks import head_inputs
from worlds.training.classes import class_numbers, learned_classes
from worlds.training.labelled import labelled_objects
from worlds.training.networks import WIDTH, DenseHead, fast_precision
from worlds.training.views import View

EPOCHS = 5
BATCH = 4
UNLABELLED = -100


def _example(view: View) -> list[np.ndarray]:
    """The head's inputs other than tokens, then its targets."""
    labelled = labelled_objects(view.frame)
    objects = view.on_grid(labelled.pixels)
    middles = np.s_[backbone.CELLS_PER_PATCH // 2 :: backbone.CELLS_PER_PATCH]
    classes = np.array([*class_numbers(labelled.names), UNLABELLED])[objects[middles, middles]]
    edges = find_boundaries(objects + 1)
    log_depth = np.log(view.on_grid(view.frame.depth()).clip(0.3))
    inputs = head_inputs(view.photo())
    return [
        inputs["pixels"][0].astype(np.float16),
        inputs["places"][0],
        edges,
        objects >= 0,
        log_depth,
        view.down().astype(np.float32),
        np.array(view.number < 2),
        classes,
    ]


def _loss(head: DenseHead, tokens: Tensor, batch: list[Tensor]) -> Tensor:
    pixels, places, edges, known, log_depth, down, uncropped, classes = batch
    with fast_precision():
        edge_logits, guessed_depth, guessed_down, class_logits = head(tokens.float(), pixels.float(), places)
    error = guessed_depth - log_depth
    return (
        6 * functional.binary_cross_entropy_with_logits(edge_logits, edges.float(), known + 0.3 * ~known)
        + error.abs().mean()
        + (error - error.mean((1, 2), keepdim=True)).abs().mean()
        + 4 * (error.diff(dim=1).abs().mean() + error.diff(dim=2).abs().mean())
        + 3 * ((guessed_down - down).abs().mean(1) * uncropped).mean()
        + 0.3 * functional.cross_entropy(class_logits.float(), classes, ignore_index=UNLABELLED)
    )


def train_dense_head(views: list[View]) -> DenseHead:
    torch.manual_seed(0)
    examples = [_example(view) for view in tqdm(views, "Reading labels")]
    head = DenseHead(len(learned_classes()) + 1)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(views)).split(BATCH)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, total_steps=len(batches), pct_start=0.1)
    for batch in (progress := tqdm(batches, "Edges and depth")):
        tokens = torch.from_numpy(np.stack([views[index].tokens() for index in batch]))
        parts = zip(*(examples[index] for index in batch), strict=True)
        loss = _loss(head, tokens, [torch.from_numpy(np.stack(part)) for part in parts])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    return head.eval()


def export_dense_head(head: DenseHead, path: Path) -> None:
    inputs = (torch.zeros(1, 769, 2 * WIDTH), torch.zeros(1, 3, 240, 320), torch.zeros(1, 2, 24, 32))
    sizes = {"tokens": {1: "tokens"}, "pixels": {2: "height", 3: "width"}, "places": {2: "rows", 3: "columns"}}
    outputs = ["edges", "log_depth", "down"]
    torch.onnx.export(
        head,
        inputs,
        path,
        input_names=list(sizes),
        output_names=[*outputs, "classes"],
        dynamic_axes=sizes,
        dynamo=False,
    )
    onnx.save(onnx.utils.Extractor(onnx.load(path)).extract_model(list(sizes), outputs), path)
