"""What a command prints as a process: on a terminal or a pipe, on a first run, on any cores."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from gamespace import cores
from gamespace.cli import app
from tests.support.commands import duel, environment, python, run, strict_json
from tests.support.maps import ROOT, node
from tests.support.tictactoe import CELLS, straight_times, write_table

EVERY_HELP = """
import typer
from gamespace.cli import app

def ask(command, *words):
    app([*words, "--help"], prog_name="gamespace", standalone_mode=False)
    for name, inner in getattr(command, "commands", {}).items():
        ask(inner, *words, name)

ask(typer.main.get_command(app))
"""


def on_a_terminal(*arguments):
    """A command's standard output, and what it drew on the terminal that is its standard error."""
    screen, device = os.openpty()
    command = [sys.executable, "-m", "gamespace", *map(str, arguments)]
    settings = environment(TERM="xterm")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=device, env=settings) as process:
        os.close(device)
        drawn = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 4096):
                drawn += more
        os.close(screen)
        return process.stdout.read().decode(), drawn.decode()


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(maps):
    arguments = "check", duel(maps), "--only", "connected"
    results, drawn = on_a_terminal(*arguments)
    assert re.search("Reading|Building|Finding|Checking", drawn)  # whichever the screen caught
    piped = python("-m", "gamespace", *arguments)
    assert (piped.stdout, piped.stderr) == (results, "")
    assert "\x1b" not in results


def test_two_first_runs_at_once_both_answer_and_leave_nothing_to_compile(tmp_path):
    # Tic-tac-toe on a table has the kernel that is quickest to compile.
    table = write_table(tmp_path / "board.csv", straight_times([[at] for at in range(11)]))
    options = "--cells", ",".join(CELLS), "--starts", "x,o", "--sync-time", 0, "--speed-factor", 100
    command = "-m", "gamespace", "games", "tictactoe", table, *options

    def play(_=None):
        return python(*command, NUMBA_CACHE_DIR=str(tmp_path / "cache"))

    with ThreadPoolExecutor(2) as pool:
        runs = [*pool.map(play, range(2)), play()]
    for done in runs:
        assert done.returncode == 0, done.stderr
        assert "X wins at mark 3" in done.stdout  # before O has reached any cell
    assert max(done.stderr.count("Compiling") for done in runs) == 1
    assert runs[-1].stderr == ""


@pytest.mark.parametrize("command", ["check", "distances"])
def test_one_core_and_two_give_the_same_bytes(command, monkeypatch):
    words = command, ROOT / "maps" / "summoners_rift", "--format", "json"
    monkeypatch.setattr(cores._settings, "NUMBA_NUM_THREADS", 2)
    one, two = python("-m", "gamespace", *words, NUMBA_NUM_THREADS="1"), run(*words)
    assert (one.returncode, two.exit_code) == (0, 0)
    assert strict_json(one.stdout)
    assert one.stdout.splitlines(keepends=True) == two.stdout.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("arguments", "usages"),
    [
        (("-m", "gamespace", "--help"), ["[OPTIONS]"]),
        (("-c", EVERY_HELP), ["[OPTIONS]", "report ", "games relay ", "godot "]),
    ],
    ids=["as typed", "of every command"],
)
def test_help_imports_nothing_heavy(arguments, usages):
    result = python("-X", "importtime", *arguments)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert all(f"Usage: gamespace {usage}" in result.stdout for usage in usages)
    assert "typer" in imported
    assert not imported & {"numba", "matplotlib", "numpy"}


def test_a_console_that_lacks_a_names_letters_still_gets_the_answer(maps):
    folder = maps.write((9, 9), nodes={"龍": node(1, 1), "b": node(4, 5)})
    result = CliRunner(charset="cp1252").invoke(app, ["distances", str(folder)])
    assert result.exit_code == 0
    assert result.stdout.splitlines()[1].split() == ["\\u9f8d", "0", "5"]


def test_an_unknown_command_exits_2():
    assert run("chekc").exit_code == 2
