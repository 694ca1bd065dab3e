"""Measures how far the default verdicts can be believed, on the played maps of corpus/ladder.

    GAMESPACE_CORPUS=... python -m scripts.ladder [PART_OF_A_NAME ...]

It counts the fair maps that fail, as they are and with their nodes shaken, and then plants faults
in the maps that pass and counts those that are caught. It exits 1 if a target is missed.
"""

import csv
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import gamespace
from gamespace.checks.framework import verdicts
from gamespace.checks.framework.causes import causes_of
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from scripts import faults

SEED = int(os.environ.get("GAMESPACE_SEED", "0"))  # another number draws other faults
SHAKES = 3  # for each exactly symmetric map
DELETIONS = 4  # for each map, since the outcome turns on which resource is drawn

# The greatest share of runs that may fail, or for planted faults the least that must.
FALSE_ALARMS = {
    "symmetric and nearly symmetric maps": 0,
    "accepted maps": 3 / 9,
    "symmetric maps, shaken": 1 / 30,
}
CAUGHT = 0.9
# This has no target: round a base's only ramp it often changes no walk by as much as the margin.
WITH_ITS_MINE = "base moved in any direction, with the mine that it stands on"


def labels(corpus: Path) -> dict[str, str]:
    with (corpus / "ladder" / "maps.csv").open(encoding="utf-8") as file:
        return {row["map"]: row["label"] for row in csv.DictReader(file)}


def edited(case: Case, edits: list[Edit]) -> Case:
    return Case.of(Map.open(case.map.document.edited(edits), case.map))


def failures(case: Case) -> list[str]:
    """Each cause, with the checks that it fails."""
    causes = causes_of(verdicts.check_all(case))
    return [f"{cause.message} [{', '.join(cause.checks)}]" for cause in causes]


def runs(corpus: Path, name: str, label: str) -> Iterator[tuple[str, list[str]]]:
    """Each trial on one map: the row of the table that it counts in, and what fails."""
    case = gamespace.load(corpus / "ladder" / name).case
    random = np.random.default_rng(zlib.crc32(name.encode()) + SEED)
    found = failures(case)
    if label != "unknown":
        yield "accepted maps" if label == "accepted" else next(iter(FALSE_ALARMS)), found
    for _ in range(SHAKES * (label == "symmetric")):
        yield "symmetric maps, shaken", failures(edited(case, faults.shaken(case, random)))
    plants: dict[str, Callable[[Case, str, np.random.Generator], list[Edit]]] = {
        "nearest resource moved": faults.nearest_resource_moved,
        "own resource deleted": faults.own_resource_deleted,
        WITH_ITS_MINE: faults.base_moved,
        "base moved towards or away from its rivals": faults.base_moved_along,
        "exits halved": faults.exits_halved,
        "exits doubled": faults.exits_doubled,
        "base moved in any direction": faults.base_moved_alone,
    }
    for kind, plant in plants.items() if not found else ():
        for _ in range(DELETIONS if plant is faults.own_resource_deleted else 1):
            if edits := plant(case, str(random.choice(case.teams)), random):
                yield kind, failures(edited(case, edits))


def main(parts: list[str]) -> int:
    corpus, failed = Path(os.environ["GAMESPACE_CORPUS"]), dict[str, list[bool]]()
    for name, label in labels(corpus).items():
        if not parts or any(part in name for part in parts):
            for kind, found in runs(corpus, name, label):
                failed.setdefault(kind, []).append(bool(found))
                print(f"{name}, {kind}: {'; '.join(found) or 'passes'}", flush=True)
    print("\n| Trial | Fail | Target |\n| --- | --- | --- |")
    targets = {kind: _target(kind, float(np.mean(outcomes))) for kind, outcomes in failed.items()}
    for kind, outcomes in failed.items():
        print(f"| {kind} | {sum(outcomes)} of {len(outcomes)} | {targets[kind]} |")
    return int("missed" in targets.values())


def _target(kind: str, share: float) -> str:
    """Whether a kind of trial meets its target, given the share of its runs that fail."""
    if kind == WITH_ITS_MINE:
        return "none"
    is_met = share <= FALSE_ALARMS[kind] if kind in FALSE_ALARMS else share >= CAUGHT
    return "met" if is_met else "missed"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
