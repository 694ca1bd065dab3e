import gc
import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.browser import Windows, chosen_browser
from tests.support.maps import MapMaker


@pytest.fixture(scope="session")
def corpus():
    """The folder of real maps with independent answers. It is not part of the project."""
    if not (folder := os.environ.get("GAMESPACE_CORPUS")):
        pytest.skip("set GAMESPACE_CORPUS to the folder of real maps")
    return Path(folder).resolve()


@pytest.fixture
def maps(tmp_path):
    return MapMaker(tmp_path)


@pytest.fixture(scope="session")
def windows():
    with chosen_browser() as browser:
        yield Windows(browser)


@pytest.fixture
def visit(windows):
    """Opens an address in the browser until the test ends, and gives its `Tab`."""
    with ExitStack() as tabs:
        yield lambda address, **options: tabs.enter_context(windows.tab(address, **options))


def pytest_collection_finish():
    """The tests and all that they import last to the end, so the collector need not search them."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("GAMESPACE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"no test may skip here: {report.longrepr}"
    return report
