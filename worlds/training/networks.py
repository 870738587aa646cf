"""The two large networks in PyTorch. Answering runs their ONNX exports."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from worlds.readers.perception import backbone

WIDTH = 768
MIDDLE_LAYER = 7


def fast_precision() -> torch.autocast:
    """bfloat16 on processors that have it, where it is more than twice as fast."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


class Backbone(nn.Module):
    """Pixels to tokens: the class token, then the patches; the last layer, then a middle one."""

    def __init__(self) -> None:
        from transformers import Dinov2Model

        super().__init__()
        self.dino = Dinov2Model.from_pretrained(backbone.NETWORK.repository, revision=backbone.NETWORK.revision)

    def forward(self, pixels: Tensor) -> Tensor:
        output = self.dino(pixels, output_hidden_states=True)
        middle = functional.layer_norm(output.hidden_states[MIDDLE_LAYER], (WIDTH,))
        return torch.cat([output.last_hidden_state, middle], dim=-1)


class DenseHead(nn.Module):
    """Tokens and finer pixels to object edges, log depth and the direction of gravity."""

    def __init__(self, classes: int, width: int = 256, fine: int = 16) -> None:
        super().__init__()
        self.patch = nn.Linear(2 * WIDTH, width)
        self.whole = nn.Linear(2 * WIDTH, width)
        self.place = nn.Conv2d(2, width, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.GELU(),
                nn.Conv2d(width, width // 2, 3, padding=spread, dilation=spread),
                nn.GELU(),
                nn.Conv2d(width // 2, width, 1),
            )
            for spread in (1, 2, 1)
        )
        self.classes = nn.Conv2d(width, classes, 1)  # an auxiliary task: it sharpens edges between classes
        self.depth = nn.Conv2d(width, 1, 1)
        self.down = nn.Linear(width, 3)
        self.unfold = nn.Sequential(
            nn.GELU(),
            nn.Conv2d(width, fine * backbone.CELLS_PER_PATCH**2, 1),
            nn.PixelShuffle(backbone.CELLS_PER_PATCH),
        )
        self.stem = nn.Sequential(nn.Conv2d(3, fine, 4, stride=2, padding=1), nn.ReLU())
        self.refine = nn.Sequential(
            nn.Conv2d(2 * fine, 2 * fine, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(2 * fine, fine, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(fine, 2, 3, padding=1),
        )

    def forward(self, tokens: Tensor, pixels: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """`pixels` is twice as fine as the output; `places` holds each patch's (x, y) in the photo."""
        patches = self.patch(tokens[:, 1:]) + self.whole(tokens[:, :1])
        hidden = patches.reshape(-1, places.shape[2], places.shape[3], self.patch.out_features).permute(0, 3, 1, 2)
        hidden = functional.dropout(hidden, 0.1, self.training) + self.place(4 * places - 2)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        detail = self.refine(torch.cat([self.unfold(hidden), self.stem(pixels)], dim=1)).float()
        coarse = functional.interpolate(
            self.depth(hidden).float(), scale_factor=backbone.CELLS_PER_PATCH, mode="bilinear"
        )
        log_depth = 1 + 0.2 * (coarse[:, 0] + detail[:, 1])
        down = 0.05 * self.down(hidden.mean((2, 3))).float() + torch.tensor([0.0, 1.0, 0.1])
        return detail[:, 0], log_depth, down, self.classes(hidden)
