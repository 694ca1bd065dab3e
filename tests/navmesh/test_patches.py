import math

import numpy as np
import pytest

from gamespace.navmesh import Lattice, Patches, locate
from tests.support.maps import box
from tests.support.random_maps import FRAMES, RandomMap, seeds

SQUARES = Lattice(0j, 1 + 0j, triangular=False)


@pytest.mark.parametrize("seed", seeds(5))
@pytest.mark.parametrize("triangular", [False, True], ids=["squares", "triangles"])
def test_patches_lie_on_the_floor_and_add_up_to_its_area(maps, seed, triangular):
    drawn = RandomMap(seed, bounds=list(FRAMES)[seed % len(FRAMES)])
    mesh = drawn.load(maps).case.agent().mesh
    mesh = mesh.with_in_play(mesh.walkable)  # the islands too
    spacing = mesh.diagonal / drawn.random.integers(3, 30)
    patches = Patches(mesh, Lattice(mesh.centre, np.exp(1j * seed), triangular), spacing)
    area = (drawn.pixels == 0).sum() * abs(4 * drawn.scale.prod())
    assert patches.areas.sum() / area == pytest.approx(1)
    assert patches.areas.max() <= spacing**2 * (1 + 1e-9)
    assert locate(mesh, patches.places.points, patches.places.heights).found.all()


def test_a_wall_parts_a_tile_into_two_patches(maps):
    mesh = maps.load((10, 10), areas=[box(3, 0, 4, 10)]).case.agent().mesh
    assert sorted(Patches(mesh, SQUARES, 10.0).areas) == pytest.approx([30, 60])


def test_gathering_sums_a_disc_but_not_through_a_wall(maps):
    mesh = maps.load((80, 40), areas=[box(50, 0, 51, 40)]).case.agent().mesh
    patches = Patches(mesh, SQUARES, 1.0)
    sums = patches.gather(patches.areas, 10.0)
    in_the_open, by_the_wall = (
        sums[np.abs(patches.places.points - point).argmin()]
        for point in (20.5 + 20.5j, 49.5 + 20.5j)
    )
    assert in_the_open == pytest.approx(math.pi * 100, rel=0.01)
    # Half the disc, and a strip of 0.5 x 20 up to the wall.
    assert by_the_wall == pytest.approx(math.pi * 50 + 10, rel=0.01)
