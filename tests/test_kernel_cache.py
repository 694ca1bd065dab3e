"""Where compiled kernels are kept, tried on a copy of the package that has one tiny kernel more."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.commands import environment
from tests.support.maps import ROOT

# Given a number, it prints its double. Before compiling, it says so and waits for its input to end.
DOUBLE = """
import ast, sys
from gamespace.jit import kernel, on_first_compile
from gamespace.navmesh.mesh import norm

@kernel
def double(number):
    return 2 * number if norm(3 + 4j) == 5 else 0

with on_first_compile(lambda: (print("compiling", flush=True), sys.stdin.read())):
    print(double(ast.literal_eval(sys.argv[1])))
"""

# Root may write anywhere, unless it gives up the right to.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@pytest.fixture
def site(tmp_path):
    """Holds the package, and beside it is an empty home."""
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "gamespace", tmp_path / "site" / "gamespace", ignore=unwanted)
    (tmp_path / "site" / "gamespace" / "double.py").write_text(DOUBLE)
    (tmp_path / "home").mkdir()
    return tmp_path / "site"


def started(site, number=4, **changes):
    settings = environment(PYTHONPATH=str(site), HOME=str(site.parent / "home"))
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        settings.pop(name, None)
    command = [sys.executable, "-m", "gamespace.double", str(number)]
    return subprocess.Popen(
        AS_A_USER * (os.geteuid() == 0) + command,
        cwd=site,
        env=settings | changes,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def said(process):
    return process.communicate(timeout=600)[0].splitlines()


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555)


def kernels_in(folder):
    return list(folder.rglob("*.nbc"))


def test_a_read_only_install_keeps_its_kernels_with_the_users_caches(site):
    make_read_only(site)
    assert said(started(site)) == ["compiling", "8"]
    assert said(started(site)) == ["8"]
    assert not kernels_in(site)
    assert ["gamespace" in path.parts for path in kernels_in(site.parent / "home")] == [True]


def test_with_nowhere_to_keep_kernels_there_is_still_an_answer(site):
    make_read_only(site.parent)
    assert said(started(site)) == ["compiling", "8"]
    assert not kernels_in(site.parent)


@pytest.mark.parametrize("doubles", [{4: "8", 5: "10"}, {4: "8", 1.25: "2.5"}], ids=str)
def test_two_processes_may_compile_at_once_for_the_same_type_or_two(site, doubles):
    both = [started(site, number) for number in doubles]
    assert [process.stdout.readline() for process in both] == ["compiling\n"] * 2
    for process in both:
        process.stdin.close()
    for process, double in zip(both, doubles.values(), strict=True):
        with process:
            assert process.stdout.read() == f"{double}\n"
    for number, double in doubles.items():
        assert said(started(site, number)) == [double]
    assert kernels_in(site)


def test_cached_kernels_outlive_the_new_file_times_of_a_reinstall(site):
    settings = {"NUMBA_CACHE_DIR": str(site.parent / "cache"), "NUMBA_CPU_NAME": "generic"}
    assert said(started(site, **settings)) == ["compiling", "8"]
    for path in site.rglob("*.py"):
        os.utime(path, (1e9, 1e9))
    assert said(started(site, **settings)) == ["8"]
    assert kernels_in(site.parent / "cache")


def test_a_change_in_a_helper_in_another_file_is_noticed(site):
    assert said(started(site)) == ["compiling", "8"]
    helpers = site / "gamespace" / "navmesh" / "mesh" / "geometry.py"
    helpers.write_text(helpers.read_text().replace("math.sqrt(", "1 + math.sqrt("))
    assert said(started(site)) == ["compiling", "0"]


def test_a_kernel_whose_files_were_cut_short_is_compiled_again_once(site):
    said(started(site))
    for pattern, size in (("*.nbc", 100), ("*.nbi", 0)):
        os.truncate(next(site.rglob(pattern)), size)
        assert said(started(site)) == ["compiling", "8"]
    assert said(started(site)) == ["8"]
