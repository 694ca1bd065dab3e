import pytest

from tests.support.recordings import yard


@pytest.fixture(scope="session")
def space(tmp_path_factory):
    return yard(tmp_path_factory.mktemp("yard"))
