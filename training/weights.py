"""From PyTorch to the shipped weights, checked against it; and back, to train them further."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vision import models, networks

FOLDER = Path(__file__).parent.parent / "vision" / "weights"
_TOLERANCE = 0.02  # in log-odds; the heads are stored as half-width floats


def resume(net: nn.Module, name: str, losses: Callable[[], dict[str, Tensor]]) -> None:
    """Starts from the shipped weights, in which each batch norm is folded into its convolution."""
    graph = onnx.load(FOLDER / f"{name}.onnx").graph
    stored = {array.name: torch.tensor(onnx.numpy_helper.to_array(array)) for array in graph.initializer}
    folded = {stored[n.input[1]].shape: list[list[Tensor]]() for n in graph.node if n.op_type == "Conv"}
    for node in graph.node:
        if node.op_type == "Conv":
            folded[stored[node.input[1]].shape].append([stored[part] for part in node.input[1:]])
    folded_norms: list[tuple[Tensor, Tensor]] = []

    def unfold(layer: Any, inputs: tuple[Tensor]) -> None:
        hooks.pop(layer).remove()
        if isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0].detach().float(), (0, 2, 3), correction=0)
            lengths, bias = folded_norms.pop()
            layer.weight.data, layer.bias.data = (variance + layer.eps).sqrt() * lengths, mean * lengths + bias
            layer.running_mean, layer.running_var = mean, variance
            return
        layer.weight.data, bias = folded[layer.weight.shape].pop(0)
        if layer.bias is None:  # its batch norm takes over the bias, and the length of each filter
            lengths = layer.weight.data.flatten(1).norm(dim=1) + 1e-6
            layer.weight.data /= lengths[:, None, None, None]
            folded_norms.append((lengths, bias))
        else:
            layer.bias.data = bias

    if isinstance(net, nn.ModuleDict):
        net["heads"].load_state_dict(
            {key: torch.tensor(value) for key, value in np.load(FOLDER / f"{name}.npz").items() if key != "usual"}
        )
    hooks = {
        layer: layer.register_forward_pre_hook(unfold)
        for layer in net.modules()
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)
    }
    losses()


def _check(what: str, exported: np.ndarray, original: Tensor) -> None:
    if (error := float(np.abs(exported - original.numpy()).max())) > _TOLERANCE:
        raise SystemExit(f"The exported {what} differ from PyTorch's by {error:.3f}.")


@torch.no_grad()
def export(net: nn.Module, name: str, pictures: np.ndarray, outputs: Sequence[str]) -> None:
    """Writes ONNX, and checks on `pictures` that OpenCV makes of it what PyTorch does.

    The input's size is declared, because OpenCV 4.8 to 4.12 refuse a sum of tensors of unknown size.
    Every version still runs the network at other sizes, which the check relies on.
    """
    side = min(pictures.shape[1], 64)
    torch.onnx.export(
        net,
        (torch.zeros(1, pictures.shape[3], side, side),),
        FOLDER / f"{name}.onnx",
        input_names=["picture"],
        output_names=list(outputs),
        opset_version=11,
        dynamo=False,
    )
    networks.unload()
    wanted = net(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255 - 0.5)
    for output, got, want in zip(
        outputs,
        networks.forward(name, pictures, outputs),
        wanted if isinstance(wanted, tuple) else [wanted],
        strict=True,
    ):
        _check(f"{name} {output}", got, want)


@torch.no_grad()
def export_heads(heads: nn.Module, model: models.Model, usual: Tensor, features: Tensor, rings: np.ndarray) -> None:
    """Writes the heads and the `usual` texture, and checks on one photo's `features` that numpy makes of them what PyTorch does."""
    stored: dict[str, Any] = {key: value.numpy().astype(np.float16) for key, value in heads.state_dict().items()}
    np.savez(FOLDER / f"{model.name}.npz", usual=usual.numpy().astype(np.float16), **stored)
    networks.unload()
    wanted = heads(features[None], torch.from_numpy(rings)[None], torch.ones(1, len(rings), dtype=torch.bool))
    for head, got in networks.run_heads(model, features[None].numpy(), rings).items():
        _check(f"{model.name} {head} scores", got, wanted[head])
