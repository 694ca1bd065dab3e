"""The action, the workflow and the hooks that users' repositories run."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest

from gamespace.changes.discovery import maps_under
from tests.support.commands import duel, environment, refusal, run
from tests.support.history import commit, edit, git, put
from tests.support.maps import ROOT
from tests.support.scenes import Scene, patch

HOOKS = ROOT / ".pre-commit-hooks.yaml"
LOCAL = "-c", "protocol.file.allow=always"
LFS = (
    *("-c", "filter.lfs.smudge=git-lfs smudge -- %f"),
    *("-c", "filter.lfs.clean=git-lfs clean -- %f"),
)


@pytest.mark.parametrize(
    ("kind", "path"), [("workflows", "docs/examples/gamespace.yml"), ("actions", "action.yml")]
)
def test_it_fits_githubs_schema(kind, path):
    pytest.importorskip("check_jsonschema")
    check = "check_jsonschema", "--builtin-schema", f"vendor.github-{kind}", ROOT / path
    done = subprocess.run([sys.executable, "-m", *check], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def action(tmp_path_factory, monkeypatch):
    """Runs the action's script in a clone like actions/checkout's. Returns gamespace's result.

    The script's last command is only recorded, and then run in this process, which is quicker.
    """
    folder = tmp_path_factory.mktemp("runner")
    clone, record = folder / "clone", folder / "arguments"

    def act(origin, *options, **inputs):
        cloning = "clone", "--depth=1", "--recurse-submodules", "--shallow-submodules"
        git(folder, *LOCAL, *options, *cloning, origin.as_uri(), clone)
        script = f'gamespace() {{ printf "%s\\0" "$@" > {shlex.quote(str(record))}; }}; . "$0"'
        settings = environment(GITHUB_STEP_SUMMARY=str(folder / "summary"), **inputs)
        settings |= {"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_GLOBAL": os.devnull}
        command = ["bash", "-c", script, ROOT / "action" / "compare.sh"]
        done = subprocess.run(command, cwd=clone, env=settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        monkeypatch.chdir(clone)
        result = run(*record.read_text().split("\0")[:-1])
        result.summary = (folder / "summary").read_text("utf-8")
        return result

    return act


def test_a_bad_commit_is_annotated_and_summarised(maps, tmp_path, action):
    folder, _ = duel(maps), duel(maps, 60)
    commit(tmp_path)
    edit(folder, "[50, 30]", "[60, 30]")
    commit(tmp_path)
    result = action(tmp_path)
    assert result.exit_code == 1
    assert result.stdout.count("::error") == 1
    assert "::error file=map0/gamespace.toml,line=1," in result.stdout
    assert "map0 got worse" in result.summary
    assert "map1 is unchanged" in result.summary


@pytest.mark.parametrize(("given", "status"), [(None, 0), ("PUSHED_FROM", 1), ("SINCE", 1)])
def test_a_push_is_compared_with_where_it_began(maps, tmp_path, action, given, status):
    folder = duel(maps)
    commit(tmp_path)
    inputs = {given: git(tmp_path, "rev-parse", "HEAD")} if given else {"PUSHED_FROM": "f" * 40}
    edit(folder, "[50, 30]", "[60, 30]")
    commit(tmp_path)
    commit(tmp_path)
    result = action(tmp_path, MAPS=" map0\n\n", OPTIONS="--only resource_access", **inputs)
    assert result.exit_code == status


@pytest.mark.parametrize(("gold", "status"), [(50, 0), (60, 1)])
def test_a_first_commit_is_judged_as_new(maps, tmp_path, action, gold, status):
    duel(maps, gold)
    commit(tmp_path)
    assert action(tmp_path, PUSHED_FROM="0" * 40).exit_code == status


def save_scenes(folder, gold):
    """A level whose markers are all in another scene, which has no floor."""
    put(folder, {"project.godot": "config_version=5\n"})
    markers = Scene(folder / "markers.tscn", 2).marker("gold", (gold, 30), value=6)
    markers.base("blue", (10, 30)).base("red", (90, 30)).save()
    level = Scene(folder / "level.tscn", 2).region("Floor", patch(0, 0, 100, 60))
    level.node("Markers", instance="res://markers.tscn").save()
    Scene(folder / "pickup.tscn", 2).marker("gem", (0, 0), value=1).save()
    Scene(folder / "fort.tscn", 2).base("blue", (0, 0)).save()
    Scene(folder / "menu.tscn", 2).save()


def test_a_repository_of_scenes_needs_no_map_file(tmp_path, action):
    for gold in (50, 60):
        save_scenes(tmp_path, gold)
        commit(tmp_path)
    result = action(tmp_path)
    assert result.exit_code == 1
    assert "::error file=level.tscn" in result.stdout
    assert "Map 1 of 1" in result.stdout


def test_a_scene_that_a_map_file_names_is_not_a_second_map(tmp_path):
    save_scenes(tmp_path, 50)
    put(tmp_path, {"a/gamespace.toml": 'source.godot = "../level.tscn"'})
    commit(tmp_path)
    assert maps_under(tmp_path) == [tmp_path / "a" / "gamespace.toml"]


def test_a_repository_without_maps_is_no_pass(tmp_path, monkeypatch):
    commit(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "has no gamespace.toml or marked scene" in refusal("diff", "--since", "HEAD")


def test_a_commit_that_pins_an_unfair_level_fails(maps, tmp_path, action):
    commit(level := duel(maps))
    (game := tmp_path / "game").mkdir()
    git(game, "init")
    git(game, *LOCAL, "submodule", "add", level.as_uri(), "the levels")
    commit(game)
    edit(level, "[50, 30]", "[60, 30]")
    commit(level)
    commit(level)
    git(game / "the levels", *LOCAL, "pull")
    commit(game)
    result = action(game)
    assert result.exit_code == 1
    assert "::error file=the levels/gamespace.toml" in result.stdout
    assert "did not exist" not in result.summary


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")
def test_the_bases_image_is_fetched_from_git_lfs(maps, action):
    folder, other = duel(maps), maps.write(np.ones((60, 100), bool))
    git(folder, "init")
    git(folder, "lfs", "install", "--local")
    git(folder, "lfs", "track", "*.png")
    commit(folder)
    shutil.copy(other / "floor.png", folder)
    commit(folder)
    assert git(folder, "show", "HEAD^:floor.png").startswith("version https://git-lfs")
    result = action(folder, *LFS)
    assert result.exit_code == 0
    assert "| floor gained | 500 |" in result.summary  # each side of the corridor is 20 by 25


def test_the_diff_hook_lets_an_old_fault_pass_and_the_check_hook_does_not(maps, monkeypatch):
    monkeypatch.chdir(folder := duel(maps, 60))
    commit(folder)
    diff, check = (one.split() for one in re.findall("entry: gamespace (.*)", HOOKS.read_text()))
    assert [run(*diff).exit_code, run(*check, ".").exit_code] == [0, 1]
    # pre-commit skips a hook that does not always run if a commit only deletes files.
    assert HOOKS.read_text().count("always_run: true") == 2
    git(folder, "rm", "floor.png")
    assert "floor.png" in refusal(*diff)
