"""What a network makes of some patches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision import networks
from vision.models import Model

_PLAIN = 0.99  # a patch gets only one look if the network is surer of it than this


@dataclass(frozen=True)
class Opinion:
    """Every array has a row for each patch."""

    model: Model
    patches: np.ndarray
    rings: np.ndarray  # how far inside its grid each patch lies; 0 is outside, or no grid
    chances: dict[str, np.ndarray]  # for each head: the chance of each class
    embeddings: np.ndarray  # unit vectors, which are close for like pieces
    textures: np.ndarray  # an early map of the network's, which still tells one picture from another
    spots: np.ndarray  # the card network's map of where the numbers and, last, an inspector are; else empty

    def chance(self, head: str, *classes: str) -> np.ndarray:
        """For each patch, the chance of any of `classes`."""
        return np.asarray(self.chances[head][:, [self.model.heads[head].index(c) for c in classes]].sum(axis=1))

    def only(self, rows: Sequence[int] | np.ndarray) -> "Opinion":
        chances = {head: chances[rows] for head, chances in self.chances.items()}
        arrays = (array[rows] for array in (self.embeddings, self.textures, self.spots))
        return Opinion(self.model, self.patches[rows], self.rings[rows], chances, *arrays)


def joined(opinions: Sequence[Opinion]) -> Opinion:
    def of(field: str) -> np.ndarray:
        return np.concatenate([getattr(opinion, field) for opinion in opinions])

    model = opinions[0].model
    chances = {head: np.concatenate([opinion.chances[head] for opinion in opinions]) for head in model.heads}
    return Opinion(model, of("patches"), of("rings"), chances, of("embeddings"), of("textures"), of("spots"))


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))


def vectors(model: Model, textures: np.ndarray) -> np.ndarray:
    """How each texture differs from the usual one, as a unit vector."""
    first = textures.shape[-1] % 2  # of an odd number of nodes, the first lie on the patch's edge
    unusual = (textures - networks.usual_texture(model))[..., first:, first:]
    return unit(unusual.reshape(len(unusual), np.prod(unusual.shape[1:])))


def vectors_of(model: Model, patches: np.ndarray) -> np.ndarray:
    return vectors(model, _run(model, patches)[1])


def _run(model: Model, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each patch's features, texture and spots."""
    features, textures, *spots = networks.forward(model.name, patches, model.outputs)
    return features.mean(axis=(2, 3)), textures, spots[0] if spots else np.zeros((len(patches), 0))


def _heads(model: Model, features: np.ndarray, rings: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The chances and the embeddings, each the mean of those from the several views in `features`."""
    outputs = networks.run_heads(model, features, rings)
    chances = {head: networks.softmax(outputs[head][..., : len(names)]) for head, names in model.heads.items()}
    embeddings = unit(outputs[model.head][..., len(model.heads[model.head]) :].mean(axis=0))
    return {head: views.mean(axis=0) for head, views in chances.items()}, embeddings


def ask(model: Model, patches: np.ndarray, rings: np.ndarray | None = None, glance: bool = False) -> Opinion:
    """Shows one photo's patches to a network. Unless it is a `glance`, the doubtful ones are also shown turned."""
    rings = np.zeros(len(patches), int) if rings is None else rings
    features, textures, spots = _run(model, patches)
    chances, embeddings = _heads(model, features[None], rings)
    doubtful = np.min([chances[head].max(axis=1) for head in model.heads if head not in model.asides], axis=0) < _PLAIN
    if doubtful.any() and not glance:
        views = np.repeat(features[None], model.views, axis=0)
        for turns in range(1, model.views):
            views[turns, doubtful] = _run(model, np.rot90(patches[doubtful], turns, axes=(1, 2)))[0]
        chances, embeddings = _heads(model, views, rings)
    return Opinion(model, patches, rings, chances, embeddings, textures, spots)
