"""What must hold of drops and jumps on any level, tried on random yards of blocks and beams."""

from functools import cache

import numpy as np
import pytest

from tests.support.body_sweep import arc, bad_arcs, hits
from tests.support.levels import LevelMaker, block, joined, scaled, turned

JUMP = {"drop": 6, "jump": {"height": 1.1, "distance": 4}}
MIRROR, HALF_TURN = (-1, 1, 1), (-1, 1, -1)


def half_yard(seed):
    """Towers, crates, fences and beams where x > 0, and a spot on each tower and on the ground."""
    random = np.random.default_rng(seed)
    pieces, spots = [], [[16.5, 0, 8.5], [16.5, 0, -8.5]]
    for x in (1.5, 6.5, 11.5):
        for z in (-8, -2, 4):
            left, near = np.array([x, z]) + random.uniform(0, 1, 2)
            wide, deep, top = *random.uniform(2.4, 3.6, 2), random.choice([0.9, 1.7, 2.6, 3.4])
            pieces.append(block(left, near, left + wide, near + deep, 0, top))
            spots.append([left + wide / 2, top, near + deep / 2])
    for x, z, low in random.uniform([1, -8, 0], [13, 6, 3], (3, 3)):
        pieces.append(turned(block(0, 0, 0.2, 3, low, low + 0.7), 90 * x) + np.array([x, 0, z]))
    return joined(*pieces), np.array(spots)


def table(space, spots):
    return np.array(space.distances(sources=spots.tolist()))


class Yard:
    """A symmetric yard with a node on each spot, and a variant with one more link."""

    def __init__(self, folders, seed, factors):
        half, spots = half_yard(seed)
        self._folders = folders
        self._level = joined(block(-18, -10, 18, 10, -1, 0), half, scaled(half, np.array(factors)))
        self.spots = np.concatenate([spots, spots * factors])
        self.space = self.load(JUMP)

    def load(self, agent):
        nodes = {f"n{at}": {"at": spot, "value": 1} for at, spot in enumerate(self.spots.tolist())}
        for team, at in (("blue", 0), ("red", len(self.spots) // 2)):
            nodes[f"n{at}"] |= {"value": 0, "team": team, "tags": ["base"]}
        variants = {"linked": {"links": [{"from": "n0", "to": "n5"}]}}
        maker = LevelMaker(self._folders.mktemp("yard"))
        return maker.mesh(self._level, agent=agent, nodes=nodes, variants=variants)


# On 17 the outline once differed between the halves, and on 28 rounding decided a move.
YARDS = {0: HALF_TURN, 1: HALF_TURN, 17: MIRROR, 28: MIRROR}


@pytest.fixture(scope="module")
def yard_of(tmp_path_factory):
    """The yard of a seed. The tests share it, since finding its jumps is most of their time."""
    return cache(lambda seed: Yard(tmp_path_factory, seed, YARDS[seed]))


@pytest.mark.parametrize("seed", YARDS)
def test_both_halves_of_a_symmetric_level_have_the_same_walks(yard_of, seed):
    yard = yard_of(seed)
    walks = table(yard.space, yard.spots)
    swapped = np.roll(np.arange(len(walks)), len(walks) // 2)
    assert np.isfinite(walks).mean() > 0.5
    assert walks[swapped][:, swapped] == pytest.approx(walks, rel=0.005)


def test_a_whole_level_that_is_mirrored_or_turned_has_the_same_walks(tmp_path):
    half, spots = half_yard(7)
    level = joined(block(-1, -10, 18, 10, -1, 0), half)
    plain, mirrored, half_turned = (
        table(LevelMaker(tmp_path).mesh(scaled(level, factors), agent=JUMP), spots * factors)
        for factors in np.array([(1, 1, 1), MIRROR, HALF_TURN])
    )
    assert mirrored == pytest.approx(plain, rel=0.005)
    assert half_turned == pytest.approx(plain, rel=0.005)


@pytest.mark.parametrize("seed", [0, 1, 17])
def test_a_new_drop_jump_or_link_never_lengthens_a_walk(yard_of, seed):
    yard = yard_of(seed)
    # At this speed a drop falls along the same arc with the jump and without it.
    same_fall = {"speed": (9.81 * 2 / 1.8 * 4**2 / (8 * 1.1)) ** 0.5, "drop": 6}
    spaces = yard.load({}), yard.load(same_fall), yard.space, yard.space.variant("linked")
    tables = np.array([table(space, yard.spots) for space in spaces])
    assert (tables[1:] <= tables[:-1] * (1 + 1e-6)).all()
    assert (tables[1:3] < 0.9 * tables[:2]).any(axis=(1, 2)).all()


@pytest.mark.parametrize("seed", YARDS)
def test_an_independent_sweep_of_the_body_hits_nothing(yard_of, seed):
    assert bad_arcs(yard_of(seed).space, 60, seed) == []


def test_the_independent_sweep_does_hit_a_pane_of_glass():
    pane = block(2, -9, 2.01, 9, 0, 9)[..., [0, 2, 1]]
    feet = arc(np.zeros(3), np.array([4.0, 0, 0]), True, 1, 4, 0.1)[0]
    assert hits(pane, feet, 0.5, 2, 0.04)
    assert not hits(pane - [0, 0, 9], feet, 0.5, 2, 0.04)


def test_routes_cells_and_traffic_follow_drops_and_jumps(yard_of):
    space = yard_of(0).space
    routes = {name: space.route("n0", name) for name in list(space.nodes)[1:]}
    for name, route in routes.items():
        assert route.length == pytest.approx(space.distance("n0", name), rel=0.005)
    assert any(route.jumps for route in routes.values())
    gaps = {result.id: result.gap or 0 for result in space.check_all()}
    assert gaps.pop("base_exits") < 0.02  # a width, which the bake's outline blurs
    assert max(gaps.values()) < 0.005
