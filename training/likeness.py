"""The losses that make a piece match itself in another photo. Photos 0 and 1 are of one edition, as are 2 and 3."""

import torch
from torch import Tensor
from torch.nn import functional

_SHARPNESS = 14.0  # log-odds per unit of cosine
_STRANGER = 0.5  # the cosine at which two patches are as likely to show different pieces as one
_WORST_SHARE = 0.15  # of a patch's nodes: those that match worst count for half, as one detail may tell pieces apart
_UNDER_PAWN = 0.8  # nodes from an inspector within which its card must not match the bare face
_CLEAR_OF_PAWN = 2.0  # and beyond which it must


def _twins(values: Tensor) -> Tensor:
    return values[torch.arange(len(values)) ^ 1]


def _naming_loss(cosines: Tensor, looks: Tensor) -> Tensor:
    """Each photo is named from its twin, as a later photo is from a lesson. -1 has no look."""
    alike = _SHARPNESS * cosines
    usable = (_twins(looks) >= 0)[:, None]
    same = (looks[:, :, None] == _twins(looks)[:, None]) & usable
    stranger = torch.full_like(alike[..., :1], _SHARPNESS * _STRANGER)
    right = torch.where(same.any(-1), alike.masked_fill(~same, -99).logsumexp(-1), stranger[..., 0])
    every = torch.cat([alike.masked_fill(~usable, -99), stranger], -1).logsumexp(-1)
    return ((every - right) * (looks >= 0)).sum() / ((looks >= 0).sum() + 1)


def embedding_loss(vectors: Tensor, looks: Tensor) -> Tensor:
    vectors = functional.normalize(vectors, dim=-1)
    return _naming_loss(vectors @ _twins(vectors).transpose(1, 2), looks)


def _node_matches(textures: Tensor) -> Tensor:
    """Shaped (photos, patches, the twin's patches, nodes), as `vision.learner` matches them."""
    textures = functional.normalize(textures[..., 1:, 1:], dim=2)
    padded = functional.pad(_twins(textures).flatten(0, 1), (1, 1, 1, 1), "replicate")
    around = functional.unfold(padded, 3).reshape(*textures.shape[:3], 9, -1)
    return torch.einsum("bids,bjdks->bijsk", textures.flatten(3), around).amax(-1)


def texture_losses(textures: Tensor, looks: Tensor, pawns: Tensor) -> dict[str, Tensor]:
    """`textures` is shaped (photos, patches, channels, side, side). `pawns` has each inspector's x and y in nodes, or NaN."""
    matches = _node_matches(textures)
    steps = torch.arange(1, textures.shape[-1])
    away = (pawns.nan_to_num(99)[:, :, None] - torch.cartesian_prod(steps, steps).flip(1)).norm(dim=-1)
    clear = (away > _CLEAR_OF_PAWN)[:, :, None] & _twins(away > _CLEAR_OF_PAWN)[:, None]
    mean = (matches * clear).sum(-1) / clear.sum(-1).clamp(min=1)
    worst_nodes = max(1, round(_WORST_SHARE * matches.shape[-1]))
    worst = matches.masked_fill(~clear, 1).topk(worst_nodes, largest=False).values.mean(-1)
    losses = {"texture": 0.3 * _naming_loss((mean + worst) / 2, looks)}
    same = ((looks[:, :, None] == _twins(looks)[:, None]) & (looks >= 0)[..., None])[..., None]
    covered = same & (away < _UNDER_PAWN)[:, :, None] & _twins(away > _CLEAR_OF_PAWN)[:, None]
    if covered.any():
        odds = _SHARPNESS * (matches - _STRANGER)
        apart = functional.softplus(odds[covered]).sum() / (covered.sum() + 4)
        losses["covered"] = 0.1 * apart + 0.3 * functional.softplus(-odds)[same & clear].mean()
    return losses
