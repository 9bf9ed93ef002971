import pytest
from table.keeper import Keeper

from table.record.store import Games


@pytest.fixture
def games(home):
    return Games(home)


@pytest.fixture
def keeper(games):
    return Keeper(games)
