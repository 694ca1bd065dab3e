"""A small mesh that stands for a pickup or a flag is walked through, and the level's own is not."""

from math import hypot

import pytest
import trimesh
from pytest import approx

import gamespace
from tests.support.levels import as_mesh, block, obj, tile

GROUND = tile(0, 0, 12, 6)
KIT = block(5.5, 2.5, 6.5, 3.5, 0.5, 1.5)
WEST, EAST = [1, 0, 3], [11, 0, 3]


def model(suffix, **pieces):
    if suffix == "obj":
        return obj(*(part for name, piece in pieces.items() for part in (f"o {name}", piece)))
    return trimesh.Scene({name: as_mesh(piece) for name, piece in pieces.items()})


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_pickup_is_reached_and_in_nobodys_way(levels, suffix):
    level = model(suffix, ground=GROUND, kit=KIT)
    space = levels.mesh(level, suffix, roles={"kit": {"value": 1}})
    assert space.distance(WEST, "kit") == approx(5, abs=0.05)
    assert space.distance(WEST, EAST) == approx(10, abs=0.01)
    assert space.visible(WEST, EAST)


def test_objects_that_share_a_name_are_nodes_of_their_own(levels):
    level = obj("o ground", GROUND, "o kit", KIT - [3, 0, 0], "o kit", KIT - [-3, 0, 0])
    space = levels.mesh(level, roles={"kit": {"value": 1}}, nodes={"kit": False})
    assert {name: node.at for name, node in space.nodes.items()} == {"kit#2": (9, 1, 3)}
    assert space.distance(WEST, EAST) == approx(10, abs=0.01)  # the dropped one is no wall either


@pytest.mark.parametrize(
    ("piece", "role", "source"),
    [
        (KIT, {"tags": ["defense"]}, {}),
        (KIT, {"value": 1}, {"names": {"kit": "wall"}}),
        (block(4.5, 1.5, 7.5, 4.5, 0, 1), {"value": 1}, {}),
    ],
    ids=["a defense", "named a wall", "a platform"],
)
def test_what_stays_solid(levels, piece, role, source):
    level = model("obj", ground=GROUND, kit=piece)
    space = levels.mesh(level, roles={"kit": role}, source=source, snap=3)
    assert space.distance(WEST, EAST) > 2 * hypot(4.5, 0.9) + 1


def test_a_tile_of_the_floor_leaves_no_hole(levels):
    tiles = {"west": tile(0, 2, 5, 4), "pad": tile(5, 2, 7, 4), "east": tile(7, 2, 12, 4)}
    space = levels.mesh(model("obj", **tiles), roles={"pad": {"tags": ["spawn"]}})
    assert space.distance(WEST, EAST) == approx(10, abs=0.01)


def test_a_new_role_takes_effect_in_a_map_that_is_open(levels):
    level = model("obj", ground=GROUND, kit=KIT, flag=KIT - [0, 0, 2])
    roles, nodes = {"flag": {"value": 1}}, {"kit": False}
    before = levels.mesh(level, roles=roles).case.map.level
    levels.mesh(level, roles=roles | {"kit": {"value": 1}}, nodes=nodes)
    assert not before.suits(gamespace.load(levels.folder).case.map.document)
