"""Looks for steps in the gaps of the checks on ganks, on made-up maps where many paths nearly tie.

    python -m scripts.gank_steps [--first 0] [--yards 30]

Each yard has twelve pillars. In each, a front or a tower slides 1.5 margins in 24 strides. The two
strides over which a gap changes least like it does over their neighbours are then halved again and
again, as in scripts/steps.py. It exits 1 if it finds a step.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gamespace import Gamespace
from scripts.steps import STEP, largest_step
from tests.support.maps import MapMaker, base, box, moved, node

CHECKS = {"gank_paths": {}, "gank_objectives": {}, "gank_length": {"ratio": 1.8}}
SLIDERS = "west", "red_tower", "blue_tower"
START_X = {"west": 8, "red_tower": 15}  # the other starts where it stands
MARGIN = 1.16  # 2% of the straight line between the bases
STOPS = np.linspace(0, 1.5, 25)  # in margins


def yard(maps: MapMaker, seed: int) -> Gamespace:
    uniform, pillars = np.random.default_rng(seed).uniform, []
    for x in (22, 38, 54, 70):
        for y in (6, 24, 42):
            left, top = x + uniform(0, 3), y + uniform(0, 3)
            pillars.append(box(left, top, left + uniform(4, 10), top + uniform(5, 11)))
    tower = {"tags": ["defense"], "radius": 7}
    nodes = {
        "blue": base("blue", 50, 1),
        "red": base("red", 50, 59),
        "west": node(8, 30, tags=["front"]),
        "east": node(92, uniform(20, 40), tags=["front"]),
        "blue_tower": node(uniform(30, 70), uniform(15, 25), team="blue", **tower),
        "red_tower": node(uniform(30, 70), uniform(35, 45), team="red", **tower),
    }
    nodes |= {f"camp{at}": node(uniform(20, 80), uniform(2, 58), value=1) for at in range(5)}
    return maps.load((100, 60), areas=pillars, nodes=nodes, snap=20)


def slide(space: Gamespace, seed: int) -> Callable[[str, float], float]:
    """Gives a check's gap once one of a yard's nodes has slid so many margins."""
    name = SLIDERS[seed % len(SLIDERS)]
    random, start = np.random.default_rng(seed), np.array(space.case.node(name).at)
    if name in START_X:
        start = np.array([START_X[name], random.uniform(24, 36)])
    angle = random.uniform(0, 6.28)
    stride = MARGIN * np.array([np.cos(angle), np.sin(angle)])

    @cache
    def slid(margins: float) -> Gamespace:
        return moved(space, name, (start + stride * margins).tolist())

    return cache(lambda check, margins: slid(margins).check(check, **CHECKS[check]).gap or 0.0)


def steps(gap_at: Callable[[str, float], float]) -> Iterator[tuple[str, float, float]]:
    """Each check's largest step in a slide: the check, the height and the place."""
    for check in CHECKS:
        changes = np.diff([gap_at(check, stop) for stop in STOPS])
        beside = np.pad(changes, 1, "reflect")
        oddness = np.minimum(np.abs(changes - beside[:-2]), np.abs(changes - beside[2:]))
        suspects = (STOPS[at : at + 2].tolist() for at in np.argsort(-oddness)[:2])
        yield check, *max(largest_step(partial(gap_at, check), ends) for ends in suspects)


def main(first: int, yards: int) -> int:
    heights = {check: list[float]() for check in CHECKS}
    with TemporaryDirectory() as folder:
        maps = MapMaker(Path(folder))
        for seed in range(first, first + yards):
            for check, height, place in steps(slide(yard(maps, seed), seed)):
                heights[check].append(height)
                if height > STEP:
                    where = f"after {place:.5f} margins"
                    print(f"yard {seed}: {check} steps by {height:.1%} {where}", flush=True)
    print("\n| Check | Slides with a step | Largest |\n| --- | --- | --- |")
    for check, found in heights.items():
        count = sum(height > STEP for height in found)
        print(f"| {check} | {count} of {len(found)} | {max(found):.1%} |")
    return int(any(max(found) > STEP for found in heights.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--yards", type=int, default=30)
    sys.exit(main(**vars(parser.parse_args())))
