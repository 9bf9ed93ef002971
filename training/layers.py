"""The networks. `vision.networks` runs them once they are exported."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision import models

WIDTH = 96
REFINE = 0  # in place of a stride: a layer that adds to its input
_TRUNKS = {  # each layer's channels and stride
    "shake": [(24, 2), (48, 2), (48, 1), (64, 2)],
    "city": [(32, 2), (64, 2), (64, REFINE), (64, REFINE), (96, 2), (96, REFINE), (96, REFINE)],
    "pier": [(16, 2), (48, 2), (48, REFINE), (80, 2), *[(80, REFINE)] * 3, (128, 2), (128, REFINE), (128, REFINE)],
    "digit": [(16, 1), (48, 2), (80, 2), (80, REFINE), (80, REFINE), (128, 2), (128, REFINE)],
    "change": [(16, 2), (32, 2), (32, REFINE), (48, 2), (48, REFINE), (48, REFINE)],
}
_ATTENTION_ROUNDS = {"shake": 2, "city": 3, "pier": 2, "digit": 0}
_EARLY_LAYERS = {"shake": 4, "city": 7, "pier": 7, "digit": 5}  # those that make the texture


def conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    nn.init.kaiming_normal_(layer.weight)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


class Refinement(nn.Module):
    """A residual layer, which starts by changing next to nothing."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.change = conv(channels, channels)[:2]
        nn.init.constant_(self.change[1].weight, 0.02)

    def forward(self, x: Tensor) -> Tensor:
        return (x + self.change(x)).relu_()


def _layers(name: str, inputs: int) -> tuple[list[nn.Module], list[int]]:
    """A network's convolutions, and the channels before each and after the last."""
    layers, channels = list[nn.Module](), [inputs]
    for width, stride in _TRUNKS[name]:
        layers.append(Refinement(width) if stride == REFINE else conv(channels[-1], width, stride))
        channels.append(width)
    return layers, channels


class Finder(nn.Module):
    """At every fourth pixel: three heats, then log pitch, the way to the centre, and two steps."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(conv(3, 16, 2), conv(16, 32, 2)),
                nn.Sequential(conv(32, 48, 2), conv(48, 48)),
                nn.Sequential(conv(48, 64, 2), conv(64, 64)),
                nn.Sequential(conv(64, 96, 2), conv(96, 96)),
            ]
        )
        self.narrow = nn.ModuleList([conv(96, 64, kernel=1), conv(64, 48, kernel=1), conv(48, 32, kernel=1)])
        self.up = nn.ModuleList([conv(64, 64), conv(48, 48), conv(32, 32)])
        self.out = nn.Conv2d(32, 10, 1)
        self.out.bias = nn.Parameter(torch.tensor([-4.0, -4, -4, 3, 0, 0, 1, 0, 0, 1]))

    def forward(self, x: Tensor) -> Tensor:
        skips = []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = up(functional.interpolate(narrow(x), scale_factor=2) + skip)
        return self.out(x)


class Trunk(nn.Module):
    """A patch → a small map of features, for the heads; and its texture, an earlier map, from which the learner learns.

    For cards there is a third map, of spots. At each node it has the odds of a number there, the way to
    the number and its height, and then the odds of an inspector there.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        layers, channels = _layers(name, 3)
        self.early = nn.Sequential(*layers[: _EARLY_LAYERS[name]])
        self.late = nn.Sequential(*layers[_EARLY_LAYERS[name] :], conv(channels[-1], WIDTH, kernel=1))
        self.pool = nn.AvgPool2d(2) if name in ("pier", "digit") else nn.Identity()
        self.spot = nn.Conv2d(channels[len(self.early)], 5, 1) if name == "pier" else None

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        early = self.early(x)
        maps = self.late(early), self.pool(early)
        return (*maps, self.spot(early)) if self.spot else maps


class Change(nn.Module):
    """A card, and how it differs from a bare one → the two maps that `vision.pier.changes.odds` describes."""

    def __init__(self) -> None:
        super().__init__()
        layers, channels = _layers("change", 6)
        self.layers = nn.Sequential(*layers)
        self.out = nn.Conv2d(channels[-1], 2, 1)
        self.out.bias = nn.Parameter(torch.tensor([-5.0, -5]))

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.layers(x))


class Attention(nn.Module):
    """One round of attention, in which the patches of a photo see each other."""

    def __init__(self) -> None:
        super().__init__()
        self.ask, self.answer = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        parts = self.ask(functional.layer_norm(x, (WIDTH,)))
        query, key, value = parts.unflatten(-1, (3, models.ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        x = x + self.answer(seen.transpose(1, 2).flatten(2))
        return x + self.narrow(self.widen(functional.layer_norm(x, (WIDTH,))).relu())


class Heads(nn.Module):
    """Features → each head's scores and likeness vector. `vision.networks` repeats this in numpy."""

    def __init__(self, model: models.Model) -> None:
        super().__init__()
        self.ring = nn.Parameter(torch.randn(4, WIDTH) * 0.1)
        self.rounds = nn.ModuleList([Attention() for _ in range(_ATTENTION_ROUNDS[model.name])])
        sizes = {head: len(classes) + model.embedding for head, classes in model.heads.items()}
        self.out = nn.ModuleDict({head: nn.Linear(WIDTH, size) for head, size in sizes.items()})

    def forward(self, x: Tensor, rings: Tensor, present: Tensor) -> dict[str, Tensor]:
        x = x + self.ring[rings]
        for attention in self.rounds:
            x = attention(x, present)
        return {head: layer(functional.layer_norm(x, (WIDTH,))) for head, layer in self.out.items()}
