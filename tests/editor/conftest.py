from contextlib import ExitStack

import pytest

from tests.support.browser import Tab, chromium, serving
from tests.support.commands import TWO_ROOMS


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser):
    with ExitStack() as stack:

        def opened(folder):
            tab = Tab(browser, stack.enter_context(serving(folder)).address)
            stack.callback(tab.page.context.close)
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
