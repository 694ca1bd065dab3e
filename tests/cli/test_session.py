import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.commands import duel, environment, python, run
from tests.support.maps import node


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


def test_only_the_first_run_says_that_it_is_compiling(maps, tmp_path):
    command = "-m", "gamespace", "distances", duel(maps)
    first, second = (python(*command, NUMBA_CACHE_DIR=str(tmp_path / "cache")) for _ in range(2))
    assert first.stderr.count("Compiling") == 1
    assert (second.returncode, second.stderr, second.stdout) == (0, "", first.stdout)


@pytest.mark.parametrize("command", [(), ("report",)])
def test_help_imports_nothing_heavy(command):
    result = python("-X", "importtime", "-m", "gamespace", *command, "--help")
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.stdout.startswith("Usage: gamespace")
    assert "typer" in imported
    assert not imported & {"numba", "matplotlib", "numpy"}


def test_a_console_that_lacks_a_names_letters_still_gets_the_answer(maps):
    folder = maps.write((9, 9), nodes={"龍": node(1, 1), "b": node(4, 5)})
    result = python("-m", "gamespace", "distances", folder, PYTHONIOENCODING="cp1252")
    assert result.returncode == 0
    assert result.stdout.splitlines()[1].split() == ["\\u9f8d", "0", "5"]


def test_an_unknown_command_exits_2():
    assert run("chekc").exit_code == 2
