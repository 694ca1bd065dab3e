"""What map_control leaves out of the floor, and how it compares defences."""

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.framework.causes import causes_of
from tests.support.maps import base, box, moved, node

BASES = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}  # so the margin is 3.2
ONE_DOOR = [box(200, 0, 204, 45), box(200, 55, 204, 100)]
TWO_DOORS = [box(200, 0, 204, 20), box(200, 30, 204, 70), box(200, 80, 204, 100)]


def with_yard(maps, walls, nodes=(), **tables):
    """A field of 200 by 100, and behind red's base a yard of 56 by 100."""
    return maps.load((260, 100), nodes=BASES | dict(nodes), areas=walls, **tables)


@pytest.mark.parametrize("walls", [ONE_DOOR, TWO_DOORS, [*ONE_DOOR, box(228, 0, 232, 90)]])
def test_an_empty_dead_end_is_no_lead(maps, walls):
    result = with_yard(maps, walls, {"unmarked": node(250, 50)}).check("map_control")
    assert result.values["red"] == approx(156 / 256, abs=0.01)
    assert (result.status, result.gap) == ("pass", approx(0, abs=0.001))
    assert "leaving out empty dead ends" in result.message


@pytest.mark.parametrize(
    "use",
    [
        {"nodes": {"mine": node(240, 50, value=1)}},
        {
            "links": [{"from": [250, 50], "to": [1, 1], "length": 500}],
            "nodes": {"mine": node(1, 1, value=1)},
        },
    ],
    ids=["a resource", "a link to a room that has one"],
)
def test_a_yard_that_is_of_use_counts(maps, use):
    closet = [box(0, 8, 10, 9), box(9, 0, 10, 6)]
    result = with_yard(maps, ONE_DOOR + closet, **use).check("map_control")
    # With a head start of one margin, blue gains a strip 1.6 wide or a little more.
    assert (result.favours, result.gap) == ("red", approx(1 - 101.6 / 154.8, abs=0.01))


def test_a_dead_end_counts_little_by_little_as_a_resource_moves_in(maps):
    space = with_yard(maps, ONE_DOOR, {"mine": node(196, 50, value=1)})
    gaps = [
        moved(space, "mine", [x, 50]).check("map_control").gap for x in np.arange(200, 216, 0.8)
    ]
    assert (gaps[0], gaps[-1]) == approx((0, 0.34), abs=0.01)
    # The yard is 0.56 of a half of the field, and comes to count over two margins.
    assert 0 <= np.diff(gaps).round(9).min() <= np.diff(gaps).max() < 0.56 * 0.8 / 6.4


def turrets(team, *places, **fields):
    return {f"{team}_{x}": node(x, y, team=team, tags=["defense"], **fields) for x, y in places}


def test_a_defence_with_no_counterpart_fails_and_is_named(maps):
    pairs = turrets("blue", (30, 50), (70, 20)) | turrets("red", (170, 50), (130, 80))
    assert maps.load((200, 100), nodes=BASES | pairs).check("map_control").gap == 0
    space = maps.load((200, 100), nodes=BASES | pairs | turrets("red", (150, 50)))
    (cause,) = causes_of(space.check_all())
    assert (cause.message, cause.nodes) == ("red has 3 defences and blue has 2", ["red_150"])
    assert (cause.result.favours, cause.result.values) == ("red", approx({"blue": 0.5, "red": 0.5}))


def test_a_lone_defence_that_shuts_a_gank_path_is_one_cause(maps):
    fronts = {f"at{y}": node(100, y, tags=["front"]) for y in (15, 85)}
    space = maps.load((200, 100), nodes=BASES | fronts | turrets("red", (105, 15), radius=10))
    (cause,) = causes_of(space.check_all())
    assert cause.message == "red has 1 defence and blue has none"
    assert cause.checks == ["gank_paths", "map_control"]


@pytest.mark.parametrize(("radius", "status"), [(19, "pass"), (15, "fail")])
def test_the_ranges_of_defences_are_compared(maps, radius, status):
    nodes = turrets("blue", (50, 50), radius=20) | turrets("red", (150, 50), radius=radius)
    result = maps.load((200, 100), nodes=BASES | nodes).check("map_control")
    assert (result.status, result.favours, result.gap) == (status, "blue", approx(1 - radius / 20))
