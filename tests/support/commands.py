"""Runs the command line, and builds the small maps that tests of it share."""

import json
import os
import subprocess
import sys

from typer.testing import CliRunner

from gamespace.cli import app
from tests.support.maps import ROOT, base, node, rooms

TWIN_RIVERS = ROOT / "maps" / "twin_rivers"
ODD_NAMES = ["</script>", "a|b", "[red]", "[/]", "$x$", r"$\frac$", "=1+1", 'a,"b"', "_x&y"]

BASES = {"west": base("blue", 10, 30), "east": base("red", 90, 30)}
# Two rooms, joined by a corridor from y = 25 to 35.
TWO_ROOMS = rooms((100, 60), (0, 0, 40, 60), (60, 0, 100, 60), (0, 25, 100, 35))


def duel(maps, gold=50, **tables):
    """Bases at x = 10 and 90 and a resource at x = `gold`, all in one line, with no margin."""
    nodes = BASES | {"gold": node(gold, 30, value=6)}
    return maps.write(TWO_ROOMS, nodes=nodes, **{"margin": 0} | tables)


def run(*arguments):
    result = CliRunner().invoke(app, [str(word) for word in arguments], catch_exceptions=False)
    assert "has a bug" not in result.stderr
    return result


def refusal(*arguments):
    """What a command says when it turns down its input."""
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Traceback" not in result.stderr
    return result.stderr


def strict_json(text):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


def environment(**changes):
    """This checkout on the path, and none of the settings of the run that we are part of."""
    own = ("GAMESPACE_", "PYTEST_", "FORCE_COLOR", "TTY_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return kept | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | changes


def python(*arguments, cwd=None, **changes):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=environment(**changes),
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
