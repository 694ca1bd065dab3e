from contextlib import ExitStack

import pytest

from tests.support.browser import serving
from tests.support.commands import TWO_ROOMS


@pytest.fixture
def opened(windows):
    with ExitStack() as stack:

        def opened(folder, **options):
            server = stack.enter_context(serving(folder))
            tab = stack.enter_context(windows.tab(server.address, **options))
            tab.file = folder / "gamespace.toml"
            return tab

        yield opened


@pytest.fixture
def editing(opened, maps):
    """The editor on two rooms of 40 by 60, joined by a corridor from y = 25 to 35."""

    def editing(text):
        folder = maps.write(TWO_ROOMS)
        (folder / "gamespace.toml").write_text(text)
        tab = opened(folder)
        tab.pin((0, 0, 100, 60))
        return tab

    return editing
