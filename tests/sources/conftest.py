import pytest

from tests.support.levels import LevelMaker


@pytest.fixture
def levels(tmp_path):
    return LevelMaker(tmp_path)
