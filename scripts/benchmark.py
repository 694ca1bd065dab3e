"""Measure speed, as ratios to a peer in the same run.

    GAMESPACE_CORPUS=... python scripts/benchmark.py [SECTION...]

Exits 1 if a target is missed.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks import (
    bake,
    checks,
    editing,
    growth,
    jumps,
    match,
    matrix,
    playtest,
    poker,
    repairs,
    resources,
    scale,
    start,
    studio,
    terrain,
    tictactoe,
)
from benchmarks.measure import Section

SECTIONS: dict[str, Section] = {
    "matrix": matrix.run,
    "start": start.run,
    "checks": checks.run,
    "editing": editing.moves,
    "wall": editing.wall,
    "repair_time": repairs.time_taken,
    "repair_faults": repairs.planted_faults,
    "jumps": jumps.run,
    "growth": growth.run,
    "resources": resources.run,
    "resource_errors": resources.errors,
    "scale": scale.run,
    "terrain": terrain.run,
    "one_changed": studio.one_changed,
    "all_changed": studio.all_changed,
    "bake": bake.run,
    "playtest": playtest.run,
    "poker": poker.run,
    "tictactoe": tictactoe.run,
    "match": match.run,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no section is called {min(unknown)}; there are {', '.join(SECTIONS)}")
    if not Path(corpus := os.environ.get("GAMESPACE_CORPUS", ""), "grids").is_dir():
        parser.error("set GAMESPACE_CORPUS to the folder of real maps")

    missed = 0
    for name in names:
        print(f"== {name}", flush=True)
        for line in SECTIONS[name](Path(corpus).resolve()):
            print(line, flush=True)
            missed += not (isinstance(line, str) or line.is_met)
        print()
    print(f"Targets missed: {missed}" if missed else "All targets are met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
