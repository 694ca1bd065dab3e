"""What must hold of drops and jumps on any level, tried on random yards of blocks and beams."""

import numpy as np
import pytest

from tests.support.body_sweep import arc, bad_arcs, hits
from tests.support.levels import LevelMaker, block, joined, scaled, turned

JUMP = {"drop": 6, "jump": {"height": 1.1, "distance": 4}}
SEEDS = range(3)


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


def yard(seed, factors):
    half, spots = half_yard(seed)
    level = joined(block(-18, -10, 18, 10, -1, 0), half, scaled(half, np.array(factors)))
    return level, np.concatenate([spots, spots * factors])


def table(folder, level, spots, agent, **tables):
    space = LevelMaker(folder).mesh(level, agent=agent, **tables)
    return np.array(space.distances(sources=spots.tolist()))


# On 17 the outline once differed between the halves, and on 28 rounding decided a move.
@pytest.mark.parametrize(
    ("seed", "factors"), [(0, (-1, 1, -1)), (1, (-1, 1, -1)), (17, (-1, 1, 1)), (28, (-1, 1, 1))]
)
def test_both_halves_of_a_symmetric_level_have_the_same_walks(tmp_path, seed, factors):
    level, spots = yard(seed, factors)
    walks = table(tmp_path, level, spots, JUMP)
    swapped = np.roll(np.arange(len(spots)), len(spots) // 2)
    assert np.isfinite(walks).mean() > 0.5
    assert walks[swapped][:, swapped] == pytest.approx(walks, rel=0.005)


@pytest.mark.parametrize("factors", [(-1, 1, 1), (-1, 1, -1)], ids=["mirrored", "half-turned"])
def test_a_whole_level_that_is_mirrored_or_turned_has_the_same_walks(tmp_path, factors):
    half, spots = half_yard(7)
    level = joined(block(-1, -10, 18, 10, -1, 0), half)
    walks = table(tmp_path, level, spots, JUMP)
    other = table(tmp_path, scaled(level, np.array(factors)), spots * factors, JUMP)
    assert other == pytest.approx(walks, rel=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_drop_jump_or_link_never_lengthens_a_walk(tmp_path, seed):
    level, spots = yard(seed, (-1, 1, 1))
    # At this speed a drop falls along the same arc with the jump and without it.
    same_fall = {"speed": (9.81 * 2 / 1.8 * 4**2 / (8 * 1.1)) ** 0.5, "drop": 6}
    link = {"links": [{"from": spots[0].tolist(), "to": spots[5].tolist()}]}
    steps = [({}, {}), (same_fall, {}), (JUMP, {}), (JUMP, link)]
    nodes = {f"n{at}": {"at": spots[at].tolist()} for at in (0, 5)}  # their islands are kept
    tables = np.array(
        [table(tmp_path, level, spots, one, nodes=nodes, **more) for one, more in steps]
    )
    assert (tables[1:] <= tables[:-1] * (1 + 1e-6)).all()
    assert (tables[1:3] < 0.9 * tables[:2]).any(axis=(1, 2)).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_an_independent_sweep_of_the_body_hits_nothing(tmp_path, seed):
    space = LevelMaker(tmp_path).mesh(yard(seed, (-1, 1, 1))[0], agent=JUMP)
    assert bad_arcs(space, 60, seed) == []


def test_the_independent_sweep_does_hit_a_pane_of_glass():
    pane = block(2, -9, 2.01, 9, 0, 9)[..., [0, 2, 1]]
    feet = arc(np.zeros(3), np.array([4.0, 0, 0]), True, 1, 4, 0.1)[0]
    assert hits(pane, feet, 0.5, 2, 0.04)
    assert not hits(pane - [0, 0, 9], feet, 0.5, 2, 0.04)


def test_routes_cells_and_traffic_follow_drops_and_jumps(tmp_path):
    level, spots = yard(0, (-1, 1, -1))
    nodes = {f"n{at}": {"at": spot, "value": 1} for at, spot in enumerate(spots.tolist())}
    for team, at in (("blue", 0), ("red", len(spots) // 2)):
        nodes[f"n{at}"] = {"at": nodes[f"n{at}"]["at"], "team": team, "tags": ["base"]}
    space = LevelMaker(tmp_path).mesh(level, agent=JUMP, nodes=nodes)
    routes = {name: space.route("n0", name) for name in list(nodes)[1:]}
    for name, route in routes.items():
        assert route.length == pytest.approx(space.distance("n0", name), rel=0.005)
    assert any(route.jumps for route in routes.values())
    gaps = {result.id: result.gap or 0 for result in space.check_all()}
    assert gaps.pop("base_exits") < 0.02  # a width, which the bake's outline blurs
    assert max(gaps.values()) < 0.005
