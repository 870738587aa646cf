"""Trains the network that marks shafts, heads, tails and pictures."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from worlds.readers.diagrams.arrows import CELL, ORIENTATIONS
from worlds.training.diagrams.rendering import Rendering
from worlds.training.networks import fast_precision

CROP, BATCH = 192, 16
MARKS = ORIENTATIONS + 3  # then the directions of heads and of tails


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


class Marker(nn.Module):
    """A small U-Net."""

    def __init__(self, widths: Sequence[int] = (16, 48, 64, 80)) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, widths[0], 4, 2, 1, bias=False), nn.BatchNorm2d(widths[0]), nn.ReLU())
        self.down = nn.ModuleList(
            nn.Sequential(_layer(fine, coarse, 2), _layer(coarse, coarse), *[_layer(coarse, coarse)] * (coarse > 64))
            for fine, coarse in itertools.pairwise(widths)
        )
        steps = list(zip(widths[:1:-1], widths[-2:0:-1], strict=True))
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for coarse, fine in steps)
        self.up = nn.ModuleList(_layer(fine, fine) for _, fine in steps)
        self.output = nn.Conv2d(widths[1], MARKS + 4, 3, padding=1)
        nn.init.constant_(self.output.bias[:MARKS], -4)

    def forward(self, pixels: Tensor) -> Tensor:
        levels = [self.stem(pixels / 64 - 3)]
        for layers in self.down:
            levels.append(layers(levels[-1]))
        merged = levels.pop()
        for narrow, layer in zip(self.narrow, self.up, strict=True):
            merged = layer(levels.pop() + functional.interpolate(narrow(merged), scale_factor=2.0))
        return self.output(merged)


def targets(rendering: Rendering) -> np.ndarray:
    pictures = np.asarray(rendering.pictures.reduce(CELL)) / 255
    cells = np.indices(pictures.shape)[::-1].reshape(2, -1).T + 0.5
    wanted = np.zeros((MARKS + 4, len(cells)), np.float32)
    wanted[MARKS - 1] = (2 * pictures.ravel()).clip(0, 1)
    for stroke in rendering.strokes:
        points = stroke.points / CELL
        along = np.gradient(points, axis=0)
        along /= np.linalg.norm(along, axis=1, keepdims=True)
        boxed = np.flatnonzero(((cells > points.min(0) - 3) & (cells < points.max(0) + 3)).all(1))
        distance, nearest = KDTree(points).query(cells[boxed])
        turn = np.arctan2(*along[nearest].T[::-1]) * ORIENTATIONS / np.pi - np.arange(ORIENTATIONS)[:, None]
        turn = abs((turn + ORIENTATIONS / 2) % ORIENTATIONS - ORIENTATIONS / 2)
        shaft = (2.5 - 2 * turn).clip(0, 1) * (2.7 - 2 * distance).clip(0, 1)
        wanted[:ORIENTATIONS, boxed] = np.maximum(wanted[:ORIENTATIONS, boxed], shaft)
        for number, end in enumerate((-1, 0)):
            heat = (1.2 * np.exp(-((cells[boxed] - points[end]) ** 2).sum(1) / 2)).clip(0, 1)
            hotter = heat > wanted[ORIENTATIONS + number, boxed]
            wanted[ORIENTATIONS + number, boxed[hotter]] = heat[hotter]
            wanted[MARKS + 2 * number : MARKS + 2 * number + 2, boxed[hotter]] = along[end][:, None]
    return (127 * wanted).round().astype(np.int8).reshape(-1, *pictures.shape)


def _loss(outputs: Tensor, wanted: Tensor) -> Tensor:
    errors = functional.binary_cross_entropy_with_logits(outputs[:, :MARKS], wanted[:, :MARKS], reduction="none")
    marks = errors.mean((0, 2, 3)) @ torch.tensor([*[1.0] * ORIENTATIONS, 12, 8, 0.7])
    heat = wanted[:, ORIENTATIONS : ORIENTATIONS + 2].repeat_interleave(2, dim=1)
    return marks + 10 * (heat * abs(outputs[:, MARKS:] - wanted[:, MARKS:])).mean()


def train_marker(examples: Sequence[tuple[np.ndarray, np.ndarray]], steps: int, path: Path) -> None:
    """`examples` pairs pixels with their targets. Writes the network as ONNX."""
    torch.manual_seed(0)
    random, network = np.random.default_rng(0), Marker().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.08)
    side = CROP // CELL
    for _ in (progress := trange(steps, desc="Learning arrows", mininterval=10)):
        crops, wanted = [], []
        for pixels, marks in (examples[n] for n in random.integers(len(examples), size=BATCH)):
            row, column = (random.integers(-8, size - side + 9).clip(0, size - side) for size in marks.shape[1:])
            crops.append(pixels[CELL * row :, CELL * column :][:CROP, :CROP, random.permutation(3)])
            wanted.append(marks[:, row : row + side, column : column + side])
        with fast_precision():
            outputs = network(torch.from_numpy(np.ascontiguousarray(crops)).permute(0, 3, 1, 2).float())
        loss = _loss(outputs.float(), torch.from_numpy(np.stack(wanted)) / 127)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        rates.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, CROP, CROP),),
        path,
        input_names=["pixels"],
        dynamo=False,
        dynamic_axes={"pixels": {2: "rows", 3: "columns"}},
    )
