"""Trains a hint network by self-play: `python -m training.hints FOLDER city|pier MINUTES [RATE]`.

Temporal-difference learning on the position after a move. A share of the games have random
layouts, tracks, decks and rules, because the shipped ones are only stand-ins.
"""

import sys
import time
from collections import deque
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn

from scoring.value import ValueNetwork
from training import self_play

WEIGHTS = Path(__file__).parent.parent / "scoring" / "weights"
_POINTS = 5.0  # the network's unit
_REPLAYED_BATCHES = 40
_STEP = 512


def _weights(net: nn.Sequential, mean: np.ndarray, spread: np.ndarray) -> dict[str, np.ndarray]:
    """The layers, with the scaling of inputs and output folded in."""
    weights = {
        f"{k}{n}": getattr(layer, k).detach().numpy().copy()
        for n, layer in enumerate(net[::2])
        for k in ("weight", "bias")
    }
    weights["weight0"] /= spread
    weights["bias0"] -= weights["weight0"] @ mean
    return weights | {"weight2": weights["weight2"] * _POINTS, "bias2": weights["bias2"] * _POINTS}


def main() -> None:
    folder = Path(sys.argv[1])
    game = sys.argv[2]
    minutes = float(sys.argv[3])
    rate = float([*sys.argv, "2e-3"][4])
    play = self_play.GAMES[game]
    rng = Random(minutes)
    state = folder / f"{game}-hints.pt"
    torch.manual_seed(0)
    features = play(Random(0), lambda x: np.zeros(x.shape[1], np.float32))[0]
    mean = features.mean(axis=0)
    spread = np.maximum(features.std(axis=0), 0.5)
    net = nn.Sequential(nn.Linear(len(mean), 128), nn.ReLU(), nn.Linear(128, 32), nn.ReLU(), nn.Linear(32, 1))
    if state.exists():
        net.load_state_dict(torch.load(state))
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.02, fused=True)
    memory: deque[np.ndarray] = deque(maxlen=_REPLAYED_BATCHES)
    start = time.monotonic()
    scores = []
    while (done := (time.monotonic() - start) / (60 * minutes)) < 1:
        optimiser.param_groups[0]["lr"] = rate * (1.02 - done)
        features, targets, final = play(rng, ValueNetwork(_weights(net, mean, spread)))
        memory.append(np.column_stack([(features - mean) / spread, targets / _POINTS]).astype(np.float32))
        for _ in range(4 * len(targets) // _STEP):
            parts = [torch.from_numpy(part) for part in rng.choices(memory, k=8)]
            rows = torch.cat([part[torch.randint(len(part), (_STEP // 8,))] for part in parts])
            optimiser.zero_grad()
            nn.functional.mse_loss(net(rows[:, :-1])[:, 0], rows[:, -1]).backward()
            optimiser.step()
        scores.append(final)
        if len(scores) % 20 == 0:
            print(
                f"{done:4.0%} {len(scores)} batches; on the stand-ins:",
                np.mean(scores[-20:], axis=0).round(2),
                flush=True,
            )
    torch.save(net.state_dict(), state)
    WEIGHTS.mkdir(exist_ok=True)
    np.savez(WEIGHTS / f"{game}.npz", allow_pickle=False, **_weights(net, mean, spread))


if __name__ == "__main__":
    main()
