"""A repository of 60 small maps, as a studio's CI meets it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Target

MAP = Path(__file__).resolve().parents[2] / "maps" / "twin_rivers"
COUNT = 60
DIFF = "diff", "--since", "HEAD", "--format", "github", "--summary", os.devnull


def one_changed(corpus: Path) -> Iterator[str | Target]:
    """`diff --since` as the action runs it, against the same with only the changed map."""
    with TemporaryDirectory() as folder:
        first, *_ = _repository(Path(folder))
        _move_a_mine(first)
        runs = [[_run(folder, *DIFF, *given)[0] for given in ([first.name], [])] for _ in range(3)]
    alone, among = map(min, zip(*runs, strict=True))
    yield f"processor time of one map: {alone:.1f} s; of {COUNT} with one changed: {among:.1f} s"
    yield Target(f"{COUNT} maps with one changed, time over one map's", among / alone, most=2)


def all_changed(corpus: Path) -> Iterator[str | Target]:
    with TemporaryDirectory() as folder:
        maps = _repository(Path(folder))
        for one in maps:
            _move_a_mine(one)
        for command in (("check",), DIFF):
            seconds, peak = _run(folder, *command, *(one.name for one in maps))
            yield f"{command[0]} of {COUNT} maps: {seconds:.0f} s of processor time"
            yield Target(f"{command[0]} of {COUNT} maps, peak GiB", peak, most=1)


def _repository(folder: Path) -> list[Path]:
    maps = [shutil.copytree(MAP, folder / f"map{at}") for at in range(COUNT)]
    who = "-c", "user.name=benchmark", "-c", "user.email="
    for command in (["init"], ["add", "--all"], ["commit", "-m", "Add the maps"]):
        subprocess.run(["git", *who, *command], cwd=folder, check=True, capture_output=True)
    return maps


def _move_a_mine(folder: Path) -> None:
    shutil.copy(folder / "unfair.toml", folder / "gamespace.toml")


def _run(folder: str, *arguments: str) -> tuple[float, float]:
    """The processor seconds and peak GiB of a command that must find a fault, with git's."""
    command = [sys.executable, "-m", "gamespace", *arguments]
    settings = os.environ | {"PYTHONPATH": str(MAP.parents[1])}
    with subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 1:
        raise RuntimeError(f"gamespace {arguments[0]} should have exited with 1")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**30
