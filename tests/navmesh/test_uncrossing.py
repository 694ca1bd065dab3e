"""Passages that do not cross, against a greedy choice made with shapely."""

import numpy as np
import pytest
import shapely

from gamespace.arrays import as_xy
from gamespace.navmesh import NavMesh, Places
from gamespace.navmesh.chokepoints import Passages
from gamespace.navmesh.chokepoints.uncrossing import uncrossed

ROOM = NavMesh(np.array([0, 99, 99 + 99j, 99j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))


def passages(starts, ends, heights):
    tips = (Places(points, heights, np.zeros(len(points), np.int64)) for points in (starts, ends))
    return Passages(*tips, np.ones(len(starts), bool), np.ones(len(starts)))


@pytest.mark.parametrize("seed", range(3))
def test_the_narrowest_passages_are_kept_first(seed):
    random = np.random.default_rng(seed)
    starts = random.uniform(0, 99, 600) + 1j * random.uniform(0, 99, 600)
    ends = starts + np.linspace(1, 40, 600) * np.exp(2j * np.pi * random.random(600))
    lines, kept = shapely.linestrings(np.stack([as_xy(starts), as_xy(ends)], axis=1)), []
    for at, line in enumerate(lines):
        if not shapely.intersects(lines[kept], line).any():
            kept.append(at)
    shuffled = passages(starts, ends, np.zeros(600))[random.permutation(600)]
    assert uncrossed(ROOM, shuffled, 0j).starts.points.tolist() == starts[kept].tolist()


@pytest.mark.parametrize(("height", "count"), [(0.0, 1), (5.0, 2)])
def test_passages_on_two_floors_pass_each_other(height, count):
    cross = passages(np.array([5j, 5 + 0j]), np.array([10 + 5j, 5 + 10j]), np.array([0, height]))
    assert len(uncrossed(ROOM, cross, 50j)) == count


def test_a_passage_that_ends_on_another_is_left_out_wherever_that_lies():
    # Upright passages all over the grid, each with a longer, level one that ends on its middle.
    feet = (4 * np.arange(24)[:, None] + 4j * np.arange(24)).ravel()
    starts, ends = np.append(feet, feet + 0.5j), np.append(feet + 1j, feet + 2 + 0.5j)
    kept = uncrossed(ROOM, passages(starts, ends, np.zeros(len(starts))), 0j)
    assert sorted(kept.widths) == [1] * len(feet)
