"""A quick test that reading works at all with this machine's libraries."""

from random import Random

from scoring.errors import Phrase, TablescoreError
from scoring.questions import SUBJECTS
from simulator import samples
from vision.reader import Reader


def try_reading() -> Phrase:
    """Draws a photo of each thing that can be read, and raises TablescoreError unless it is read rightly."""
    for subject in SUBJECTS:
        try:
            example = samples.example(subject, Random(1))
            # With no lessons, which are about the owner's pieces and not these.
            rows = list(Reader().read(example.photo.picture, subject).rows)
        except Exception as error:  # OpenCV has errors of its own, and any of them is the finding
            raise TablescoreError(
                "A test picture could not be read ({cause}). Install tablescore again.", cause=str(error).strip()
            ) from error
        if rows != example.rows:
            raise TablescoreError("A test picture was misread. Install tablescore again.")
    return Phrase("Every test picture was read correctly.")
