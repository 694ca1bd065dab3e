"""Where a level lies against the voxel grid must favour nobody."""

import numpy as np
import pytest
from pytest import approx

from tests.support.levels import block, joined, scaled, stairs, tile, turned

HALF = joined(
    tile(-20, -10, 0, 10),
    stairs(-15, -9, -6, 12, 1 / 3, 0.25),
    block(-11, -9, -6, 2, 0, 3),  # a terrace
    block(-17, -1, -11, 2, 0, 0, rise=3),  # the ramp up to it
    block(-6, -1.5, 0, 1.5, 2.7, 3),  # a bridge
    block(-9, 2, -8.6, 5, 0, 3),  # a wall with a door
    block(-9, 6.3, -8.6, 10, 0, 3),
    turned(block(-1, -1, 1, 1, 0, 1.2), 30) + np.array([-14, 0, 6]),  # a crate
    block(-4, 5, -2, 8, 0, 0.3),  # a kerb
)
SPOTS = np.array(
    [
        *([-18.5, 0, z] for z in (-7.5, 0.5, 8)),
        [-8, 3, -7],
        [-8, 3, 0.5],
        [-2, 3, 0],
        [-2, 0, 0],
        [-4, 0, -8],
        [-7, 0, 8.5],
        [-11, 0, 8.5],
        [-13, 0, -3],
        [-14, 1.5, 0.5],
    ]
)
SYMMETRIES = pytest.mark.parametrize("image", [[-1, 1, 1], [-1, 1, -1]], ids=["mirror", "turn"])


@SYMMETRIES
def test_a_mirrored_or_half_turned_level_has_the_same_walks_at_any_offset(levels, image):
    walks = levels.mesh(HALF).distances(sources=SPOTS)
    assert np.isfinite(walks).all()
    for offset in np.random.default_rng(0).uniform(-50, 50, (3, 3)):
        space = levels.mesh(scaled(HALF, image) + offset)
        assert space.distances(sources=SPOTS * image + offset) == approx(walks, rel=0.005)


@SYMMETRIES
@pytest.mark.parametrize("turn", [0, 25])
@pytest.mark.parametrize("seed", range(5))
def test_the_halves_of_a_level_agree_when_a_stray_prop_shifts_the_grid(levels, image, turn, seed):
    prop = block(0, 0, 1, 1, 0, 1) + np.random.default_rng(seed).uniform([25, -3, 15], [30, 0, 20])
    space = levels.mesh(turned(joined(HALF, scaled(HALF, image), prop), turn))
    spots = joined(SPOTS, SPOTS * image)
    halves = [turned(spots, turn), turned(spots * image, turn)]
    ours, theirs = (space.distances(sources=half[: len(SPOTS)], targets=half) for half in halves)
    assert np.isfinite(ours).all()
    assert ours == approx(theirs, rel=0.005)


def test_a_hair_in_plan_view_does_not_send_a_walk_over_a_hill_that_it_could_go_round(levels):
    def walk(nudge):
        ends = [tile(x, z, x + 2, z + 2) for x in (0, 10) for z in (0, 2, 4)]
        level = joined(*ends, tile(2, 0, 10, 2), tile(2, 4, 6, 6, 0, 3), tile(6, 4, 10, 6, 3, -3))
        return levels.navmesh(level).distance([1, 0, 3 + nudge], [11, 0, 3 + nudge])

    # Along the flat side: two diagonals and 8. Over the hill it is 2 more.
    assert [walk(-0.001), walk(0.001)] == approx([8 + 2 * np.sqrt(2)] * 2, rel=0.005)
