"""Measure `gamespace playtest` on real matches of Dust2 and Summoner's Rift.

    GAMESPACE_CORPUS=... python -m scripts.playtest_accuracy

Exits 1 if a target is missed.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gamespace.playtest.analysis import Playtest
from gamespace.playtest.shortcuts import ShortCut
from scripts.study_rift import against_matches
from tests.support import dust2

Line = tuple[str, bool | None]  # a figure, and whether it meets its target if it has one

CLIMB = [620, 67, -2378], [564, 127, -2378]  # new in CS2, so the navmesh lacks it
CLOSE = 150  # units, between the ends of two ways that are the same


def is_at(cut: ShortCut, start: list[float], end: list[float]) -> bool:
    return bool(
        np.linalg.norm(np.subtract([cut.start, cut.end], [start, end]), axis=1).max() < CLOSE
    )


def timing(name: str, found: Playtest) -> Iterator[Line]:
    assert found.speed
    yield f"{name}: {found.on_floor:.1%} of {found.positions:,} positions on the floor", None
    yield f"{name}: speed {found.speed.reached:.1f}", abs(found.speed.reached / 250 - 1) <= 0.02
    flat_out = [one for one in found.arrivals if one.is_flat_out]
    for which, own in (("arrivals", found.arrivals), ("flat-out arrivals", flat_out)):
        error = float(np.median([abs(one.observed - one.predicted) for one in own]))
        yield f"{name}: median error of {len(own)} {which} {error:.2f} s", error <= 0.5
    early = [f"{one.early_runs} to {one.node}" for one in found.arrivals if one.early_runs]
    yield f"{name}: early runs: {', '.join(early) or 'none'}", None


def presence(name: str, found: Playtest) -> Line:
    assert found.presence
    model, centre = found.presence.correlation, found.presence.centre_correlation
    return f"{name}: presence {model:.3f}, centre {centre:.3f}", model >= 0.55 and model > centre


def described(cuts: list[ShortCut]) -> str:
    return ", ".join(f"{cut.saves:.1f} s in {cut.rounds}" for cut in cuts[:8]) or "none"


def measure(corpus: Path, folder: Path) -> Iterator[Line]:
    matches = corpus / "matches"
    cs2, csgo = matches / "dust2_cs2_openings.csv", matches / "dust2_csgo_openings.csv"
    links, space = dust2.links(corpus), dust2.for_playtest(corpus, folder)

    yield from timing("CS2", found := space.playtest(cs2))
    yield f"CS2: {len(found.shortcuts)} short cuts: {described(found.shortcuts)}", None
    climbs = [cut for cut in found.shortcuts[:3] if is_at(cut, *CLIMB)]
    yield f"CS2: the climb, among the first three: {described(climbs)}", bool(climbs)
    added = [{"from": cut.start, "to": cut.end, "one_way": True} for cut in climbs[:1]]
    after = dust2.for_playtest(corpus, folder, links + added).playtest(cs2)
    left = [cut for cut in after.shortcuts + after.minor_jumps if is_at(cut, *CLIMB)]
    yield f"CS2: left of the climb once its link is added: {described(left)}", not left

    yield from timing("CS:GO", found := space.playtest(csgo))
    yield f"CS:GO: short cuts: {described(found.shortcuts)}", not found.shortcuts
    yield f"CS:GO: {len(found.minor_jumps)} minor jumps: {described(found.minor_jumps)}", None
    cuts = dust2.for_playtest(corpus, folder, []).playtest(csgo).shortcuts
    ways = [(link["from"], link["to"]) for link in links]
    ways += [(link["to"], link["from"]) for link in links if not link["one_way"]]
    again = sum(any(is_at(cut, *way) for way in ways) for cut in cuts)
    yield f"CS:GO without links: {again} of {len(cuts)} short cuts are at a link", again > 0

    yield presence("CS2", space.playtest(matches / "dust2_cs2_positions.csv"))
    yield presence("Rift", against_matches(corpus)[1])


def main() -> int:
    if not Path(corpus := os.environ.get("GAMESPACE_CORPUS", ""), "matches").is_dir():
        sys.exit("set GAMESPACE_CORPUS to the folder of real maps")
    missed = 0
    with TemporaryDirectory() as folder:
        for text, is_met in measure(Path(corpus).resolve(), Path(folder)):
            print(text + {None: "", True: "  (met)", False: "  (MISSED)"}[is_met], flush=True)
            missed += is_met is False
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
