"""What a network makes of some patches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision import networks
from vision.models import Model

_PLAIN = 0.995  # a patch gets only one look if every head is surer of it than this


@dataclass(frozen=True)
class Opinion:
    """Every array has a row for each patch."""

    model: Model
    patches: np.ndarray
    rings: np.ndarray  # how far inside its grid each patch lies; 0 is outside, or no grid
    chances: dict[str, np.ndarray]  # for each head: the chance of each class
    embeddings: np.ndarray  # unit vectors, which are close for like pieces
    textures: np.ndarray  # a unit vector at each node, shaped (patches, quarter turns, down, across, values)
    spots: np.ndarray  # the card network's map of where the numbers and, last, an inspector are; else empty

    @property
    def salience(self) -> np.ndarray:
        """At each node of each texture, the log-odds that something stands there; all 0 with no `spots`."""
        if not self.spots.size:
            return np.zeros((len(self.patches), self.textures.shape[2] ** 2))
        odds = self.spots[:, -1]  # its nodes lie midway between the texture's
        return (
            np.asarray(odds[:, 1:, 1:] + odds[:, :-1, 1:] + odds[:, 1:, :-1] + odds[:, :-1, :-1]).reshape(len(odds), -1)
            / 4
        )

    def chance(self, head: str, *classes: str) -> np.ndarray:
        """For each patch, the chance of any of `classes`."""
        return np.asarray(self.chances[head][:, [self.model.heads[head].index(c) for c in classes]].sum(axis=1))

    def only(self, rows: Sequence[int] | np.ndarray) -> "Opinion":
        chances = {head: chances[rows] for head, chances in self.chances.items()}
        arrays = (array[rows] for array in (self.embeddings, self.textures, self.spots))
        return Opinion(self.model, self.patches[rows], self.rings[rows], chances, *arrays)

    def at_every_turn(self) -> "Opinion":
        """As an example is kept: with no `spots`, and with textures that match a piece that lies any way round."""
        turned = [_run(self.model, np.rot90(self.patches, turns, axes=(1, 2)))[1] for turns in (1, 2, 3)]
        textures = np.concatenate([self.textures, *turned], axis=1)
        return replace(self, textures=textures, spots=np.zeros((len(self.patches), 0)))


def joined(opinions: Sequence[Opinion]) -> Opinion:
    def of(field: str) -> np.ndarray:
        return np.concatenate([getattr(opinion, field) for opinion in opinions])

    model = opinions[0].model
    chances = {head: np.concatenate([opinion.chances[head] for opinion in opinions]) for head in model.heads}
    return Opinion(model, of("patches"), of("rings"), chances, of("embeddings"), of("textures"), of("spots"))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.sqrt(np.einsum("...v,...v->...", vectors, vectors) + 1e-12)[..., None])


def _run(model: Model, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each patch's features, texture and spots."""
    features, texture, *spots = networks.forward(model.name, patches, model.outputs)
    # The first row and column of nodes lie on the patch's edge. Without them, the rest are centred.
    centred = np.ascontiguousarray(texture[:, None, :, 1:, 1:].transpose(0, 1, 3, 4, 2))
    return features.mean(axis=(2, 3)), _unit(centred), spots[0] if spots else np.zeros((len(patches), 0))


def _heads(model: Model, features: np.ndarray, rings: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The chances and the embeddings, each the mean of those from the several views in `features`."""
    outputs = networks.run_heads(model, features, rings)
    chances = {head: networks.softmax(outputs[head][..., : len(names)]) for head, names in model.heads.items()}
    first = next(iter(model.heads))
    embeddings = _unit(outputs[first][..., len(model.heads[first]) :].mean(axis=0))
    return {head: views.mean(axis=0) for head, views in chances.items()}, embeddings


def ask(model: Model, patches: np.ndarray, rings: np.ndarray | None = None, glance: bool = False) -> Opinion:
    """Shows one photo's patches to a network. Unless it is a `glance`, the doubtful ones are also shown turned."""
    rings = np.zeros(len(patches), int) if rings is None else rings
    features, textures, spots = _run(model, patches)
    chances, embeddings = _heads(model, features[None], rings)
    certainty = [chances[head].max(axis=1) for head in model.heads if head not in model.asides]
    doubtful = np.min(certainty, axis=0) < _PLAIN
    if doubtful.any() and not glance:
        views = np.repeat(features[None], model.views, axis=0)
        for turns in range(1, model.views):
            views[turns, doubtful] = _run(model, np.rot90(patches[doubtful], turns, axes=(1, 2)))[0]
        chances, embeddings = _heads(model, views, rings)
    return Opinion(model, patches, rings, chances, embeddings, textures, spots)
