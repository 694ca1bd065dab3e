"""The rule that nothing prints or draws while it works out an answer can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import environment
from tests.support.maps import ROOT

CULPRITS = [
    "checks.timings",
    "checks.measures.terms",
    "repair.search",
    "model.case",
    "changes.comparison",
    "games.poker.rules",
    "games.relay.race",
]


def test_a_module_that_imports_rich_breaks_it(tmp_path):
    pytest.importorskip("importlinter")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    package = tmp_path / "gamespace"
    shutil.copytree(ROOT / "gamespace", package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in CULPRITS:
        with package.joinpath(*name.split(".")).with_suffix(".py").open("a") as file:
            file.write("import rich\n")
    result = subprocess.run(
        [shutil.which("lint-imports", path=Path(sys.executable).parent), "--no-cache"],
        cwd=tmp_path,
        env=environment(PYTHONPATH=str(tmp_path), COLUMNS="200"),
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 1
    assert [name for name in CULPRITS if f"gamespace.{name} -> rich" not in result.stdout] == []
