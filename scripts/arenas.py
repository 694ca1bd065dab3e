"""Compares walks with drops and jumps to those of a game's own bots, on six shooter levels.

    GAMESPACE_CORPUS=FOLDER python -m scripts.arenas [LEVEL...]

Prints the table in docs/performance.md, and then the nodes at which the longer walks end.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import gamespace
from tests.support.arenas import NAMES, against_bots, too_long, write_arena
from tests.support.body_sweep import bad_arcs

SWEPT = 200  # arcs on each level


def main(names: list[str]) -> None:
    print(
        "| Level | Pairs | On foot | With drops and jumps | Median ratio | Links | Arcs that hit |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- |")
    total, missed = 0, {}
    for name in names:
        with TemporaryDirectory() as folder:
            on_foot = against_bots(gamespace.load(write_arena(Path(folder), name, {})), name)
            space = gamespace.load(write_arena(Path(folder), name))
            pairs = against_bots(space, name)
        total, missed[name] = total + len(pairs), too_long(pairs)
        shares = [f"{1 - len(too_long(some)) / len(pairs):.1%}" for some in (on_foot, pairs)]
        median = np.median([ours / theirs for *_, theirs, ours in pairs if theirs])
        links, hit = len(space.case.profile.anybody.leaps.links), len(bad_arcs(space, SWEPT))
        cells = [
            name,
            f"{len(pairs):,}",
            *shares,
            f"{median:.2f}",
            f"{links:,}",
            f"{hit} of {SWEPT}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nIn all: {1 - sum(map(len, missed.values())) / total:.1%} of {total:,} pairs")
    for name, some in missed.items():
        print(name, dict(Counter(goal for _, goal, *_ in some).most_common()))


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
