"""Moving a node in the editor, against checking the map afresh."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Target
from gamespace.editor.bench import Bench
from gamespace.mapfile.edit import Draft
from gamespace.space import Gamespace

RIFT = Path(__file__).resolve().parents[2] / "maps" / "summoners_rift" / "gamespace.toml"

NODES = {"top_river": "a plain node", "drake": "a resource", "blue_fountain": "a base"}


def run(corpus: Path) -> Iterator[str | Target]:
    fresh = min(_fresh_check() for _ in range(2))
    yield f"gamespace check on the Rift, whole process: {fresh:.2f} s"
    for profile in ("walk", "flash"):
        for name, kind in NODES.items():
            seconds = _move(name, profile)
            yield f"  moving {kind} ({name}), verdicts for {profile}: {seconds:.2f} s"
            yield Target(f"share of a fresh check: {kind}, {profile}", seconds / fresh, most=0.1)


def _fresh_check() -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "gamespace", "check", str(RIFT)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def _move(name: str, profile: str) -> float:
    """From the changed draft to the verdicts of the profile that is on screen."""

    def verdicts(space: Gamespace) -> object:
        return space.check_all(movements=[profile])

    draft = Draft(RIFT)
    bench, times = Bench(RIFT, draft.tables()), []
    x, y = draft.tables()["nodes"][name]["at"]
    for step in range(4):
        draft.set(("nodes", name, "at"), [x + 20 * step, y + 10 * step])
        start = time.perf_counter()
        bench.put(step, draft.tables())
        bench.ask(step, {"variant": None, "movement": profile, "matchup": None}, verdicts)
        times.append(time.perf_counter() - start)
    return median(times[1:])
