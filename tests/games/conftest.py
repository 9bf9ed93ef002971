import pytest

from table.games import Games
from table.keeper import Keeper


@pytest.fixture
def games(home):
    return Games(home)


@pytest.fixture
def keeper(games):
    return Keeper(games)
