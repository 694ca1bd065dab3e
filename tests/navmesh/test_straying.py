import numpy as np
import pytest
import shapely

from gamespace.arrays import as_xy
from gamespace.navmesh import Places
from gamespace.navmesh.paths.straying import Chains, first_walk


@pytest.mark.parametrize("seed", range(10))
def test_walks_are_apart_by_their_hausdorff_distance_whichever_comes_first(seed):
    one, other = np.random.default_rng(seed).random((2, 5, 2)) @ [1, 1j]
    lines = (shapely.LineString(as_xy(points)) for points in (one, other))
    distance = shapely.hausdorff_distance(*lines, densify=0.002)
    # The walk 0, 1, 2, 3, 4, with the step from 1 to 2 as its via edge.
    via, behind, ahead = np.array([[0], [1], [2]]), np.arange(-1, 4), np.array([1, 2, 3, 4, -1])

    for tried, kept in ((one, other), (other, one)):
        walks = Chains(*via, behind[None], ahead, tried, np.zeros(5))
        bends = Places(kept, np.zeros(5), np.zeros(5, np.int64))
        for width, is_apart in ((0.95 * distance, True), (1.01 * distance, False)):
            assert first_walk(walks, range(1), [(bends, width)], is_apart=is_apart) == 0
            assert first_walk(walks, range(1), [(bends, width)], is_apart=not is_apart) == 1
