"""Trains the network that marks arrows, pictures and texts, on posters that are drawn as it learns."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from worlds.readers.diagrams import marks
from worlds.readers.diagrams.arrows import CELL, ORIENTATIONS
from worlds.training.diagrams.posters import poster
from worlds.training.diagrams.targets import ANCHOR_WEIGHTS, MIDDLE_WEIGHTS, targets
from worlds.training.networks import fast_precision

CROP, BATCH, RATE = 256, 16, 0.002
KEPT = 1024  # each step draws one new poster, and learns from crops of the latest so many
GREY, CONTRAST = 192, 64
ERROR_WEIGHTS = (*[1.0] * ORIENTATIONS, 12, 8, 0.6, 0.6, 0.3, 0.02, 2.5, 2.5, 0.5, 0.5, 1, 1)  # in the order of outputs

type Example = tuple[Tensor, Tensor]  # pixels and their targets


def _layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, (side - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(_layer(width, width), _layer(width, width)[:-1])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.layers(features))


def _doubled(features: Tensor, mode: str = "nearest") -> Tensor:
    return functional.interpolate(features, scale_factor=2.0, mode=mode)


class Marker(nn.Module):
    """A small U-Net, and beside it a coarser branch that sees far enough for offsets."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 48, 2), _layer(48, 48))
        self.middle = nn.Sequential(_layer(48, 64, 2), _layer(64, 64))
        self.coarse = nn.Sequential(_layer(64, 80, 2), _layer(80, 80), _layer(80, 80))
        self.deep = nn.Sequential(_layer(80, 96, 2), _Residual(96), _Residual(96))
        self.narrow = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for wide, narrow in pairwise((96, 80, 64, 48)))
        self.up = nn.ModuleList([_layer(64, 64), _layer(48, 48)])
        self.output = nn.Conv2d(48, marks.OUTPUTS, 3, padding=1)
        self.branch = nn.Sequential(_layer(80 + 96, 96, side=1), _Residual(96), nn.Conv2d(96, 48, 1))
        self.to_branch = nn.Conv2d(64, 48, 1)
        self.branch_output = nn.Sequential(_layer(48, 48), nn.Conv2d(48, marks.OUTPUTS, 1))
        nn.init.constant_(self.output.bias[: marks.PHOTO], -4)

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine((pixels - GREY) / CONTRAST)
        deep = self.deep(coarse := self.coarse(middle := self.middle(fine)))
        branch = self.branch(torch.cat([coarse, _doubled(deep)], 1))
        coarse = coarse + _doubled(self.narrow[0](deep))
        middle = self.up[0](middle + _doubled(self.narrow[1](coarse)))
        fine = self.up[1](fine + _doubled(self.narrow[2](middle)))
        return self.output(fine) + _doubled(self.branch_output(_doubled(branch) + self.to_branch(middle)), "bilinear")


class _Posters(Dataset[Example]):
    def __getitem__(self, seed: int) -> Example:
        """Padded to at least a crop's size."""
        drawn = poster(seed)
        right, below = (max(CROP - side, 0) for side in drawn.image.size)
        pixels = functional.pad(torch.tensor(np.asarray(drawn.image)), (0, 0, 0, right, 0, below), value=GREY)
        return pixels, functional.pad(torch.tensor(targets(drawn)), (0, right // CELL, 0, below // CELL))


def _batch(examples: Sequence[Example], random: np.random.Generator) -> Example:
    """Crops, in other colours."""
    crops, wanted, side = [], [], CROP // CELL
    for pixels, marked in (examples[n] for n in random.integers(len(examples), size=BATCH)):
        row, column = (random.integers(-20, size - side + 21).clip(0, size - side) for size in marked.shape[1:])
        crops.append(pixels[CELL * row : CELL * row + CROP, CELL * column : CELL * column + CROP])
        wanted.append(marked[:, row : row + side, column : column + side])
    batch = torch.stack(crops).permute(0, 3, 1, 2).float()
    batch[::3] = batch[::3].roll(int(random.integers(3)), 1).flip(1)
    gain, shift = torch.randn(2, BATCH, 3, 1, 1)
    return (batch * (1 + 0.06 * gain) + 8 * shift).clip(0, 255), torch.stack(wanted).float()


def _loss(outputs: Tensor, wanted: Tensor) -> Tensor:
    logits = slice(marks.LOGITS)
    errors = functional.binary_cross_entropy_with_logits(outputs[:, logits], wanted[:, logits], reduction="none")
    misses = abs(outputs[:, marks.LOGITS :] - wanted[:, marks.LOGITS : marks.OUTPUTS]).unflatten(1, (-1, 2)).sum(2)
    where = (marks.HEADS, marks.TAILS, MIDDLE_WEIGHTS, ANCHOR_WEIGHTS, marks.HEADS, marks.TAILS)
    misses = misses * torch.stack([wanted[:, channel] for channel in where], 1)
    return torch.tensor(ERROR_WEIGHTS) @ torch.cat([errors.mean((0, 2, 3)), misses.mean((0, 2, 3))])


def train_marker(steps: int) -> Marker:
    torch.manual_seed(0)
    network = Marker().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    posters = DataLoader(_Posters(), batch_size=None, sampler=range(steps), num_workers=1)
    random, examples = np.random.default_rng(0), deque[Example](maxlen=KEPT)
    for step, example in enumerate(tqdm(posters, "Learning marks", mininterval=10)):
        examples.append((example[0].clone(), example[1].clone()))  # shared memory is scarce
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / steps / 0.03, 1, (1 - step / steps) / 0.7)
        pixels, wanted = _batch(examples, random)
        with fast_precision():
            outputs = network(pixels)
        optimiser.zero_grad()
        _loss(outputs.float(), wanted).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
    return network


def export_marker(network: Marker, path: Path) -> None:
    """As ONNX, with its weights stored at half precision."""
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, CROP, CROP),),
        path,
        input_names=["pixels"],
        dynamo=False,
        dynamic_axes={"pixels": {2: "rows", 3: "columns"}},
    )
    model = onnx.load(path)
    for weight in (each for each in model.graph.initializer if len(each.dims) == 4):
        name, halved = weight.name, onnx.numpy_helper.to_array(weight).astype(np.float16)
        weight.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
