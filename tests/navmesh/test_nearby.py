import numpy as np
import pytest

from gamespace.navmesh.mesh.nearby import close_pairs


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("reach", [0.0, 1.0, 5.0, 99.0])  # 5 is met exactly, along the slant too
@pytest.mark.parametrize("counts", [(60, 200), (0, 5), (5, 0)])
def test_close_pairs_are_those_of_brute_force(axes, reach, counts):
    random = np.random.default_rng(axes)
    rows, others = (random.integers(-6, 7, (count, axes)).astype(float) for count in counts)
    one, other = close_pairs(rows, others, reach)
    expected = np.argwhere(((rows[:, None] - others) ** 2).sum(axis=2) <= reach**2)
    assert sorted(np.c_[one, other].tolist()) == expected.tolist()
    assert (np.diff(one) >= 0).all()
