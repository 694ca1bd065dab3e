"""Looks for steps in the checks' gaps, as nodes slide across the played maps of corpus/ladder.

    GAMESPACE_CORPUS=... python -m scripts.steps [--only CHECK] [PART_OF_A_NAME ...]

It also takes this project's Twin Rivers and Summoner's Rift, and generated maps with gates, links,
towers, flags and up to four teams. One node of each kind slides along the walk to a random spot.
For each check, the stretch over which its gap changes most is then halved again and again. A gap
that is merely steep comes to change by next to nothing, and a step keeps its height. That a node
passes a gate, out of some team's reach, is a step in the map itself, and does not count. It exits 1
if it finds one.
"""

import argparse
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import shapely

import gamespace
from gamespace.checks.framework import verdicts
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.measures.terms import node_walks
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.node import Node
from scripts.ladder import SEED, edited, labels
from tests.support.maps import MapMaker
from tests.support.symmetric import SYMMETRIES, symmetric

OWN_MAPS = [Path(__file__).parents[1] / "maps" / name for name in ("twin_rivers", "summoners_rift")]
GENERATED = 30  # maps
KINDS = "is_base", "is_resource", "is_objective", "is_front", "is_defense"
SLIDE = 10  # margins
SHORTEST = 2**-16  # of a margin: the stretch at which halving stops
SHORT = 1 / 64  # of a margin: the stretch over which steepness is given
STEP = 0.005  # the most that a gap may change over so short a stretch

Slide = Callable[[float], Case]
"""Gives the map with one node so many margins from where it stood."""


class Roughness(NamedTuple):
    """The most that one check's gap changes at a time, as one node slides."""

    check: str
    node: Node
    step: float
    place: float  # of that step, in margins
    rise: float  # within a SHORT stretch


def slide(case: Case, node: Node, random: np.random.Generator) -> Slide:
    margin, agent = DEFAULT_SHARE * span(case), case.agent(case.teams[0])
    patches, on_foot = case.profile.patches(), agent.pathfinder.with_hops(0)
    walks = agent.field([node.index], on_foot).over(patches)
    goal = random.choice(np.flatnonzero(np.isfinite(walks) & (walks > SLIDE * margin)))
    walk = on_foot.walk(agent.nodes[node.index], patches.places[goal])
    line = shapely.LineString(walk.places.positions)

    @cache
    def moved(margins: float) -> Case:
        position = shapely.get_coordinates(line.interpolate(margins * margin), include_z=True)
        at = list(case.map.to_coordinates(position)[0])
        return edited(case, [Edit(("nodes", node.name, "at"), at)])

    return moved


def largest_step(
    gap_at: Callable[[float], float], stops: Sequence[float], shortest: float = SHORTEST
) -> tuple[float, float]:
    """The change that is left once the steepest stretch has been narrowed down, and where it is."""
    gap_at = cache(gap_at)
    steepest = np.abs(np.diff([gap_at(stop) for stop in stops])).argmax()
    low, high = stops[steepest], stops[steepest + 1]
    while high - low > shortest and abs(gap_at(high) - gap_at(low)) > STEP:
        middle = (low + high) / 2
        if abs(gap_at(middle) - gap_at(low)) > abs(gap_at(high) - gap_at(middle)):
            high = middle
        else:
            low = middle
    return abs(gap_at(high) - gap_at(low)), low


def steps(case: Case, only: list[str], seed: int) -> Iterator[Roughness]:
    """Each comparison's roughness in each slide."""
    random = np.random.default_rng(seed)
    comparisons = only or [name for name, check in all_checks().items() if check.compares]
    checks = [name for name in comparisons if verdicts.run(case, name).status != "skipped"]

    @cache
    def gap_at(moved: Slide, check: str, margins: float) -> float:
        return verdicts.run(moved(margins), check).gap or 0.0

    for kind in KINDS:
        if nodes := [node for node in case.nodes.values() if getattr(node, kind)]:
            node = nodes[random.integers(len(nodes))]
            moved = slide(case, node, random)
            for check in checks:
                search = partial(largest_step, partial(gap_at, moved, check), range(SLIDE + 1))
                height, place = search()
                before, after = moved(place), moved(place + SHORTEST)
                if height <= STEP or _reached_by(before, node) == _reached_by(after, node):
                    yield Roughness(check, node, height, place, search(SHORT)[0])


def _reached_by(case: Case, node: Node) -> list[bool]:
    return np.isfinite(node_walks(case, [node])).tolist()


def _cases(parts: list[str]) -> Iterator[tuple[str, Case]]:
    """The maps whose names hold one of the `parts`, or all of them."""

    def is_wanted(name: str) -> bool:
        return not parts or any(part in name for part in parts)

    corpus = Path(os.environ["GAMESPACE_CORPUS"])
    for path in [*(corpus / "ladder" / name for name in labels(corpus)), *OWN_MAPS]:
        if is_wanted(path.name):
            yield path.name, gamespace.load(path).case
    for number, symmetry in zip(range(GENERATED), cycle(SYMMETRIES)):
        if is_wanted(name := f"generated_{number:02}"):
            # An extra seed in each round gives every symmetry both upright and slanting walls.
            sketch = symmetric(symmetry, SEED + number + number // len(SYMMETRIES))
            sketch = sketch.with_game_mode() if number % 5 < 3 else sketch
            with TemporaryDirectory() as folder:
                yield name, sketch.load(MapMaker(Path(folder))).case


def main(parts: list[str], only: list[str]) -> int:
    slides = dict[str, list[Roughness]]()
    for name, case in _cases(parts):
        for one in steps(case, only, zlib.crc32(name.encode()) + SEED):
            slides.setdefault(one.check, []).append(one)
            if one.step > STEP:
                where = f"once {one.node.name} has slid {one.place:.6f} margins"
                print(f"{name}: {one.check} steps by {one.step:.1%} {where}", flush=True)
    print("\n| Check | Slides with a step | Most change in 1/64 of a margin |\n| --- | --- | --- |")
    for check, found in slides.items():
        count, rise = sum(one.step > STEP for one in found), max(one.rise for one in found)
        print(f"| {check} | {count} of {len(found)} | {rise:.1%} |")
    return int(any(one.step > STEP for found in slides.values() for one in found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--only", action="append", default=[])
    sys.exit(main(**vars(parser.parse_args())))
