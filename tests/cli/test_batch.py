import threading
import weakref

import pytest
from typer.testing import CliRunner

from gamespace import cores, progress
from gamespace.cli import app
from gamespace.cli.batch import each_map
from gamespace.model.map import Map
from tests.support.commands import BASES, TWO_ROOMS, duel, python, run, strict_json
from tests.support.history import commit, edit
from tests.support.maps import node

PLUGIN = """
import sys, threading, gamespace

@gamespace.check
def own(space):
    if space.name == "stuck":
        print("started", flush=True)
        threading.Event().wait()
    return gamespace.Result.counting(space.name == "bad", 1, "ours")
"""


def test_maps_run_at_once_and_come_back_in_order(monkeypatch):
    monkeypatch.setattr(cores._settings, "NUMBA_NUM_THREADS", 2)
    second_is_done, heard = threading.Event(), []

    def work(path):
        progress.announce("Reading")
        if path == "first":
            assert second_is_done.wait(60)
        second_is_done.set()
        return path.upper()

    with progress.listening(heard.append):
        assert each_map(["first", "second"], work) == ["FIRST", "SECOND"]
    assert "0 of 2 maps done. second: Reading" in heard


def test_a_bug_on_one_map_hides_no_other(monkeypatch):
    monkeypatch.delenv("GAMESPACE_DEBUG", raising=False)
    broken, whole = each_map(["x", "7"], int)
    assert str(broken).startswith("x: gamespace has a bug: ValueError")
    assert whole == 7


def test_a_studios_check_runs_on_every_map(maps, tmp_path):
    (tmp_path / "ours.py").write_text(PLUGIN)
    given = [duel(maps, name=name) for name in ("good", "bad", "fine")]
    options = "--plugin", tmp_path / "ours.py", "--only", "own", "--format", "json"
    found = strict_json(python("-m", "gamespace", "check", *given, *options).stdout)["maps"]
    assert [(one["name"], one["passed"]) for one in found] == [
        ("good", True),
        ("bad", False),
        ("fine", True),
    ]


@pytest.mark.parametrize("command", [("check",), ("diff", "--since", "HEAD")])
def test_a_maps_work_is_freed_before_the_next_begins(maps, tmp_path, monkeypatch, command):
    monkeypatch.setattr(cores._settings, "NUMBA_NUM_THREADS", 1)
    given = [duel(maps, 55) for _ in range(2)]
    commit(tmp_path)
    for folder in given:
        edit(folder, "[55, 30]", "[60, 30]")
    opened, alive, open_map = [], [], Map.open

    def watched(document, *rest):
        if document.path.parent == given[1]:
            alive.extend(one() for one in opened if one())
        opened.append(weakref.ref(found := open_map(document, *rest)))
        return found

    monkeypatch.setattr(Map, "open", watched)
    assert run(*command, *given, "--format", "json").exit_code == 1
    assert opened
    assert alive == []


def test_of_several_maps_only_the_changed_ones_are_checked(maps, tmp_path):
    given = [duel(maps, 60) for _ in range(3)]
    commit(tmp_path)
    edit(given[1], "[60, 30]", "[65, 30]")
    (given[2] / "floor.png").unlink()
    command = "diff", "--since", "HEAD", *given, "--only", "resource_access", "--format", "json"
    found = strict_json(run(*command).stdout)["maps"]
    assert [(one["unchanged"], one["passed"], len(one["checks"])) for one in found] == [
        (True, True, 0),
        (False, False, 1),
        (False, False, 0),
    ]
    assert strict_json(run(*command, "--verbose").stdout)["maps"][0]["checks"]


def test_data_is_utf_8_whatever_the_terminal_is(maps):
    folder = maps.write(TWO_ROOMS, nodes=BASES | {"龍": node(50, 30)})
    result = CliRunner(charset="cp1252").invoke(app, ["distances", str(folder), "--format", "csv"])
    assert result.stdout_bytes.decode().startswith("from,west,east,龍")
