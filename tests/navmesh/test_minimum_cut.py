from itertools import product

import numpy as np
import pytest

from gamespace.navmesh.chokepoints.max_flow import Arcs, cheapest_cut


@pytest.mark.parametrize("seed", range(40))
def test_the_cut_is_the_cheapest_and_the_largest_of_those_that_tie(seed):
    random = np.random.default_rng(seed)
    tails, heads = random.integers(0, 8, (2, 22))
    capacities = random.integers(0, 4, 22)
    sides = np.array([[True, *middle, False] for middle in product([False, True], repeat=6)])
    costs = (sides[:, tails] & ~sides[:, heads]) @ capacities

    side = cheapest_cut([Arcs.of(tails, heads, capacities * 1.0)], 0, 7, most=128)
    assert side.tolist() == sides[costs == costs.min()].any(axis=0).tolist()


def test_parallel_arcs_of_endless_price_are_not_cut():
    tails, heads = np.array([[0, 1]] * 8 + [[1, 0]] * 8 + [[1, 2]]).T
    arcs = Arcs.of(tails, heads, np.array([np.inf] * 16 + [7]))
    assert cheapest_cut([arcs], 0, 2, most=8).tolist() == [True, True, False]
    assert cheapest_cut([arcs], 0, 2, most=7) is None
