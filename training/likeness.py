"""The loss that makes a piece match itself in another photo. Photos 0 and 1 are of one edition, as are 2 and 3."""

import torch
from torch import Tensor
from torch.nn import functional

_SHARPNESS = 14.0  # log-odds per unit of cosine
_STRANGER = 0.5  # the cosine at which two patches are as likely to show different pieces as one


def _twins(values: Tensor) -> Tensor:
    return values[torch.arange(len(values)) ^ 1]


def loss(vectors: Tensor, looks: Tensor) -> Tensor:
    """Each photo is named from its twin, as a later photo is from a lesson. A look of -1 is none."""
    vectors = functional.normalize(vectors, dim=-1)
    alike = _SHARPNESS * vectors @ _twins(vectors).transpose(1, 2)
    usable = (_twins(looks) >= 0)[:, None]
    same = (looks[:, :, None] == _twins(looks)[:, None]) & usable
    stranger = torch.full_like(alike[..., :1], _SHARPNESS * _STRANGER)
    right = torch.where(same.any(-1), alike.masked_fill(~same, -99).logsumexp(-1), stranger[..., 0])
    every = torch.cat([alike.masked_fill(~usable, -99), stranger], -1).logsumexp(-1)
    return ((every - right) * (looks >= 0)).sum() / ((looks >= 0).sum() + 1)
