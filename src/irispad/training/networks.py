"""The two architectures. Both take raw grey levels, so no preprocessing has to be kept in step."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "mobilenetv3_small_100.lamb_in1k"
EMBEDDING_SIZE = 64


def _standardised(picture: Tensor) -> Tensor:
    centred = picture - picture.mean((2, 3), keepdim=True)
    return centred / (centred * centred).mean((2, 3), keepdim=True).add(9.0).sqrt()


def _block(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Segmenter(nn.Module):
    """A U-Net giving three maps at half the input's size, and the log-odds that an open eye is there.

    Widths are multiples of 16, which ONNX Runtime's blocked convolutions need to run at full speed.
    """

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                _block(1, 16, 2, 4),
                nn.Sequential(_block(16, 32, 2), _block(32, 32)),
                nn.Sequential(_block(32, 48, 2), _block(48, 48)),
                nn.Sequential(_block(48, 64, 2), _block(64, 64), _block(64, 64)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(64, 48, 1), nn.Conv2d(48, 32, 1), nn.Conv2d(32, 16, 1)])
        self.up = nn.ModuleList([_block(48, 48), _block(32, 32), _block(16, 16)])
        self.maps = nn.Conv2d(16, 3, 1)
        self.eye = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        features = _standardised(picture.float()).contiguous(memory_format=torch.channels_last)
        skips = []
        for stage in self.down:
            features = stage(features)
            skips.append(features)
        eye = self.eye(skips.pop().amax((2, 3)))
        for narrow, stage in zip(self.narrow, self.up, strict=True):
            features = stage(functional.interpolate(narrow(features), scale_factor=2.0) + skips.pop())
        return 4 * self.maps(features), eye


class Detector(nn.Module):
    """MobileNetV3-small with a head that is linear in each cell, so that its evidence can be mapped."""

    def __init__(self, classes: int, pretrained: bool) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=pretrained, in_chans=2)
        self.features = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.blocks)
        self.embed = nn.Sequential(nn.Conv2d(backbone.num_features, EMBEDDING_SIZE, 1), nn.ReLU())
        self.classify = nn.Conv2d(EMBEDDING_SIZE, classes, 1)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        """Each cell's class logits, whose mean is the picture's; and the embedding."""
        levels = picture.float()
        # Standardised levels show texture in dim frames; absolute ones show black level and saturation.
        both = torch.cat([_standardised(levels), levels / 64 - 2], dim=1)
        cells = self.embed(self.features(both.contiguous(memory_format=torch.channels_last)))
        return self.classify(cells), cells.mean((2, 3))
