"""Solid things on a table, and how a camera sees them. Millimetres: x east, y south, z up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from simulator import paint

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
Point = tuple[float, float]


def placed(shape: np.ndarray, centre: Point | np.ndarray, turn: float) -> np.ndarray:
    """`shape`, turned clockwise by `turn` radians and moved to `centre`."""
    cos = math.cos(turn)
    sin = math.sin(turn)
    return shape @ np.array([(cos, sin), (-sin, cos)]) + centre


def rounded(width: float, height: float, radius: float) -> np.ndarray:
    """The clockwise outline of a rectangle with round corners, centred on the origin."""
    if radius < 0.03 * min(width, height):
        return SQUARE * (width, height)
    angles = np.pi * (1 + np.arange(4)[:, None] / 2 + np.linspace(0, 0.5, 4))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return (arcs + (SQUARE * (width - 2 * radius, height - 2 * radius))[:, None]).reshape(-1, 2)


@dataclass(frozen=True)
class Solid:
    """A prism with a clockwise outline. Its `face` is stretched over the four corners of `frame`."""

    outline: np.ndarray
    top: float
    colour: paint.Colour
    face: np.ndarray | None = None
    frame: np.ndarray | None = None
    bottom: float = 0
    layer: int = 1  # a higher layer lies on a lower one, and shades it
    hides: bool = False  # whatever is under it counts as hidden
    # For a figure that stands upright on a rectangular `outline`: its shape from the front, as shares of the
    # outline's first side and of `top`.
    profile: np.ndarray | None = None


def slab(
    face: np.ndarray,
    centre: Point | np.ndarray,
    size: Point,
    top: float,
    turn: float = 0,
    radius: float = 0,
    edge: paint.Colour | None = None,
    layer: int = 1,
) -> Solid:
    """A printed rectangle: a board, tile, card or cube."""
    outline = placed(rounded(*size, radius), centre, turn)
    blue, green, red = cv2.mean(face)[:3]
    frame = placed(SQUARE * size, centre, turn)
    return Solid(outline, top, edge or (blue, green, red), face, frame, layer=layer)


@dataclass(frozen=True)
class Viewpoint:
    """A pinhole camera that looks at `target`. Angles are radians."""

    size: tuple[int, int]
    target: Point
    scale: float  # pixels per millimetre at the target
    distance: float
    tilt: float = 0
    bearing: float = 0
    roll: float = 0

    @cached_property
    def rotation(self) -> np.ndarray:
        lean = np.array([math.cos(self.bearing), math.sin(self.bearing), 0]) * self.tilt
        return cv2.Rodrigues(np.array([0, 0, self.roll], float))[0] @ cv2.Rodrigues(lean)[0]

    def plane(self, height: float) -> np.ndarray:
        """The homography from the level plane at `height` to pixels."""
        turn = self.rotation
        focal = self.scale * self.distance
        origin = turn @ (-self.target[0], -self.target[1], -height) + (0, 0, self.distance)
        lens = np.array([(focal, 0, self.size[0] / 2), (0, focal, self.size[1] / 2), (0, 0, 1)])
        return lens @ np.column_stack([turn[:, 0], turn[:, 1], origin])

    def foot(self) -> np.ndarray:
        """The place on the table straight under the camera."""
        return np.array(self.target) - self.distance * self.rotation[2, :2]


@dataclass(frozen=True)
class Lamp:
    """Where shadows fall (mm per mm of height), how dark they are, and how soft."""

    cast: Point
    shadow: float
    softness: float
    crevices: float = 0.3  # how dark it gets close round and between things


def project(plane: np.ndarray, points: np.ndarray) -> np.ndarray:
    seen = points @ plane[:, :2].T + plane[:, 2]
    return seen[..., :2] / np.maximum(seen[..., 2:], 1e-3)


def _fill(picture: np.ndarray, points: np.ndarray, colour: Sequence[float]) -> None:
    fixed = (np.clip(points, -9000, 9000) * 16).astype(np.int32)
    cv2.fillPoly(picture, [fixed], colour, cv2.LINE_AA, 4)


def _inset(outline: np.ndarray) -> np.ndarray:
    """OpenCV's smooth fill spills half a pixel, which would close the gaps between pieces."""
    spokes = outline - outline.mean(axis=0)
    return outline - 0.7 * spokes / (np.hypot(*spokes.T)[:, None] + 1e-9)


class Renderer:
    """Draws solids from one viewpoint, far to near, with soft shadows."""

    def __init__(self, view: Viewpoint, lamp: Lamp) -> None:
        self.view = view
        self.lamp = lamp
        self._ground = view.plane(0)
        self._foot = view.foot()
        self._rise = view.plane(1) - self._ground

    def _at(self, height: float, points: np.ndarray) -> np.ndarray:
        return project(self._ground + height * self._rise, points)

    def table(self, surface: np.ndarray, span: float, turn: float, centre: Point) -> np.ndarray:
        """The bare table: `surface` covers `span` mm and is mirrored beyond."""
        corners = placed(SQUARE * span, centre, turn).astype(np.float32)
        source = ((SQUARE + 0.5) * len(surface)).astype(np.float32)
        warp = self._ground @ cv2.getPerspectiveTransform(source, corners)
        return cv2.warpPerspective(surface, warp, self.view.size, borderMode=cv2.BORDER_REFLECT)

    def draw(self, picture: np.ndarray, solids: Sequence[Solid]) -> np.ndarray:
        """A copy of `picture` with the solids on it."""
        picture = picture.copy()
        for layer in sorted({solid.layer for solid in solids}):
            level = [solid for solid in solids if solid.layer == layer]
            picture = self._shade(picture, level)
            level.sort(key=lambda s: -float(np.hypot(*(s.outline.mean(axis=0) - self._foot))))
            for solid in level:
                if solid.profile is None:
                    self._sides(picture, solid)
                    self._top(picture, solid)
                else:
                    self._figure(picture, solid, solid.profile)
        return picture

    def hidden(self, solids: Sequence[Solid]) -> np.ndarray:
        """A mask of the pixels behind things that hide the game."""
        mask = np.zeros(self.view.size[::-1], np.uint8)
        for solid in solids:
            if solid.hides:
                _fill(mask, self._at(solid.top, solid.outline), (255,))
        return mask

    def _shade(self, picture: np.ndarray, solids: Sequence[Solid]) -> np.ndarray:
        width, height = self.view.size
        cast, contact = np.zeros((2, height // 2, width // 2), np.uint8)
        for solid in solids:
            reach = np.array(self.lamp.cast) * (solid.top - solid.bottom)
            base = self._at(solid.bottom, solid.outline) / 2
            both = np.vstack([base, self._at(solid.bottom, solid.outline + reach) / 2])
            _fill(cast, _inset(cv2.convexHull(both.astype(np.float32))[:, 0]), (255,))
            _fill(contact, base, (255,))
        tall = float(np.median([solid.top - solid.bottom for solid in solids]))
        reach_px = tall * self.view.scale / 2
        soft = cv2.blur(cast, (1 + 2 * int(reach_px * self.lamp.softness),) * 2)
        near = cv2.blur(contact, (1 + 2 * int(reach_px * 0.25),) * 2)
        dark = cv2.addWeighted(soft, self.lamp.shadow, near, self.lamp.crevices, 0)
        light = cv2.resize(255 - cv2.GaussianBlur(dark, (3, 3), 0), (width, height))
        return cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 255)

    def _sides(self, picture: np.ndarray, solid: Solid) -> None:
        low, high = (self._at(z, solid.outline) for z in (solid.bottom, solid.top))
        if np.abs(high - low).max() < 0.4:
            return
        along = np.roll(solid.outline, -1, axis=0) - solid.outline
        outward = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
        lit = np.clip(0.58 - 0.3 * outward @ self.lamp.cast, 0.3, 1)
        for i in np.flatnonzero(((self._foot - solid.outline) * outward).sum(axis=1) > 0):
            j = (i + 1) % len(low)
            wall = np.array([low[i], low[j], high[j], high[i]])
            _fill(picture, wall, [c * lit[i] for c in solid.colour])

    def _figure(self, picture: np.ndarray, solid: Solid, profile: np.ndarray) -> None:
        """Draws each face of an upright figure that the camera sees, the farthest first."""
        left, right, _, behind = solid.outline
        front = np.column_stack([left + profile[:, :1] * (right - left), profile[:, 1] * solid.top])
        back = front + np.append(behind - left, 0)
        depth = (back[0] - front[0]) / np.linalg.norm(back[0] - front[0])
        eye = np.append(self._foot, self.view.distance * self.view.rotation[2, 2])
        walls = np.stack([front, np.roll(front, -1, axis=0), np.roll(back, -1, axis=0), back], axis=1)
        outward = np.cross(walls[:, 1] - walls[:, 0], depth)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True) + 1e-9
        outward *= np.sign((outward * (walls[:, 0] - front.mean(axis=0))).sum())
        farthest_first = np.argsort(-np.linalg.norm(walls.mean(axis=1) - eye, axis=1))
        faces = [(walls[n], outward[n]) for n in farthest_first] + [(front, -depth), (back, depth)]
        to_lamp = np.array([-self.lamp.cast[0], -self.lamp.cast[1], 1]) / math.hypot(*self.lamp.cast, 1)
        for corners, normal in faces:
            if normal @ (eye - corners[0]) > 0:
                lit = 0.75 - 0.5 * self.lamp.shadow + (0.3 + 0.5 * self.lamp.shadow) * max(0, normal @ to_lamp)
                seen = np.column_stack([corners[:, :2], np.ones(len(corners))]) @ self._ground.T
                seen += corners[:, 2:] * self._rise[:, 2]
                _fill(picture, seen[:, :2] / seen[:, 2:], [channel * lit for channel in solid.colour])

    def _top(self, picture: np.ndarray, solid: Solid) -> None:
        outline = self._at(solid.top, solid.outline)
        if solid.face is None or solid.frame is None:
            _fill(picture, outline, solid.colour)
            return
        left, top = np.maximum(outline.min(axis=0) - 1, 0).astype(int)
        right, bottom = np.minimum(outline.max(axis=0) + 2, self.view.size).astype(int)
        if right <= left or bottom <= top:
            return
        face = solid.face
        size = (int(right - left), int(bottom - top))
        frame = (self._at(solid.top, solid.frame) - (left, top)).astype(np.float32)
        shrink = 1.3 * float(np.hypot(*(frame[1] - frame[0]))) / face.shape[1]
        if 0.05 < shrink < 0.8:
            face = cv2.resize(face, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        source = ((SQUARE + 0.5) * face.shape[1::-1] - 0.5).astype(np.float32)
        warp = cv2.getPerspectiveTransform(source, frame)
        seen = cv2.warpPerspective(face, warp, size, borderMode=cv2.BORDER_REPLICATE)
        alpha = np.zeros(size[::-1], np.uint8)
        _fill(alpha, _inset(outline) - (left, top), (255,))
        paint.blend(picture[top:bottom, left:right], seen, alpha)
