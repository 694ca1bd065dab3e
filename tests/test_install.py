"""Installed outside the checkout, the product checks a map."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import TWIN_RIVERS, python
from tests.support.maps import ROOT


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "gamespace", folder / "gamespace", ignore=unwanted)
    return folder


def pip(command, *arguments):
    result = python("-m", "pip", command, "--no-deps", "--disable-pip-version-check", *arguments)
    assert result.returncode == 0, result.stderr


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def as_wheel(project, folder):
    pip("wheel", "--wheel-dir", folder, project)
    return next(folder.glob("gamespace-*.whl"))


def as_git_url(project, folder):
    shutil.copytree(project, folder)
    settings = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        subprocess.run([*git, *command], cwd=folder, env=settings, check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("packed", [as_wheel, as_git_url])
def test_an_installed_copy_checks_a_map(project, tmp_path, packed):
    site = tmp_path / "site"
    pip("install", "--target", site, packed(project, tmp_path / "packed"))
    shutil.copytree(TWIN_RIVERS, tmp_path / "my map")
    elsewhere = {"cwd": tmp_path, "PYTHONPATH": str(site)}

    found = python("-c", "import gamespace; print(gamespace.__file__)", **elsewhere)
    assert Path(found.stdout.strip()).parent == site / "gamespace"
    assert (site / "gamespace" / "py.typed").exists()
    addon = site / "gamespace" / "godot_addon"
    assert files_in(addon) == files_in(ROOT / "gamespace" / "godot_addon")
    command = site / "bin" / "gamespace", "check", "my map", "--only", "resource_access"
    result = python(*command, **elsewhere)
    assert result.returncode == 0, result.stderr
    assert "PASS resource_access" in result.stdout
    assert list(site.rglob("*.nbi")) or os.environ.get("NUMBA_CACHE_DIR")  # its own kernels ran
