"""Ctrl-C, and output that has nowhere to go."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from gamespace.report import files
from tests.support.commands import duel, environment, python, refusal, run

# Each of these would never end, and none lets a plain KeyboardInterrupt out.
PLUGIN = """
import numba, gamespace

@numba.njit(nogil=True)
def spin(turns):
    value = 1.0
    for _ in range(turns):
        value = value * 1.000001 % 7
    return value

def in_a_kernel():
    spin(1)
    print("started", flush=True)
    spin(10**15)

def swallowing():
    while True:
        try:
            print("started", flush=True)
            while True:
                pass
        except KeyboardInterrupt:
            pass

def disguising():
    try:
        print("started", flush=True)
        while True:
            pass
    except KeyboardInterrupt:
        raise SystemError("returned a result with an exception set")

@gamespace.check
def own(space):
    globals()[space.name]()
"""
# A shell's background job starts with Ctrl-C ignored.
START = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); import gamespace.__main__"


def interrupted(*arguments, after, **changes):
    """Presses Ctrl-C once the command has printed a line, and returns all else that it said."""
    command = [sys.executable, "-c", START, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment(**changes), **pipes) as process:
        try:
            assert any(line.startswith(after) for line in process.stdout)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[0]
        finally:
            process.kill()
    assert process.returncode == 130
    return said


@pytest.mark.parametrize(
    ("stuck", "command"),
    [
        ("in_a_kernel", "report {map} --show own -o {out}/a.png"),
        ("swallowing", "suggest {map} --only own --write"),
        ("disguising", "check {map} --only own"),
        ("swallowing", "check {map} {map} --only own"),
    ],
)
def test_ctrl_c_ends_a_command_quietly_wherever_it_is(maps, tmp_path, stuck, command):
    (tmp_path / "ours.py").write_text(PLUGIN)
    folder = duel(maps, name=stuck)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    words = [word.format(map=folder, out=folder) for word in command.split()]
    said = interrupted(*words, "--plugin", tmp_path / "ours.py", after="started")
    assert said.replace("started", "").strip() == ""
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_ctrl_c_ends_compiling(maps, tmp_path):
    command = "export", duel(maps), "-o", tmp_path / "a.graphml"
    assert interrupted(*command, after="Compiling", NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ""
    assert not (tmp_path / "a.graphml").exists()


def ending(*arguments, unbuffered=False, **options):
    """A command's exit status, and the lines of its standard error."""
    command = [sys.executable, "-B", "-m", "gamespace", *map(str, arguments)]
    settings = environment(PYTHONUNBUFFERED="1" if unbuffered else "")
    done = subprocess.run(command, env=settings, stderr=subprocess.PIPE, text=True, **options)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    return done.returncode, lines


@pytest.mark.parametrize(
    ("command", "unbuffered"),
    [("distances {}", True), ("check {} --only connected --format json", False)],
)
def test_a_closed_pipe_ends_quietly_and_is_no_failed_check(maps, command, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        found = ending(*command.format(duel(maps)).split(), stdout=pipe, unbuffered=unbuffered)
    assert found == (2, [])


@pytest.mark.parametrize("command", ["check {} --only connected", "--help"])
def test_a_full_disk_gives_one_line(maps, command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        found = ending(*command.format(duel(maps)).split(), stdout=full)
    assert found == (2, ["gamespace: output: No space left on device"])


def allow_100_bytes():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def test_data_that_only_partly_fits_is_an_error_even_if_output_is_unbuffered(tmp_path):
    with (tmp_path / "schema.json").open("w") as file:
        found = ending("schema", stdout=file, preexec_fn=allow_100_bytes, unbuffered=True)
    assert found == (2, ["gamespace: output: File too large"])


def test_a_file_that_does_not_fit_leaves_the_old_one(maps, tmp_path):
    folder, path = duel(maps), tmp_path / "out/a.obj"
    files.write(path, files.MARK.encode())
    run("export", folder, "-o", tmp_path / "a.obj")  # caches the kernels, which are files too
    found = ending("export", folder, "-o", path, preexec_fn=allow_100_bytes)
    assert found == (2, [f"{path}: cannot be written: File too large"])
    assert [one.read_text() for one in path.parent.iterdir()] == [files.MARK]


@contextmanager
def without_privileges():
    """Root may write anywhere."""
    own = os.geteuid()
    os.seteuid(own or 65534)
    try:
        yield
    finally:
        os.seteuid(own)


def test_an_unwritable_folder_is_refused_before_the_map_is_even_read(tmp_path):
    (tmp_path / "shut").mkdir(0o555)
    path = tmp_path / "shut/new/a.png"
    with without_privileges():
        said = refusal("report", "no such map", "-o", path)
    assert said == f"{path}: cannot be written: Permission denied\n"


def test_the_notice_about_compiling_shows_once_in_a_run():
    script = (
        "import numba\nfrom gamespace.console.screen import working\n"
        "for _ in range(2):\n    with working(), working():\n        numba.njit(lambda: 1)()"
    )
    assert python("-c", script).stderr.count("Compiling") == 1
