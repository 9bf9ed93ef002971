import pytest

from table.record.store import Games


@pytest.fixture
def games(home):
    return Games(home)
