"""A photo squared up, to compare with its reading."""

import cv2
import numpy as np
import pytest

from table.album import Snapshot
from vision.lattice import Lattice
from web import squared

LATTICE = Lattice.from_corners(np.array([(700, 120), (640, 520), (260, 480), (240, 90)]), (2, 3))


@pytest.fixture
def name(services):
    """A slanted grid on its side, with a white spot on the last place of its first row."""
    picture = np.zeros((600, 900, 3), np.uint8)
    cv2.circle(picture, LATTICE.pixels(np.array([2, 0])).astype(int).tolist(), 20, (255, 255, 255), -1)
    return services.album.add(picture, Snapshot())


@pytest.mark.parametrize(
    ("shape", "options", "spot"),
    [((2, 3), {}, (0, 2)), ((2, 3), {"turn": 1}, (2, 1)), ((1, 1), {"first": (0, 2)}, (0, 0))],
)
def test_a_place_lies_where_the_board_draws_it(app, client, name, shape, options, spot):
    with app.test_request_context():
        url = squared.url(name, LATTICE.matrix.tolist(), shape, **options)
    picture = cv2.imdecode(np.frombuffer(client.get(url).data, np.uint8), cv2.IMREAD_GRAYSCALE)
    centre = np.argwhere(picture > 200).mean(axis=0)
    assert centre / 160 - 0.85 == pytest.approx(spot, abs=0.05)


@pytest.mark.parametrize(("query", "status"), [("&xy=0" * 8, 200), ("&xy=0" * 7, 400), ("&xy=9999999" * 8, 400)])
def test_corners_that_make_no_grid_are_no_fault_of_the_server(client, name, query, status):
    assert client.get(f"/squared/{name}.jpg?rows=2&columns=2{query}").status_code == status
