import pytest

from gamespace.playtest import traces
from tests.support.recordings import yard


@pytest.fixture(scope="session")
def space(tmp_path_factory):
    return yard(tmp_path_factory.mktemp("yard"))


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(traces, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache" / "playtests"
