from itertools import product

import numpy as np
import pytest

from gamespace.navmesh.chokepoints.max_flow import minimum_cut


@pytest.mark.parametrize("seed", range(40))
def test_the_cut_is_the_cheapest_and_the_largest_of_those_that_tie(seed):
    random = np.random.default_rng(seed)
    tails, heads = random.integers(0, 8, (2, 22))
    capacities = random.integers(0, 4, 22)
    sides = np.array([[True, *middle, False] for middle in product([False, True], repeat=6)])
    costs = (sides[:, tails] & ~sides[:, heads]) @ capacities

    flow, side = minimum_cut(8, tails, heads, capacities, 0, 7)
    assert flow == costs.min()
    assert side.tolist() == sides[costs == costs.min()].any(axis=0).tolist()


def test_parallel_arcs_too_large_for_32_bits_are_not_cut():
    tails, heads = np.array([[0, 1]] * 8 + [[1, 0]] * 8 + [[1, 2]]).T
    flow, side = minimum_cut(3, tails, heads, np.array([2**29] * 16 + [7]), 0, 2)
    assert (flow, side.tolist()) == (7, [True, True, False])
