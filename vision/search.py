"""A search of one picture, which remembers what it has found, so that the next look finds something else."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision import finder
from vision.finder import Detection, FoundGrid, Pieces
from vision.lattice import Lattice, outline
from vision.subjects import Subject

_SIZES = (144, 224, 384, 704, 1024, 1408)  # of the picture's longer side; all subjects share the runs at these
_GLANCE_SIZES = (224, 384)
_SURE_HEAT = 0.5
_UNSEEN_SHARE = 0.3  # what is assumed of a subject too small to show at a glance
_LEAST_ROUGH = 0.25  # the share of a subject's usual pieces that earns a second look, once something else is found


@dataclass(frozen=True)
class Claim:
    """Where something was found, whether or not it could be read."""

    subject: Subject
    lattice: Lattice
    shape: tuple[int, int]
    border: float  # places round the grid that belong to it too

    @property
    def corners(self) -> np.ndarray:
        return self.lattice.pixels(outline(self.shape))

    def holds(self, pixels: np.ndarray) -> np.ndarray:
        edge = self.lattice.pixels(outline(self.shape) + outline((1, 1)) * 2 * self.border).astype(np.float32)
        return np.array([cv2.pointPolygonTest(edge, point, False) >= 0 for point in pixels.tolist()], bool)


class Search:
    """The picture is an upright BGR array."""

    def __init__(self, picture: np.ndarray) -> None:
        self.picture = picture
        self.claims: list[Claim] = []
        self.souths: list[np.ndarray] = []  # which way is south, in pixels, by each thing that shows it
        self._detections: dict[int, Detection] = {}

    def claim(self, subject: Subject, lattice: Lattice, shape: tuple[int, int], border: float = 0) -> None:
        self.claims.append(Claim(subject, lattice, shape, border))

    def _unclaimed(self, pieces: Pieces) -> Pieces:
        for claim in self.claims:
            pieces = pieces.only(~claim.holds(pieces.centres))
        return pieces

    def pieces(self, subject: Subject, size: int) -> Pieces:
        """The unclaimed pieces that show with the picture's longer side at `size`."""
        if size not in self._detections:
            self._detections[size] = Detection(self.picture, size)
        return self._unclaimed(self._detections[size].pieces(subject.heat_map))

    def size_for(self, subject: Subject, known: Claim) -> int:
        """The size at which the finder sees a subject's pieces well, going by the scale of something found."""
        pitch = known.lattice.pitch(outline(known.shape)) / known.subject.pitch_mm * subject.pitch_mm
        least, most = (limit / pitch * max(self.picture.shape[:2]) for limit in subject.finder_pitch)
        already_run = [size for size in self._detections if least <= size <= most]
        return max(already_run) if already_run else next((size for size in _SIZES if size >= least), _SIZES[-1])

    def lattices(self, subject: Subject) -> Iterator[FoundGrid]:
        """Lattices seen at one size after another, each looked at again from overhead, north at the top."""
        for size in [self.size_for(subject, self.claims[0])] if self.claims else subject.search_sizes:
            for rough in finder.lattices(self.pieces(subject, size), subject.reach)[:2]:
                if self.claims and rough.strength < _LEAST_ROUGH * subject.usual_count:
                    continue
                if found := self._from_overhead(subject, rough):
                    yield found

    def _from_overhead(self, subject: Subject, rough: FoundGrid) -> FoundGrid | None:
        """Looks once more if the first view brought more pieces to light, as there may be others beyond them."""
        found = None
        for _ in range(2):
            known = subject.core(found or rough)
            pieces = finder.find_closely(self.picture, known, subject.close_pitch, subject.close_margin)
            closer = finder.lattices(self._unclaimed(pieces), subject.reach)
            if not closer:
                break
            found = finder.upright(closer[0])
            if len(subject.core(found).at) <= len(known.at) + 1:
                break
        return found

    def share_shown(self, subject: Subject) -> float:
        """From 0 to 1: how much of a subject shows at a glance."""
        heats = (self.pieces(subject, size).heat for size in _GLANCE_SIZES)
        share = max(float(heat[heat > _SURE_HEAT].sum()) for heat in heats) / subject.usual_count
        may_be_tiny = max(subject.search_sizes) >= _SIZES[-2]
        return min(1, max(share, _UNSEEN_SHARE if may_be_tiny else 0))

    def quarters_to_north(self, lattice: Lattice) -> int:
        """The quarter turns that line an upright lattice up with the things that showed north."""
        if not self.souths:
            return 0
        east, south = lattice.axes(np.zeros((1, 2)))[0]
        return int((np.array([south, -east, -south, east]) @ np.sum(self.souths, axis=0)).argmax())
