"""The loop that fits a network, by steps from a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training import weights

Losses = Callable[[], dict[str, Tensor]]
_WARM_UP_STEPS = 60
_SETTLE_FROM = 0.85  # of the run; a batch has few editions, so its statistics are noisy, and are frozen from here
_ADAM_SHARE = 0.15  # of the rate, for biases and other small parameters
_MOMENTUM = 0.9


@dataclass(frozen=True)
class Run:
    folder: Path  # holds the scenes, and the checkpoints
    steps: int
    rate: float  # the first steps' change, as a share of the weights
    afresh: bool = False  # from random weights, and not from the shipped ones
    seed: int = 0


def as_input(pictures: np.ndarray) -> Tensor:
    """Bytes shaped (n, height, width, 3), as the networks take them."""
    return torch.from_numpy(pictures).permute(0, 3, 1, 2).float().div_(255)


def recoloured(x: Tensor, group: Tensor) -> Tensor:
    """Another lamp and camera for each group of pictures."""
    count = int(group.max()) + 1
    strength = torch.rand(count, 1, 1, 1) ** 2
    gain = (torch.randn(count, 3, 1, 1) * 0.13 * strength + torch.randn(count, 1, 1, 1) * 0.3 * strength).exp()
    gain *= torch.where(torch.rand(count, 1, 1, 1) < 0.04, 0.5, 1)
    lift = torch.randn(count, 1, 1, 1) * 0.07 * strength
    return x.mul_(gain[group]).add_(lift[group]).clamp_(0, 1).sub_(0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Nearly the closest orthogonal matrix, by the Newton-Schulz iteration of the Muon optimiser."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.T if tall else x


@torch.no_grad()
def _muon_step(velocities: dict[nn.Parameter, Tensor], rate: float) -> None:
    """Moves each matrix by `rate` of its own length, which it keeps.

    PyTorch's own Muon takes no convolutions, and works in half-width floats that most processors lack.
    """
    for matrix, velocity in velocities.items():
        if matrix.grad is not None:
            velocity.mul_(_MOMENTUM).add_(matrix.grad)
            way = _orthogonalised((matrix.grad + _MOMENTUM * velocity).flatten(1)).reshape(matrix.shape)
            length = matrix.norm()
            matrix -= way * (rate * length / (way.norm() + 1e-9))
            matrix *= length / matrix.norm()


def fit(net: nn.Module, name: str, losses: Losses, run: Run) -> None:
    """Minimises the sum of `losses`, going on from the checkpoint in the folder, or else from the shipped weights."""
    checkpoint = run.folder / f"{name}.pt"
    if checkpoint.exists():
        net.load_state_dict(torch.load(checkpoint))
        net.eval()
    elif not run.afresh:
        weights.resume(net, name, losses)
        net.eval()
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = [
        p for key, p in net.named_parameters() if p.ndim > 1 and not {"out", "spot", "ring"} & set(key.split("."))
    ]
    velocities = {matrix: torch.zeros_like(matrix) for matrix in hidden}
    adam = torch.optim.Adam([p for p in net.parameters() if p not in velocities], betas=(0.9, 0.98), fused=True)
    means = dict[str, float]()
    for step in range(1, run.steps + 1):
        if step == round(run.steps * _SETTLE_FROM):
            net.eval()
        rate = run.rate * min(step / _WARM_UP_STEPS, 1.01 - step / run.steps)
        adam.param_groups[0]["lr"] = rate * _ADAM_SHARE
        parts = losses()
        net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 2)
        adam.step()
        _muon_step(velocities, rate)
        weight = max(0.01, 1 / step)
        means = {key: (1 - weight) * means.get(key, 0) + weight * loss.item() for key, loss in parts.items()}
        if step % 500 == 0 or step == run.steps:
            print(f"step {step}", *(f"{key} {mean:.4f}" for key, mean in means.items()), flush=True)
            torch.save(net.state_dict(), checkpoint)
    net.eval().to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
