"""Fields and hops that start from those before an edit of the floor equal the ones found afresh."""

import tomllib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gamespace.cache import Cache
from gamespace.navmesh import DistanceField, Lattice, NavMesh, Patches, Pathfinder, Places
from gamespace.navmesh.paths import Hops, PatchField, hops, patch_field
from gamespace.navmesh.paths.unchanged import same_faces
from tests.support.grounds import hopping
from tests.support.maps import base, box, from_tables, node
from tests.support.random_maps import RandomMap, seeds


@pytest.fixture(autouse=True)
def _fewer_hops(monkeypatch):
    """Sparse points along the walls are quicker, and miss more thin spots."""
    monkeypatch.setattr(hops, "MOST_POINTS", 800)


def repaintings(maps, seed):
    """A random map, and the same after each of some areas is drawn or erased."""
    movement = hopping(3, uses=seed % 3, radius=0.3 * (seed % 4 == 2)) if seed % 3 else {"walk": {}}
    sketch = RandomMap(seed, gates=True, links=seed % 3, nodes=4, pixels=24)
    space, random = sketch.load(maps, movement=movement), sketch.random
    tables = tomllib.loads(space.path.read_text("utf-8"))
    tables["surfaces"]["mud"], tables["snap"] = {"speed": 0.5}, 99
    for step in range(5):
        yield space.case
        if step == 3:
            tables["areas"].pop(random.integers(3))
        else:
            left, top = random.integers(sketch.size - 3).tolist()
            slant = [[left, top], [left + 3, top + random.integers(3)], [left + 1, top + 4]]
            surface = str(random.choice(["wall", "wall", "floor", "mud" if seed % 2 else "wall"]))
            area = box(left, top, left + 2, top + random.integers(1, 9), surface)
            tables["areas"].append(area | ({"polygon": slant} if step % 2 else {}))
        space = from_tables(space.path, tables)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_field_is_right_after_any_row_of_edits(maps, seed):
    fields = [None] * 4
    for case in repaintings(maps, seed):
        agent, patches, cache = case.agent("blue"), case.profile.patches(1), Cache()
        for at, earlier in enumerate(fields):
            pathfinder, source, backward = agent.pathfinder, agent.nodes[at], at == 3
            fields[at] = PatchField(pathfinder, source, patches, backward, cache, earlier)
            fresh = DistanceField(pathfinder, source, backward=backward).over(patches)
            assert_allclose(fields[at].lengths, fresh, rtol=1e-9)


@pytest.mark.parametrize("seed", seeds(2))
def test_the_hops_are_the_same_after_any_row_of_edits(maps, seed):
    random, lattice = np.random.default_rng(seed), Lattice(0.2j, np.exp(0.4j * seed), False)
    rocks = random.uniform(4, [96, 26], (50, 1, 2)) + random.uniform(-3, 3, (50, 3, 2))
    rocks = [{"surface": "wall", "polygon": rock.tolist()} for rock in rocks]
    fence = box(50, 0, 51, 30)  # which makes two islands
    space, found = maps.load((100, 30), areas=rocks[:-2]), None
    tables = tomllib.loads(space.path.read_text("utf-8"))
    for areas in (rocks[:-2], rocks[:-1], rocks, rocks[1:], [*rocks[1:], fence]):
        space = from_tables(space.path, tables | {"areas": areas}, space)
        mesh = space.case.map.mesh
        found, fresh = Hops(mesh, lattice, 6, found), Hops(mesh, lattice, 6).links
        assert_array_equal(found.links.ends.positions, fresh.ends.positions)
        assert_array_equal([found.links.tails, found.links.heads], [fresh.tails, fresh.heads])


def test_a_post_at_the_far_end_of_a_hall_leaves_nearly_all_the_work_as_it_is(maps, monkeypatch):
    posts = [box(x, y, x + 2, y + 2) for x in range(10, 160, 10) for y in (4 + x % 3, 12 + x % 4)]
    posts += [box(165, 0, 167, 12), box(175, 8, 177, 20)]  # which hide the far end
    nodes = {"b": base("blue", 2, 10), "r": base("red", 198, 10), "gold": node(5, 3, value=1)}
    space = maps.load((200, 20), nodes=nodes, areas=posts, movement=hopping(3))
    space.check("crossroads")
    shares, radii = [], []
    field, thin_spots = patch_field.WindowField, hops._missed_thin_spots

    def watched_field(mesh, roots, skipped):
        shares.append(skipped.mean())
        return field(mesh, roots, skipped)

    def watched_thin_spots(*arguments):
        radii.append(arguments[-1])
        return thin_spots(*arguments)

    monkeypatch.setattr(patch_field, "WindowField", watched_field)
    monkeypatch.setattr(hops, "_missed_thin_spots", watched_thin_spots)
    tables = tomllib.loads(space.path.read_text("utf-8"))
    tables["areas"].append(box(190, 3, 192, 5))
    from_tables(space.path, tables, space).check("crossroads")
    assert len(shares) == 2 and min(shares) > 0.5  # the gold's fields, on foot and with a hop
    assert len(radii) == 1 and radii[0] < 20


def test_overlapping_floors_that_are_joined_in_another_way_have_changed():
    # Two kites lie on each other, and share a spine. The edit swaps their left halves.
    points = np.array([0, 4, 4 + 4j, 1 + 9j, 0, 5, 4 + 4j, 2 + 9j])
    before = NavMesh(points, np.zeros(8), np.array([[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]))
    after = NavMesh(points, np.zeros(8), np.array([[0, 1, 2], [4, 6, 3], [4, 5, 6], [0, 2, 7]]))
    assert same_faces(before, before)[0][:2].tolist() == [0, 1]
    assert same_faces(before, after)[0].tolist() == [-1] * 4


def test_a_field_from_another_place_is_no_help_and_does_no_harm():
    room = NavMesh(np.array([0, 4, 4 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    patches, field = Patches(room, Lattice(0j, 1, triangular=False), 2.0), None
    for point in (2 + 1j, 3 + 1j):
        source = Places(np.array([point]), np.zeros(1), np.array([0]))
        field = PatchField(Pathfinder(room), source, patches, False, Cache(), field)
        assert_allclose(field.lengths, np.abs(patches.places.points - point))
