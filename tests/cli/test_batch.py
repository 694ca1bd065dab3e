import threading

from gamespace import cores, progress
from gamespace.cli.batch import each_map
from tests.support.commands import duel, python, strict_json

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
