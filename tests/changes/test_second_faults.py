"""A check that already fails still tells a second, smaller fault, to `diff` and to `accept`."""

import cmath

import pytest
from pytest import approx

from gamespace.changes import compare
from gamespace.checks.framework.causes import causes_of
from gamespace.checks.framework.judging import gap_to_accept
from tests.support.forts import NARROW, WIDE, forts
from tests.support.maps import base, node

BASES = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}
EXACT = {"margin": 0, "movement": {"run": {"speed": 10}}}


@pytest.fixture
def edit(maps):
    """Edits a map that has one fault, and returns how each cause is worse, its nodes and its size.

    It also asserts that an entry for just the old fault fails exactly where `diff` does.
    """

    def load(tables, check, **settings):
        settings |= tables.get("checks", {}).get(check, {})
        return maps.load((200, 100), **EXACT | tables | {"checks": {check: settings}})

    def edited(check, old, new, *, breaks_entry=True):
        before = load(old, check).check(check)
        assert len(causes_of([before])) == 1
        found = compare(load(old, check), load(new, check), only=[check])
        entry = {"gap": gap_to_accept(before.gap), "nodes": before.nodes, "reason": "meant"}
        assert load(old, check, accept=[entry]).check(check).status == "accepted"
        if breaks_entry:
            assert bool(load(new, check, accept=[entry]).check(check)) == found.passed
        return [(one.how, one.finding.nodes, one.finding.size.amount) for one in found.causes]

    return edited


def around(middle, length, turn):
    """The point so far from another, at a share of a full turn."""
    point = complex(*middle) + length * cmath.exp(2j * cmath.pi * turn)
    return point.real, point.imag


def spawns(**walks):
    """Each team's spawns lie in a row, so far from a gem."""
    nodes = {
        f"{team}{at}": base(team, *around((100, 50), walk, {"a": 0, "b": 0.5, "c": 0.25}[team]))
        for team, own in walks.items()
        for at, walk in enumerate(own)
    }
    return {"nodes": nodes | {"gem": node(100, 50, value=1)}}


@pytest.mark.parametrize(
    ("walks", "expected"),
    [
        ((40, 70, 90), [("new", ("a2", "a1"), approx(5))]),
        ((40, 80, 41), [("new", ("a1", "a2"), approx(4))]),
        ((40, 40, 80), []),
    ],
)
def test_a_second_stray_spawn(edit, walks, expected):
    old, new = (spawns(a=own, b=(40, 40, 40)) for own in ((40, 40, 90), walks))
    assert edit("spawn_balance", old, new) == expected


def test_the_mean_spawn_behind_the_worst(edit):
    def teams(a=20, b=20):
        """The worst are 90 and 60, and the means 34 and 28."""
        return spawns(a=(20, a, a, a, 90), b=(20, b, b, b, 60))

    nodes = ("b4", "b1", "b2", "b3")
    assert edit("spawn_balance", teams(), teams(b=50)) == [("turned", nodes, approx(4.6 - 3.4))]
    assert edit("spawn_balance", teams(), teams(a=50)) == [("grown", ("a4",), approx(5.2 - 2.8))]


def test_a_third_teams_mean_spawn_behind_the_worst(edit):
    old, new = (spawns(a=(10, 10, 90), b=(10, 10, 40), c=(10, c, 40)) for c in (10, 25))
    assert edit("spawn_balance", old, new) == [("new", ("c2", "c1"), approx(2.5 - 2))]


def free_for_all(far, less_far):
    """Seven spawns round a gem, five of them 10 away."""
    walks = far, 10, 10, less_far, 10, 10, 10
    places = [around((100, 50), walk, at / 7) for at, walk in enumerate(walks)]
    nodes = {f"s{at}": node(*place, tags=["spawn"]) for at, place in enumerate(places)}
    return {"nodes": nodes | {"gem": node(100, 50, value=1)}, "margin": 0.2}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ((95, 10), (95, 30), [("new", ("s0", "s3"), approx(2))]),
        ((95, 30), (95, 10), []),
        ((90, 80), (90, 10), []),
        ((80, 70), (90, 70), [("grown", ("s0", "s3"), approx(6))]),
    ],
)
def test_each_outlier_of_a_free_for_all(edit, old, new, expected):
    found = edit("spawn_balance", free_for_all(*old), free_for_all(*new), breaks_entry=old[1] == 10)
    assert found == expected


def towers(**ranges):
    """Each team's towers have these ranges, and stand ever farther from its base."""
    nodes = {}
    for at, (team, own) in enumerate(ranges.items()):
        nodes[team] = base(team, *around((100, 50), 45, at / len(ranges)))
        for rank, radius in enumerate(own):
            place = around((100, 50), 35 - 8 * rank, at / len(ranges))
            nodes[f"{team}{rank}"] = node(*place, team=team, tags=["defense"], radius=radius)
    return {"nodes": nodes, "checks": {"map_control": {"margin": 0.1}}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ((40, 10), (40, 15), [("new", ("a1", "b1"), 5)]),
        ((40, 10), (40, 8), [("new", ("b1", "a1"), 2)]),
        ((20, 10, 5), (20, 15, 5), [("new", ("a1", "b1"), 5)]),
        ((20, 10, 30), (16, 10, 30), [("new", ("b0", "a0"), 4)]),
        ((20, 10, 5, 5), (20, 10, 5), []),
    ],
)
def test_a_second_defence(edit, old, new, expected):
    assert edit("map_control", towers(a=old, b=(20, 10)), towers(a=new, b=(20, 10))) == expected


def test_a_third_teams_defence(edit):
    old, new = (towers(a=(40, 10), b=(20, 10), c=(20, c)) for c in (10, 8))
    assert edit("map_control", old, new) == [("new", ("a1", "c1"), 2)]


def test_a_defence_that_shifts_every_rank_is_blamed_alone(maps):
    result = maps.load((200, 100), **towers(a=(30, 21, 40), b=(30, 20, 10))).check("map_control")
    assert [one.message for one in result.findings] == [
        "a's a2 has a range of 40, and b's b2 of 10"
    ]


def lanes(*links, weights=(9, 3, 1), check="gank_paths", **settings):
    """Three fronts, 40 apart, and one-way links of a team and a length from the middle one."""
    fronts = {
        name: node(100, y, tags=["front"], importance=weight)
        for name, y, weight in zip(("top", "mid", "low"), (10, 50, 90), weights, strict=True)
    }
    ways = [
        {"from": "mid", "to": front, "teams": [team], "length": length, "one_way": True}
        for team, front, length in links
    ]
    return {"nodes": BASES | fronts, "links": ways, "checks": {check: {"ways": 1} | settings}}


@pytest.mark.parametrize("team", ["blue", "red"])
def test_a_second_front_with_better_ganks(edit, team):
    tunnel = "blue", "top", 20
    found = edit("gank_paths", lanes(tunnel), lanes(tunnel, (team, "low", 30)))
    assert found == [("new", ("low", "low"), approx(1 - 30 / 40))]


def test_better_ganks_into_the_same_two_fronts_the_other_way_round(edit):
    tunnels, weights = [("blue", "top", 10), ("red", "low", 20)], (1, 0.1, 1)
    old, new = (lanes(*tunnels, *more, weights=weights) for more in ([], [("blue", "low", 30)]))
    found = edit("gank_paths", old, new, breaks_entry=False)
    assert found == [("new", ("low", "top"), approx(1 - 30 / 40))]


def test_a_short_gank_in_the_other_direction(edit):
    old = lanes(("blue", "top", 10), check="gank_length", ratio=0.4)
    back = {"from": "top", "to": "mid", "teams": ["blue"], "length": 25, "one_way": True}
    found = edit("gank_length", old, old | {"links": [*old["links"], back]})
    assert found == [("new", ("mid", "top"), approx((0.4 * 80 - 25) / 10))]


def test_narrow_exits_behind_too_few(maps):
    def doors(blue):
        return forts(maps, blue, WIDE, checks={"base_exits": {"min_exits": 2}})

    old, new = doors([(10, 16), (44, 50)]), doors([(10, 13), (47, 50)])
    (cause,) = compare(old, new, only=["base_exits"]).causes
    assert (cause.how, cause.message) == ("new", "blue's exits are 6 wide in all and red's 12")


def test_a_door_that_is_walled_up_is_one_cause(maps):
    result = forts(maps, [(10, 16), (44, 50)], NARROW).check("base_exits", min_exits=2)
    (cause,) = causes_of([result])
    assert cause.message == "a base needs 2 or more exits, and red's base has 1"


def mines(**walks):
    """Each team's mines lie so far towards the middle. Only counterparts are alike in value."""
    nodes = {}
    for at, (team, own) in enumerate(walks.items()):
        nodes[team] = base(team, *around((100, 50), 49, at / len(walks)))
        for rank, walk in enumerate(own):
            place = around((100, 50), 49 - walk, at / len(walks))
            nodes[f"{team}{rank}"] = node(*place, value=0.75**rank)
    return {"nodes": nodes}


@pytest.mark.parametrize(
    ("walk", "expected"),
    [(33, [("new", ("a2", "b2"), approx(0.7))]), (47, [("new", ("b2", "a2"), approx(0.7))])],
)
def test_a_farther_expansion(edit, walk, expected):
    old, new = (mines(a=(6, 25, own), b=(15, 25, 40)) for own in (40, walk))
    assert edit("expansion_distance", old, new) == expected


def test_a_third_teams_expansion(edit):
    old, new = (mines(a=(8, 20, 30), b=(15, 20, 30), c=(8, 20, own)) for own in (30, 36))
    ((how, nodes, size),) = edit("expansion_distance", old, new)
    assert (how, nodes[1], size) == ("new", "c2", approx(0.6))


def test_a_resource_that_shifts_every_rank_is_blamed_alone(maps):
    space = maps.load((200, 100), **mines(a=(20, 30, 10), b=(20, 30, 40)))
    assert space.check("expansion_distance").nodes == ["a2", "b2"]


def test_a_second_break_of_the_symmetry_does_not_make_up_for_the_first(edit):
    even = 15, 20, 25, 30, 35, 40
    old, new = (mines(a=(6, *even[1:]), b=(15, own, *even[2:])) for own in (20, 12))
    assert edit("resource_access", old, new) == [("new", ("b1", "a1"), approx(0.8))]


def test_a_third_teams_front(edit):
    def fronts(x):
        """The front is 10 from a and 90 from b. The third base is in line with them."""
        homes = {"a": base("a", 110, 50), "b": base("b", 10, 50), "c": base("c", x, 50)}
        return {"nodes": homes | {"front": node(100, 50, tags=["front"])}}

    found = edit("neutral_distance", fronts(90), fronts(70), breaks_entry=False)
    assert found == [("new", ("front",), approx(2))]
