import os
import shutil

import pytest

from tests.support.engine import Project


@pytest.fixture(scope="session")
def engine():
    if not (command := os.environ.get("GODOT") or shutil.which("godot")):
        pytest.skip("needs Godot 4: set GODOT to what .ci/install-godot prints, or put it on PATH")
    return command


@pytest.fixture
def new_project(engine, tmp_path):
    return lambda **options: Project(engine, tmp_path / "godot", **options)
