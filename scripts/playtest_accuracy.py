"""Measure `gamespace playtest` on real matches of Dust2 and Summoner's Rift.

    GAMESPACE_CORPUS=... python -m scripts.playtest_accuracy

Exits 1 if a target is missed.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gamespace import Gamespace
from gamespace.playtest.analysis import Playtest
from gamespace.playtest.arrivals import Arrival
from gamespace.playtest.shortcuts import ShortCut
from gamespace.playtest.spots import Footing
from scripts.study_rift import against_matches
from tests.support import dust2
from tests.support.recordings import write

Line = tuple[str, bool | None]  # a figure, and whether it meets its target if it has one

CLIMB = [620, 67, -2378], [564, 127, -2378]  # new in CS2, so the navmesh lacks it
CLOSE = 150  # units, between the ends of two ways that are the same
MOST_ERROR = 0.5  # seconds
PLACES = 200  # that are drawn from the recorded positions


def is_at(cut: ShortCut, start: list[float], end: list[float]) -> bool:
    return bool(
        np.linalg.norm(np.subtract([cut.start, cut.end], [start, end]), axis=1).max() < CLOSE
    )


def median_size(values: Iterable[float]) -> float:
    return float(np.median(np.abs(list(values))))


def error(arrivals: list[Arrival]) -> float:
    return median_size(one.observed - one.predicted for one in arrivals)


def timing(name: str, found: Playtest) -> Iterator[Line]:
    assert found.speed
    yield f"{name}: {found.on_floor:.1%} of {found.positions:,} positions on the floor", None
    yield f"{name}: speed {found.speed.reached:.1f}", abs(found.speed.reached / 250 - 1) <= 0.02
    count, off = len(found.arrivals), error(found.arrivals)
    yield f"{name}: median error of {count} arrivals at landmarks {off:.2f} s", off <= MOST_ERROR
    detour = median_size(one.detour for one in found.arrivals)
    yield f"{name}: median size of their least detours {detour:.2f} s", None
    early = [f"{one.early_runs} to {one.node}" for one in found.arrivals if one.early_runs]
    yield f"{name}: early runs: {', '.join(early) or 'none'}", None


def at_recorded_places(name: str, corpus: Path, folder: Path, log: Path) -> Line:
    """The error at random positions of the log, each for the team that was there."""
    rows, case = dust2.read_csv(log), dust2.for_playtest(corpus, folder).case
    rows = [rows[at] for at in np.random.default_rng(0).choice(len(rows), PLACES, replace=False)]
    points = np.array([dust2.point(row) for row in rows])[:, [0, 2, 1]] * [1, 1, -1]
    places = Footing(case).places(case.map.to_positions(points))
    teams = [row["team"] for row, is_on in zip(rows, places.found, strict=True) if is_on]
    on_floor = case.map.to_coordinates(places[places.found].positions)
    nodes = {
        f"{team}_{number}": {"at": list(point), "tags": ["place"]}
        for number, (team, point) in enumerate(zip(teams, on_floor, strict=True))
    }
    arrivals = dust2.for_playtest(corpus, folder, more_nodes=nodes).playtest(log).arrivals
    own = [one for one in arrivals if one.node in nodes and one.node.startswith(f"{one.team}_")]
    return f"{name}: median error at {len(own)} recorded places {error(own):.2f} s", None


def by_halves(name: str, space: Gamespace, folder: Path, log: Path) -> Iterator[Line]:
    """The figures on alternate matches."""
    rows = dust2.read_csv(log)
    matches = sorted({row["match"] for row in rows}, key=int)
    for half in (matches[::2], matches[1::2]):
        own = [list(row.values()) for row in rows if row["match"] in half]
        found = space.playtest(write(folder / f"{log.stem}_{half[0]}.csv", own, list(rows[0])))
        detour = median_size(one.detour for one in found.arrivals)
        figures = f"error {error(found.arrivals):.2f} s, least detours {detour:.2f} s"
        yield f"{name}, half: {figures}, short cuts: {described(found.shortcuts)}", None


def presence(name: str, found: Playtest) -> Line:
    assert found.presence
    model, centre = found.presence.correlation, found.presence.centre_correlation
    return f"{name}: presence {model:.3f}, centre {centre:.3f}", model >= 0.55 and model > centre


def described(cuts: list[ShortCut]) -> str:
    return ", ".join(f"{cut.saves:.1f} s in {cut.rounds}" for cut in cuts[:10]) or "none"


def measure(corpus: Path, folder: Path) -> Iterator[Line]:
    matches = corpus / "matches"
    cs2, csgo = matches / "dust2_cs2_openings.csv", matches / "dust2_csgo_openings.csv"
    links, space = dust2.links(corpus), dust2.for_playtest(corpus, folder)

    for name, log in (("CS2", cs2), ("CS:GO", csgo)):
        yield from timing(name, found := space.playtest(log))
        yield at_recorded_places(name, corpus, folder, log)
        yield from by_halves(name, space, folder, log)
        yield f"{name}: {len(found.minor_jumps)} minor jumps: {described(found.minor_jumps)}", None

    cuts = space.playtest(cs2).shortcuts
    yield f"CS2: {len(cuts)} short cuts: {described(cuts)}", None
    climbs = [cut for cut in cuts[:3] if is_at(cut, *CLIMB)]
    yield f"CS2: the climb, among the first three: {described(climbs)}", bool(climbs)
    added = [{"from": cut.start, "to": cut.end, "one_way": True} for cut in climbs[:1]]
    after = dust2.for_playtest(corpus, folder, links + added).playtest(cs2)
    left = [cut for cut in after.shortcuts + after.minor_jumps if is_at(cut, *CLIMB)]
    yield f"CS2: left of the climb once its link is added: {described(left)}", not left

    cuts = space.playtest(csgo).shortcuts
    yield f"CS:GO: short cuts: {described(cuts)}", not cuts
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
