"""Runs a command in the project's own environment, and sets that up first if need be.

    python scripts/run.py gamespace check maps/summoners_rift
    python scripts/run.py pytest

It needs nothing but Python, and installs into .venv in the checkout.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Installs the project, unless it was installed from this very pyproject.toml."""
    stamp = ENVIRONMENT / f"installed{extras}.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing gamespace{extras} into {ENVIRONMENT}", file=sys.stderr, flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "--disable-pip-version-check", "install", "-q"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit(2)
    stamp.write_bytes(wanted)


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    install("" if command[0] == "gamespace" else "[dev]")
    search_path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(command[0], path=search_path)
    if program is None:
        sys.exit(f"{command[0]}: no such command")
    try:
        return subprocess.call([program, *command[1:]], env=os.environ | {"PATH": search_path})
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may start this script)
        sys.exit("gamespace needs Python 3.11 or later")
    sys.exit(main(sys.argv[1:]))
