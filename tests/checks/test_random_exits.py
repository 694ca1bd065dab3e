"""Exits on seeded floors, against the floor's own outline and a minimum cut between pixels."""

import numpy as np
import pytest
import shapely
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import maximum_flow

from gamespace.checks.measures.exits.widths import find_exits
from tests.support.maps import base
from tests.support.random_maps import seeds

WIDE, HIGH = 96, 48


def caves(random):
    noise = ndimage.gaussian_filter(random.normal(size=(HIGH, WIDE)), random.uniform(1, 4))
    return noise > np.quantile(noise, random.uniform(0.2, 0.45))


def fences(random):
    floor = np.ones((HIGH, WIDE), bool)
    for x, y in random.integers(0, (WIDE, HIGH), (random.integers(5, 50), 2)):
        wide, high = random.permutation([random.integers(1, 4), random.integers(2, 25)])
        floor[y : y + high, x : x + wide] = False
    return floor


def tunnels(random):
    bends = random.uniform(4, (WIDE - 4, HIGH - 4), (6, 2))
    lines = shapely.linestrings(np.stack([bends[:-1], bends[1:]], axis=1))
    shape = shapely.union_all(shapely.buffer(lines, random.uniform(1, 6, 5)))
    return shapely.contains_xy(shape, *np.mgrid[:HIGH, :WIDE][::-1] + 0.5)


def pixel_cut(floor, inner, outer):
    """The fewest sides of pixels that part two sets of them."""
    numbers = np.select([inner, outer], [0, 1], 2 + np.arange(floor.size).reshape(floor.shape))
    pairs = np.hstack(
        [
            np.array([some[:-1], some[1:]], np.int32)[:, is_floor[:-1] & is_floor[1:]]
            for some, is_floor in ((numbers, floor), (numbers.T, floor.T))
        ]
    )
    pairs = np.hstack([pairs, pairs[::-1]])
    network = coo_array((np.ones(pairs.shape[1], np.int32), pairs), (floor.size + 2,) * 2)
    return maximum_flow(network.tocsr(), 0, 1).flow_value


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("draw", [caves, fences, tunnels])
def test_exits_do_cut_a_base_off_and_are_never_narrower_than_any_cut_can_be(maps, draw, seed):
    random = np.random.default_rng(seed)
    islands = ndimage.label(draw(random))[0]
    floor = islands == np.bincount(islands[islands > 0]).argmax()
    pixels = np.argwhere(floor)[:, ::-1] + 0.5
    first, last = random.integers(len(pixels) // 4, size=2)
    homes = pixels[np.argsort(pixels[:, 0], kind="stable")[[first, -1 - last]]]
    space = maps.load(floor, nodes={"b": base("blue", *homes[0]), "r": base("red", *homes[1])})
    outline = shapely.union_all(shapely.box(*(pixels - 0.5).T, *(pixels + 0.5).T))
    walks = np.full((2, HIGH, WIDE), np.inf)
    walks[:, floor] = space.distances(sources=homes, targets=pixels)

    for given in (None, *space.distance("b", "r") * random.uniform(0.03, 0.3, 3)):
        for own, (radius, _, cordon, _) in enumerate(find_exits(space.case, given).values()):
            inner = walks[own] <= max(radius - 0.8, 0)
            # A stair of pixels is up to root 2 times as long as the line that it follows.
            least = pixel_cut(floor, inner, walks[1 - own] < walks[own])
            assert cordon.width >= 0.95 * least / 2**0.5 > 0
            if cordon.is_wall_to_wall:
                bars = shapely.buffer(shapely.linestrings(cordon.passages[..., :2]), 1e-3)
                parts = shapely.get_parts(outline.difference(shapely.union_all(bars)))
                assert not shapely.contains(parts, shapely.multipoints(homes)).any()
